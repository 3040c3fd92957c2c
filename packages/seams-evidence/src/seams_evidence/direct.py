"""Gives receipts to the checks and tests that were run directly in a shell."""

from __future__ import annotations

import re

from seams_evidence._direct.steps import runners_of, split, steps_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

__all__ = ["record_direct_check", "runs_outside_git"]

_MAY_BE_A_SUMMARY = (
    r"\d+ (?:passed|failed|passing|failing)|\nRan \d+ test|[#ℹ] pass \d|^ok  \t|FAIL"
)


def record_direct_check(
    repository: Repository,
    settings: Settings,
    command: str,
    cwd: str,
    before: Snapshot,
    after: Snapshot,
    *,
    exit_status: int | None,
    duration: float = 0.0,
    output: str = "",
    succeeded: bool = True,
    changed: Iterable[str] = (),
    began: float | None = None,
) -> str | None:
    """Store what a command that has ended earned. The result is to be said aloud.

    exit_status: None when it is not known, and then only a runner's own summary counts.
    changed: the files at work. A command that runs one of them earns a narrow receipt.
    began: when it started. A log that it has written since is read as its output.
    """
    steps = steps_in(command, cwd, repository, settings)
    stems = {path.rpartition("/")[2].partition(".")[0] for path in changed}
    words = set(re.findall(r"[\w-]+", command))
    may_run_a_change = bool(stems and (stems & words or re.search("go run|test", command)))
    if any(step.call.program == "seams" for step in steps):
        output, may_run_a_change = "", False  # it may show runs in a trial checkout
    is_worth_reading = may_run_a_change or re.search(_MAY_BE_A_SUMMARY, output)
    # Most commands end here, without loading the readers.
    if not any(step.checks or (is_worth_reading and step.may_be_a_suite) for step in steps):
        return None
    from seams_evidence._direct.record import DirectRun

    ended = (exit_status, succeeded and not exit_status, duration, output, began)
    said = DirectRun(repository, settings, command, cwd, before, after, *ended).record(steps)
    return " ".join(said) or None


def runs_outside_git(
    command: str, cwd: str, root: str, *, exit_status: int | None, output: str
) -> list[tuple[bool, bool]]:
    """For each step that ran tests or other code: whether it was tests, and whether it passed.

    Nothing is stored, because there is no fingerprint. Steps before a later edit are left out,
    unless they failed.
    """
    from seams_evidence._direct.effects import note_effects
    from seams_evidence._direct.ending import endings_of
    from seams_facts.checks import steps_of

    steps = split(command, cwd, root)
    for step in steps:
        step.tools = runners_of(step, root)
    note_effects(steps, root)
    runs: list[tuple[bool, bool]] = []
    endings = endings_of(command, steps, exit_status, not exit_status, output, root, {})
    for step, ending in endings.items():
        is_tests = bool(step.tools or ending.report.runners)
        if step.effect == "write":
            runs = [run for run in runs if not run[1]]
        elif ending.status is not None and not ending.report.no_test_ran:
            runs += [(is_tests, ending.status == 0)] * bool(steps_of(step.as_check(root), root))
    return runs
