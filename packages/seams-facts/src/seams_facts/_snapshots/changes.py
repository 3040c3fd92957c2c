"""How files changed between two moments, in the terms that a turn's memory keeps."""

from __future__ import annotations

import os

from seams_facts._git.inert import inert
from seams_facts._git.run import run_git
from seams_facts._git.trees import tree_changes
from seams_facts._snapshots.snapshot import Snapshot, may_differ
from seams_facts.contents import MOST_BYTES_READ, UNKNOWN_STATE, file_state, read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_facts.contents import Entry
    from seams_facts.repository import Repository

_LITERAL_PATHS = {"GIT_LITERAL_PATHSPECS": "1"}


class FileChange:
    """`before` and `after` are a mode and a content id, or None for no file."""

    def __init__(
        self,
        relative: str,
        earlier: Snapshot,
        later: Snapshot,
        committed: tuple[Entry | None, Entry | None] | None = None,
    ) -> None:
        """committed: the path in each snapshot's HEAD, where those differ."""
        self.relative = relative
        was, now = earlier.files.get(relative), later.files.get(relative)
        dirty = was or now
        old, new = committed or (dirty.in_head if dirty else None,) * 2
        self.before = _joined(was.now if was else old)
        self.after = _joined(now.now if now else new)
        self.was_uncommitted = relative in earlier.files
        self.uncommitted = relative in later.files
        self.was_conflicted = self.was_uncommitted and bool(earlier.files[relative].unmerged)
        self.is_conflicted = self.uncommitted and bool(later.files[relative].unmerged)


def file_changes(repository: Repository, earlier: Snapshot, later: Snapshot) -> list[FileChange]:
    moved = tree_changes(repository, earlier.head, later.head)
    paths = sorted({*moved, *may_differ(earlier, later)})
    changes = (FileChange(path, earlier, later, moved.get(path)) for path in paths)
    return [change for change in changes if change.before != change.after]


def changed_between(repository: Repository, before: Snapshot, after: Snapshot) -> list[str]:
    """The paths whose content or mode differs. Staging and committing change none."""
    return [change.relative for change in file_changes(repository, before, after)]


def absorb_earlier_changes(
    repository: Repository, earlier: Snapshot, later: Snapshot, moment: float
) -> None:
    """Let the earlier snapshot know of the files that were saved before a moment."""
    for relative, state in later.singles.items() if earlier.head == later.head else ():
        path = os.path.join(repository.root, relative)
        if os.path.isfile(path) and os.lstat(path).st_ctime < moment:
            earlier.files[relative] = state


def correct_assumptions(repository: Repository, hasty: Snapshot, later: Snapshot) -> None:
    """Tell a hasty snapshot what had changed before it in the files that it did not look at."""
    if not hasty.assumed or hasty.head != later.head or hasty.crowded is None:
        return
    moment, folders = hasty.assumed
    for relative in changed_between(repository, hasty, later):
        if not relative.startswith(tuple(folders)) and relative not in hasty.crowded.crowd.entries:
            continue
        path = os.path.join(repository.root, relative)
        while not os.path.lexists(path):  # a removal shows in the folder's time
            path = os.path.dirname(path)
        if os.lstat(path).st_ctime_ns < moment:
            hasty.files.pop(relative, None)
            hasty.files.update({relative: later.files[relative]} if relative in later.files else {})


def still_changed(
    repository: Repository, snapshot: Snapshot, before: dict[str, str | None]
) -> list[str]:
    """Of files whose earlier state is given, those that differ now and that git does not ignore."""

    def is_restored(relative: str, state: str | None) -> bool:
        dirty = snapshot.files.get(relative)
        if dirty and state == _joined(dirty.now):
            return True
        return state == file_state(os.path.join(repository.root, relative)) != UNKNOWN_STATE

    differing = [relative for relative, state in before.items() if not is_restored(relative, state)]
    unlisted = [relative for relative in differing if relative not in snapshot.files]
    if not unlisted:
        return differing
    # A clean file's bytes need not hash as git stores them: line endings may be converted.
    listed = run_git(repository.root, "ls-files", "-sz", "--", *unlisted, env=_LITERAL_PATHS)
    records = (record.split("\t", 1) for record in listed.fields)
    stored = {relative: "".join(entry.split()[:2]) for entry, relative in records}
    ignored = ignored_paths(repository, [name for name in unlisted if name not in stored])
    return [r for r in differing if r not in ignored and stored.get(r, "") != before[r]]


def ignored_paths(repository: Repository, relatives: Sequence[str]) -> set[str]:
    if not relatives:
        return set()
    asked = os.fsencode("".join(f"./{relative}\0" for relative in relatives))
    # 128 is git's answer for a path inside a submodule.
    answer = run_git(
        repository.root, "check-ignore", "-z", "--stdin", stdin=asked, accept=(0, 1, 128)
    )
    return {path.removeprefix("./") for path in answer.fields}


def committed_content(repository: Repository, commit: str | None, relative: str) -> bytes:
    if commit is None:
        return b""
    blob, env = f"{commit}:{relative}", {"GIT_NO_LAZY_FETCH": "1"}
    shown = run_git(repository.root, "cat-file", "blob", blob, accept=(0, 128), env=env)
    return shown.stdout[:MOST_BYTES_READ]


def lines_changed(
    repository: Repository, since: str | None, changes: Sequence[FileChange]
) -> dict[str, int]:
    """For each file, the larger of the lines added and removed since a commit."""
    counts = {
        change.relative: read_start(os.path.join(repository.root, change.relative)).count(b"\n")
        for change in changes
    }
    if since and counts:
        options = ("--numstat", "-z", "--no-renames", "--no-textconv", "--no-ext-diff")
        env = {**_LITERAL_PATHS, **inert(repository.root)}
        listed = run_git(repository.root, "diff-index", *options, since, "--", *counts, env=env)
        for record in listed.fields:
            added, removed, relative = record.split("\t", 2)
            counts[relative] = max(int(added), int(removed)) if added.isdigit() else 1
    return counts


def _joined(entry: tuple[str, str] | None) -> str | None:
    return "".join(entry) if entry else None
