"""Whether the receipts are enough. The done-check, the stages and tickets all ask here."""

from __future__ import annotations

from collections import namedtuple

from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence._receipts.store import Evidence, Receipt

_SENTENCES = {
    "failed": "the check {} failed on the code as it stands",
    "failed-moving": "the check {} failed, and the code changed as it ran",
    "already-failing": "the check {} fails here, as it did before this work",
    "running": "{} is still running",
    "moved": "the code changed while {} ran",
    "stale": "the code changed since {} last ran",
    "missing": "no check ran",
}


class Gap(namedtuple("Gap", "state check receipt", defaults=("", None))):
    """One reason why the evidence is not enough, and the receipt that shows it, if any does.

    state: failed, failed-moving, already-failing, running, moved, stale or missing.
    """

    __slots__ = ()

    def __str__(self) -> str:
        return _SENTENCES[self.state].format(as_data(self.check, 80))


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
