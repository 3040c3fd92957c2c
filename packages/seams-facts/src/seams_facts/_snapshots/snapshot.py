"""A work tree at one moment: its HEAD, and every path that differs from it."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts.contents import Entry
    from seams_facts.repository import Repository


class FileState(namedtuple("FileState", "mode id head_mode head_id unmerged")):
    """A path's mode and object id now and in HEAD. Each is None where the path is absent."""

    __slots__ = ()

    @property
    def now(self) -> Entry | None:
        return (self.mode, self.id) if self.id else None

    @property
    def in_head(self) -> Entry | None:
        return (self.head_mode, self.head_id) if self.head_id else None


class Snapshot:
    """`head` is None before the first commit, and `branch` is None when HEAD is detached."""

    __slots__ = ("branch", "files", "head", "prose_is_code")

    def __init__(self, head: str | None, branch: str | None, files: dict[str, FileState]) -> None:
        self.head = head
        self.branch = branch
        self.files = files
        # Filled in by whoever first needs it, for each `Settings.code_rules()`.
        self.prose_is_code: dict[str, bool] = {}

    def to_json(self) -> dict[str, Any]:
        files = {path: list(state) for path, state in self.files.items()}
        return {"head": self.head, "branch": self.branch, "files": files}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Snapshot:
        files = {path: FileState(*state) for path, state in stored["files"].items()}
        return cls(stored["head"], stored["branch"], files)


def changed_between(repository: Repository, before: Snapshot, after: Snapshot) -> list[str]:
    """The paths whose content or mode differs. Staging and committing change none."""
    from seams_facts._git.trees import tree_changes

    moved = tree_changes(repository, before.head, after.head)
    changed = []
    for path in {*moved, *before.files, *after.files}:
        was, now = before.files.get(path), after.files.get(path)
        dirty = was or now
        old, new = moved.get(path) or (dirty.in_head if dirty else None,) * 2
        if (was.now if was else old) != (now.now if now else new):
            changed.append(path)
    return sorted(changed)
