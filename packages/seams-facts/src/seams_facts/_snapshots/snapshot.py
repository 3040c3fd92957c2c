"""A work tree at one moment: its HEAD, and every path that differs from it."""

from __future__ import annotations

from seams_facts._snapshots.file_state import FileState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableMapping
    from typing import Any

    from seams_facts._snapshots.crowd import CrowdedFiles


class Snapshot:
    """`head` is None before the first commit, and `branch` is None when HEAD is detached.

    assumed: of a hasty snapshot, when it was taken and the folders that it passed over.
    """

    __slots__ = ("assumed", "branch", "files", "head", "prose_is_code")

    def __init__(
        self, head: str | None, branch: str | None, files: MutableMapping[str, FileState]
    ) -> None:
        self.head = head
        self.branch = branch
        self.files = files
        self.assumed: tuple[int, list[str]] | None = None
        # Filled in by whoever first needs it, for each `Settings.code_rules()`.
        self.prose_is_code: dict[str, bool] = {}

    @property
    def crowded(self) -> CrowdedFiles | None:
        return None if isinstance(self.files, dict) else self.files  # type: ignore[return-value]

    @property
    def singles(self) -> MutableMapping[str, FileState]:
        """Its files, but for any crowd of untracked ones that have lain unchanged."""
        return self.files if self.crowded is None else self.crowded.singles

    def to_json(self, *, briefly: bool = False) -> dict[str, Any]:
        """`briefly` only refers to any crowd, which lasts as long as the temp directory does."""
        listed = self.singles if briefly else self.files
        files = {path: list(state) for path, state in listed.items()}
        stored: dict[str, Any] = {"head": self.head, "branch": self.branch, "files": files}
        if briefly and (crowded := self.crowded) is not None:
            stored.update(crowd=crowded.crowd.path, gone=list(crowded.gone), assumed=self.assumed)
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Snapshot:
        files = {path: FileState(*state) for path, state in stored["files"].items()}
        snapshot = cls(stored["head"], stored["branch"], files)
        if "crowd" in stored:
            from seams_facts._snapshots.crowd import Crowd, CrowdedFiles

            snapshot.files = CrowdedFiles(files, Crowd(stored["crowd"]), stored["gone"])
            snapshot.assumed = stored["assumed"]
        return snapshot


def may_differ(before: Snapshot, after: Snapshot) -> set[str]:
    first, second = before.crowded, after.crowded
    if first is not None and second is not None and first.crowd.path == second.crowd.path:
        return first.may_differ_from(second)
    return {*before.files, *after.files}
