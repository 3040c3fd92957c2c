"""Receipts, and the one rule for whether they are enough: for a turn, a stage or a ticket."""

from __future__ import annotations

from collections import namedtuple

from seams_gate.text import as_data, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from seams_evidence._receipts.debt import Alteration, Debt

PASSED, FAILED, ALREADY_FAILING = "passed", "failed", "already-failing"

_SENTENCES = {
    "failed": "the check {} failed on the code as it stands",
    "owed": "{} failed, and has not passed since",
    "untested": "no test that bears on {} has run",
    "failed-moving": "the check {} failed, and the code changed as it ran",
    "already-failing": "the check {} fails here, as it did before this work",
    "running": "{} is still running",
    "moved": "the code changed while {} ran",
    "stale": "the code changed since {} last ran",
    "missing": "no check ran",
}
OUTDATED = "outdated by "


_FIRST_FIELDS = "check fingerprint outcome exit_status duration time commit narrow log".split()


class Receipt(
    namedtuple(
        "Receipt",
        "check fingerprint outcome exit_status duration time commit narrow log "
        "passed failed skipped scope finished by_summary reads_prose failures local "
        "prose setup environment loose",
        defaults=(
            None,
            "",
            None,
            None,
            None,
            None,
            None,
            False,
            False,
            False,
            (),
            (),
            "",
            "",
            "",
            (),
        ),
    )
):
    """`narrow` is empty for a whole check, and else tells one narrow command from another.

    exit_status: None when the time limit ended the check. With `by_summary` a pipe hid it, and
        it is 0 or 1 as the runner's closing summary said.
    commit: HEAD at the time.
    passed, failed, skipped: the runner's counts. None where its output does not give them.
    failures: each failing test, with a hash of its cause.
    finished: every test had its turn, and `failures` names all that failed.
    scope: the fields of a `Scope`: which tests the run chose.
    local, prose, setup, environment: what it saw beside the code. See `surroundings`.
    loose: the untracked files without which it may still apply. See `loose`.
    """

    __slots__ = ()

    def counts(self) -> str:
        counts = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped}
        return ", ".join(f"{count} {how}" for how, count in counts.items() if count)

    @classmethod
    def from_json(cls, stored: object) -> Receipt | None:
        if not isinstance(stored, dict) or not stored.keys() >= set(_FIRST_FIELDS):
            return None
        return cls(**{name: frozen(stored[name]) for name in cls._fields if name in stored})


def frozen(value: Any) -> Any:
    """JSON's lists as the tuples that they were."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value


class Evidence:
    """What the receipts say about one fingerprint.

    `moved` holds the runs that ended on it but began on other code. They prove nothing.

    `current_evidence` fills in the rest:
    owed: failures seen on this branch that have not passed since.
    removed: those whose test has since been deleted or skipped.
    altered: those that passed only after the test was changed.
    excused: tests that fail as they do on the base. failed_before: as seen only on the base.
    untested: changed files that still want a test run, each with the tests that would do.
    unreached: changed files for which no test is known, and none is asked for.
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
        self.owed: list[Debt] = []
        self.removed: list[Debt] = []
        self.altered: list[Alteration] = []
        self.excused = [name for run in self.already_failing for name, _ in run.failures]
        self.failed_before: list[str] = []
        self.untested: dict[str, list[str]] = {}
        self.unreached: list[str] = []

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


class Gap(namedtuple("Gap", "state check receipt names left_out", defaults=("", None, (), ()))):
    """One reason why the evidence is not enough, and the receipt that shows it, if any does.

    state: failed, failed-moving, already-failing, owed, untested, running, moved, stale or missing.
    names: the tests that fail or are owed, or the files that are untested.
    left_out: the test files that those still want.
    """

    __slots__ = ()

    def __str__(self) -> str:
        check = as_data(self.check, 60)
        if self.state == "untested" and self.left_out:
            tests = listed(self.left_out, 3)
            return f"tests that bear on {listed(self.names, 3)} have not run, in {tests}"
        if self.state in ("owed", "untested"):
            return _SENTENCES[self.state].format(listed(self.names, 3) or f"the check {check}")
        if self.receipt and self.receipt.fingerprint.startswith(OUTDATED):
            what = as_data(self.receipt.fingerprint.removeprefix(OUTDATED))
            return f"{what} changed since {check} last ran"
        which = f" ({listed(self.names, 3)})" if self.names else ""
        return _SENTENCES[self.state].format(check) + which


def evidence_gaps(
    evidence: Evidence, required: Sequence[str] = (), *, for_release: bool = False
) -> list[Gap]:
    """What keeps the evidence from being enough. An empty list means that it is.

    Each `required` check needs a whole run. With none required, any run will do, narrow or whole,
    if one bears on each changed file. A failure beside a pass is a gap, and so is one that is
    still owed. A check that fails only as it did before this work counts as a pass, except for a
    release.
    """
    failures = [
        Gap("failed", run.check, run, tuple(name for name, _ in run.failures))
        for run in evidence.failing
    ]
    failures += [Gap("failed-moving", run.check, run) for run in evidence.failed_moving]
    if for_release:
        failures += [Gap("already-failing", run.check, run) for run in evidence.already_failing]
    failures += _owed(evidence, failures)
    if not required:
        if failures:
            return failures
        if not (evidence.passing or evidence.already_failing):
            return [_why_no_run(evidence, "", evidence.latest)]
        left_out = dict.fromkeys(test for tests in evidence.untested.values() for test in tests)
        untested = Gap("untested", names=tuple(evidence.untested), left_out=tuple(left_out))
        return [untested] if evidence.untested else []
    gaps = []
    for name in required:
        if failure := next((gap for gap in failures if gap.check == name), None):
            gaps.append(failure)
        elif not evidence.full(name):
            gaps.append(_why_no_run(evidence, name, evidence.latest_whole.get(name)))
    return gaps


def _owed(evidence: Evidence, said: list[Gap]) -> list[Gap]:
    by_check: dict[str, list[str]] = {}
    for debt in evidence.owed:
        if not any(
            debt.name in gap.names or (debt.check, "") == (gap.check, debt.name) for gap in said
        ):
            by_check.setdefault(debt.check, []).extend(filter(None, [debt.name]))
    return [Gap("owed", check, None, tuple(names)) for check, names in by_check.items()]


def _why_no_run(evidence: Evidence, name: str, earlier: Receipt | None) -> Gap:
    """An empty `name` stands for any check."""
    if running := [check for check in evidence.running if name in ("", check)]:
        return Gap("running", running[0])
    if moved := [run for run in evidence.moved if name in ("", run.check)]:
        return Gap("moved", moved[-1].check, moved[-1])
    return Gap("stale", earlier.check, earlier) if earlier else Gap("missing", name)
