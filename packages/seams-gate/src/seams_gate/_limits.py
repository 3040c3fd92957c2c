"""What stays closed under a declaration: trivial's limits, and a learner's code."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from seams_gate._standing import Standing
    from seams_gate.actions import Action, Write

_MOST_FILES_WALKED = 2000
_TAKING_AWAY = ("rm", "mv")
_INSTALLED = frozenset(
    "node_modules .venv venv vendor dist build target .next .tox __pycache__".split()
)
_UNDOING = ("restore", "checkout", "clean")
_RECORD_KEEPING = ("add", "commit", "push", "tag", "branch")


def beyond_trivial(action: Action, standing: Standing) -> str | None:
    for write in action.writes:
        if write.housekeeping:
            continue
        why = _sensitive(action, write, standing) or _too_large(action, write, standing)
        if why:
            from seams_gate._refusals import refused

            return f"{refused(action, write)}: {why}"
    return None


def learners_work(action: Action, standing: Standing) -> str | None:
    from seams_gate._git_commands import git_subcommand
    from seams_gate._refusals import refused

    for write in action.writes:
        keeps_records = write.housekeeping and git_subcommand(write.invocation) in _RECORD_KEEPING
        if not keeps_records and not _is_prose(action, write, standing):
            return (
                f"{refused(action, write)}: the user is learning, and writes the code and tests "
                "themselves. Point at the file and give the next hint. No route opens this; "
                f"it ends when the user types {standing.typed_skill.format('seams:mentor')} off."
            )
    return None


def _sensitive(action: Action, write: Write, standing: Standing) -> str | None:
    located = action.locate(write.path) if write.path else None
    if not write.path or not located or not located[1]:
        return None
    for ending in _endings(write, write.path):
        if area := standing.settings.sensitive_area(located[1] + ending):
            return (
                f"the path is sensitive ({area}), so no change to it is trivial. Invoke "
                "seams:grill, settle security and failure first, then build it by that route."
            )
    return None


def _endings(write: Write, path: str) -> Iterator[str]:
    """What to append to a written path to name each file that the write may touch."""
    yield ""
    if not os.path.isdir(path):
        return
    yield "/any-file"
    import itertools

    from seams_gate._git_commands import git_subcommand

    invocation = write.invocation
    if invocation and (git_subcommand(invocation) or invocation.program) in _TAKING_AWAY:
        files = (f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names)
        # Installed packages have auth folders too, and are nobody's change.
        own = (f for f in itertools.islice(files, _MOST_FILES_WALKED) if not _is_installed(f, path))
        yield from (file[len(path) :] for file in own)


def _is_installed(file: str, within: str) -> bool:
    parts = file[len(os.path.dirname(within)) :].split("/")
    return not _INSTALLED.isdisjoint(parts)


def _too_large(action: Action, write: Write, standing: Standing) -> str | None:
    sizes, policy = standing.changed_lines(), standing.settings.policy
    if policy.is_within_limits(sizes):
        return None
    from seams_gate._git_commands import git_subcommand

    if _is_prose(action, write, standing) or git_subcommand(write.invocation) in _UNDOING:
        return None
    return (
        f"this request has changed {sum(sizes.values())} lines of code in {len(sizes)} "
        f"file{'s' * (len(sizes) != 1)}, and trivial ends at {policy.max_lines} lines or "
        f"{policy.max_files} files. Invoke seams:change if the user has specified it, or "
        "seams:grill if the design is open. Undoing with git stays open."
    )


def _is_prose(action: Action, write: Write, standing: Standing) -> bool:
    located = action.locate(write.path) if write.path else None
    if located is None:
        return False
    _, relative = located
    is_record = relative.partition("/")[0] == ".scratch"  # progress, specs and tickets
    return is_record or standing.settings.is_documentation(relative)
