"""Receipts, and the one rule for whether they are enough: for a turn, a stage or a ticket."""

from __future__ import annotations

from collections import namedtuple

from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PASSED, FAILED, ALREADY_FAILING = "passed", "failed", "already-failing"

_SENTENCES = {
    "failed": "the check {} failed on the code as it stands",
    "failed-moving": "the check {} failed, and the code changed as it ran",
    "already-failing": "the check {} fails here, as it did before this work",
    "running": "{} is still running",
    "moved": "the code changed while {} ran",
    "stale": "the code changed since {} last ran",
    "missing": "no check ran",
}


class Receipt(
    namedtuple(
        "Receipt",
        "check fingerprint outcome exit_status duration time commit narrow log",
        defaults=(None, "", None),
    )
):
    """`narrow` is empty for a whole check, and else tells one narrow command from another.

    `exit_status` is None when the time limit ended the check. `commit` is HEAD at the time.
    """

    __slots__ = ()


class Evidence:
    """What the receipts say about one fingerprint.

    `moved` holds the runs that ended on it but began on other code. They prove nothing.
    """

    def __init__(
        self,
        fingerprint: str,
        receipts: list[Receipt],
        running: list[str],
        moved: tuple[Receipt, ...] = (),
    ) -> None:
        present = [receipt for receipt in receipts if receipt.fingerprint == fingerprint]
        self.fingerprint = fingerprint
        self.passing = [receipt for receipt in present if receipt.outcome == PASSED]
        self.failing = [receipt for receipt in present if receipt.outcome == FAILED]
        self.already_failing = [r for r in present if r.outcome == ALREADY_FAILING]
        self.latest = receipts[-1] if receipts else None
        self.latest_whole = {receipt.check: receipt for receipt in receipts if not receipt.narrow}
        self.running = running
        self.moved = moved
        self.failed_moving = [run for run in moved if run.outcome == FAILED]

    @property
    def satisfied(self) -> bool:
        """Whether this is enough where no particular check is required."""
        return not evidence_gaps(self)

    @property
    def stale(self) -> bool:
        """Whether checks have run, but only on other code."""
        return bool(self.latest) and not (self.passing or self.failing or self.already_failing)

    def full(self, name: str) -> Receipt | None:
        """The receipt of a whole check, leaving narrow runs aside."""
        return self.of(name, "")

    def of(self, name: str, narrow: str) -> Receipt | None:
        present = (*self.passing, *self.failing, *self.already_failing)
        return next((r for r in present if (r.check, r.narrow) == (name, narrow)), None)


class Gap(namedtuple("Gap", "state check receipt", defaults=("", None))):
    """One reason why the evidence is not enough, and the receipt that shows it, if any does.

    state: failed, failed-moving, already-failing, running, moved, stale or missing.
    """

    __slots__ = ()

    def __str__(self) -> str:
        return _SENTENCES[self.state].format(as_data(self.check, 60))


def evidence_gaps(
    evidence: Evidence, required: Sequence[str] = (), *, for_release: bool = False
) -> list[Gap]:
    """What keeps the evidence from being enough. An empty list means that it is.

    Each `required` check needs a whole run. With none required, any one run will do, narrow or
    whole. A failure beside a pass is a gap. A check that fails only as it did before this work
    counts as a pass, except for a release.
    """
    failures = [Gap("failed", run.check, run) for run in evidence.failing]
    failures += [Gap("failed-moving", run.check, run) for run in evidence.failed_moving]
    if for_release:
        failures += [Gap("already-failing", run.check, run) for run in evidence.already_failing]
    if not required:
        has_run = failures or evidence.passing or evidence.already_failing
        return failures if has_run else [_why_no_run(evidence, "", evidence.latest)]
    gaps = []
    for name in required:
        if failure := next((gap for gap in failures if gap.check == name), None):
            gaps.append(failure)
        elif not evidence.full(name):
            gaps.append(_why_no_run(evidence, name, evidence.latest_whole.get(name)))
    return gaps


def _why_no_run(evidence: Evidence, name: str, earlier: Receipt | None) -> Gap:
    """An empty `name` stands for any check."""
    if running := [check for check in evidence.running if name in ("", check)]:
        return Gap("running", running[0])
    if moved := [run for run in evidence.moved if name in ("", run.check)]:
        return Gap("moved", moved[-1].check, moved[-1])
    return Gap("stale", earlier.check, earlier) if earlier else Gap("missing", name)
