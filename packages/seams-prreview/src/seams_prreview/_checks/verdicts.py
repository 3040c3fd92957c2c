"""Who broke what, from the runs of one check on the two sides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from seams_evidence.reading import UNKNOWN_CAUSE, RunReport
from seams_prreview._evidence.results import Run, Verdict


class Judgment(NamedTuple):
    verdict: Verdict
    new_failures: list[str] | None
    note: str = ""


def sides_differ(base: Run | None, head: Run) -> bool:
    """Whether first runs call for a second on each side, before anyone is blamed or praised."""
    if base is None:
        return head.status == "failed"
    if "could-not-run" in (base.status, head.status):
        return False
    return base.status != head.status or bool(_only_the_heads([base], [head]))


def compare_runs(base: Sequence[Run], head: Sequence[Run]) -> Judgment:
    """`base` is empty for a check that only the head has."""
    if obstacle := _obstacle(base, head):
        return Judgment("could-not-run", None, obstacle)
    if _wavers(head):
        return Judgment("flaky", [], "it both passed and failed on the head")
    if head[0].status == "passed":
        if _wavers(base):
            return Judgment("flaky", [], "it both passed and failed on the baseline")
        return Judgment("new" if not base else "ok" if base[0].status == "passed" else "fixed", [])
    return _compare_failure(base, head)


def _compare_failure(base: Sequence[Run], head: Sequence[Run]) -> Judgment:
    """The head failed every time."""
    own = _only_the_heads(base, head)
    if not own and _wavers(base):
        return Judgment("flaky", own, "it both passed and failed on the baseline")
    if own == [] and any(_only_the_heads(base[:1], [run]) for run in head):
        return Judgment("flaky", [], "the tests that fail differ from run to run")
    if not base:
        return Judgment("new", own, "the head adds this check and fails it")
    if all(run.status == "passed" for run in base):
        return Judgment("broken", own, head[-1].reason)
    if own and any(name in base[0].failures for name in own):
        return Judgment("broken", own, "the baseline fails too, but not for these causes")
    if own:
        return Judgment("broken", own, "the baseline fails too, but not these tests")
    if own is None:
        lacking = "causes" if base[0].failures and head[0].failures else "test names"
        note = f"no {lacking} to compare, so whether the head adds a failure is unknown"
        return Judgment("already-broken", None, note)
    return Judgment("already-broken", [])


def _obstacle(base: Sequence[Run], head: Sequence[Run]) -> str:
    on_base, on_head = (
        next((run.reason for run in runs if run.status == "could-not-run"), "")
        for runs in (base, head)
    )
    if on_head:
        base_passes = base and all(run.status == "passed" for run in base)
        return f"{on_head} (on the head only)" if base_passes else on_head
    if on_base:
        return f"{on_base} (on the baseline only; the head {head[-1].status})"
    if base and all(run.timed_out for run in (*base, *head)):
        return f"{head[0].reason} on both sides"
    return ""


def _wavers(runs: Sequence[Run]) -> bool:
    return len({run.status for run in runs}) > 1


def _only_the_heads(base: Sequence[Run], head: Sequence[Run]) -> list[str] | None:
    """The tests that failed in every run of the head and in none of the baseline, if known."""
    # A message that differs between one side's own runs cannot show who caused what.
    unsteady = {
        name
        for runs in (base, head)
        for run in runs
        for name, cause in run.causes.items()
        if runs[0].causes.get(name, cause) != cause
    }
    found = [_beyond(run, other, unsteady) for run in head for other in base or [Run("passed")]]
    known = [set(names) for names in found if names is not None]
    return sorted(set.intersection(*known)) if len(known) == len(found) else None


def _beyond(head: Run, base: Run, unsteady: set[str]) -> list[str] | None:
    if head.status == "passed":
        return []
    if base.status == "passed":
        return head.failures or None
    return _as_report(head, unsteady).beyond(_as_report(base, unsteady))


def _as_report(run: Run, unsteady: set[str]) -> RunReport:
    causes = {name: cause for name, cause in run.causes.items() if name not in unsteady}
    return RunReport(
        failed=len(run.failures),
        failures={name: causes.get(name, UNKNOWN_CAUSE) for name in run.failures},
        summarised=True,
        broken=run.load_error,
        stopped=run.stopped_early,
    )
