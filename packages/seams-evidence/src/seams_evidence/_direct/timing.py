"""Which code a step ran on, when the same command also changed files."""

from __future__ import annotations

from collections.abc import Sequence

from seams_evidence._direct.steps import Step
from seams_evidence._related.sources import is_under
from seams_facts.settings import Settings, is_code
from seams_gate.shell import git_subcommand


def ran_on_other_code(step: Step, steps: Sequence[Step], settings: Settings) -> bool:
    """As between `git stash` and `git stash pop`, or between an edit and its undoing."""
    earlier, later = _around(step, steps, settings)
    return any(
        (one.effect == other.effect == "write" and _is_blind(other))
        or (other.call.program != "rm" and _may_undo(other, one))
        or (one.call.argv[0] == other.call.argv[0] and "/" in one.call.argv[0])
        or git_subcommand(other.call) in ("stash", "checkout", "restore", "switch", "reset")
        for one in earlier
        for other in later
    )


def ran_on_a_stash(step: Step, steps: Sequence[Step], settings: Settings) -> bool:
    """Whether nothing but a whole `git stash` came before it."""
    earlier, _ = _around(step, steps, settings)
    words = [
        {w for w in each.call.argv[1:] if not w.startswith("-")} - {"push"} for each in earlier
    ]
    return words == [{"stash"}] and earlier[0].call.program == "git"


def ran_before_git(steps: Sequence[Step], settings: Settings) -> bool:
    """Whether there are checks, with no change before them and none but git's after them."""
    arounds = [_around(step, steps, settings) for step in steps if step.checks]
    return bool(arounds) and all(
        not earlier and all(each.call.program == "git" for each in later)
        for earlier, later in arounds
    )


def ran_after(moved: Sequence[str], step: Step, steps: Sequence[Step], settings: Settings) -> bool:
    """Whether each file that changed could have done so only before the step began."""
    earlier, later = _around(step, steps, settings)

    def may_have_changed(path: str, each: Step) -> bool:
        return _is_blind(each) or any(is_under(path, written) for written in each.paths)

    return all(
        any(may_have_changed(path, each) for each in earlier)
        and not any(may_have_changed(path, each) for each in later)
        for path in moved
    )


def _around(step: Step, steps: Sequence[Step], settings: Settings) -> tuple[list[Step], list[Step]]:
    """The steps before and after this one that may change code."""

    def may_change_code(each: Step) -> bool:
        return each.effect != "read" and (
            _is_blind(each) or any(is_code(settings, p) for p in each.paths)
        )

    at = steps.index(step)
    return list(filter(may_change_code, steps[:at])), list(filter(may_change_code, steps[at + 1 :]))


def _may_undo(later: Step, earlier: Step) -> bool:
    return any(is_under(path, written) for path in later.paths for written in earlier.paths)


def _is_blind(step: Step) -> bool:
    """Whether it may write files that it does not name."""
    return step.effect == "opaque" or "." in step.paths
