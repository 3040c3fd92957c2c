"""Which of a repository's checks a change calls for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from seams_facts.checks import Check
from seams_facts.git import merge_base
from seams_facts.globs import matches_any
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import Snapshot, changed_between, counts_as_code
from seams_gate.text import as_data
from seams_ledger import WrongUseError


def changed_code(repository: Repository, settings: Settings, snapshot: Snapshot) -> list[str]:
    """The code that differs from the merge-base or, without one, from HEAD."""
    start = merge_base(repository, settings, snapshot.head) or snapshot.head
    changed = changed_between(repository, Snapshot(start, None, {}), snapshot)
    return [path for path in changed if counts_as_code(repository, settings, path, snapshot)]


def checks_for_change(
    repository: Repository, settings: Settings, snapshot: Snapshot, checks: Iterable[Check]
) -> list[Check]:
    """The checks that the change since the merge-base calls for. With no change, that is all."""
    runnable = [check for check in checks if check.kind == "check"]
    has_paths = any(check.paths or check.inputs for check in runnable)
    start = merge_base(repository, settings, snapshot.head) if has_paths else None
    if start is None:
        return runnable
    changed = changed_between(repository, Snapshot(start, None, {}), snapshot)
    if not any(counts_as_code(repository, settings, path, snapshot) for path in changed):
        return runnable
    return [check for check in runnable if is_called_for(check, changed)]


def is_called_for(check: Check, changed: Sequence[str]) -> bool:
    """A change to the settings calls for every check."""
    globs = check.paths or check.inputs
    return not globs or SETTINGS_FILE in changed or matches_any(globs, changed)


def checks_named(names: Sequence[str], checks: Sequence[Check]) -> list[Check]:
    by_name = {check.name: check for check in checks}
    for name in names:
        if name not in by_name:
            close = get_close_matches(name, by_name, 1)
            advice = f"did you mean {close[0]!r}?" if close else "`seams checks` lists them."
            raise WrongUseError(
                f"No check is named {name!r}: {advice} To run a command, put `--` before it."
            )
        if (check := by_name[name]).kind not in ("check", "setup"):
            why = as_data(check.reason or f"its kind is {check.kind}").rstrip(".")
            raise WrongUseError(f"{name} is not run ({why}): see `seams checks`.")
    return [by_name[name] for name in dict.fromkeys(names)]
