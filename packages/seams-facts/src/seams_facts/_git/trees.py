"""Reads commits' trees. Nothing here needs a blob, so a partial clone fetches none."""

from __future__ import annotations

from seams_facts._git.run import resolve_commit, run_git
from seams_ledger import WrongUseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.contents import Entry
    from seams_facts.repository import Repository


def entry(mode: str, object_id: str) -> Entry | None:
    """An entry as git prints it, where a mode of zeros means that there is none."""
    return None if mode == "000000" else (mode, object_id)


def commit_named(repository: Repository, name: str) -> str:
    commit = resolve_commit(repository.root, name)
    if commit is None:
        raise WrongUseError(f"There is no commit {name!r} here: fetch it, or name another.")
    return commit


def tree_records(repository: Repository, commit: str) -> list[str]:
    """For every path in a commit: its mode, type and id, a tab, and the path."""
    return run_git(repository.root, "ls-tree", "-r", "-z", commit).fields


def tree_entries(repository: Repository, commit: str | None) -> dict[str, Entry]:
    """Every path in a commit."""
    if commit is None:
        return {}
    records = (record.split("\t", 1) for record in tree_records(repository, commit))
    return {path: (head[:6], head.rpartition(" ")[2]) for head, path in records}


def tree_changes(
    repository: Repository, old: str | None, new: str | None
) -> dict[str, tuple[Entry | None, Entry | None]]:
    """For each path that differs between two commits, its entry in the old and in the new."""
    if old == new:
        return {}
    if old is None:
        return {path: (None, found) for path, found in tree_entries(repository, new).items()}
    if new is None:
        return {path: (found, None) for path, found in tree_entries(repository, old).items()}
    options = ("-r", "-z", "--no-renames", "--ignore-submodules=none")
    fields = run_git(repository.root, "diff-tree", *options, old, new, "--").fields
    changes = {}
    for record, path in zip(fields[::2], fields[1::2]):
        old_mode, new_mode, old_id, new_id, _ = record[1:].split(" ")
        changes[path] = (entry(old_mode, old_id), entry(new_mode, new_id))
    return changes
