"""Tells a scan which untracked files it must look at singly, and keeps the crowd of the rest."""

from __future__ import annotations

import os

from seams_facts._git.run import git_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts._snapshots.crowd import Crowd
    from seams_facts.contents import Entry

CROWDED = 500  # untracked files, from which on a crowd saves time
_MOST_FOLDERS = 20


class Untracked:
    """`remembered` is what `remember` gave at the last full scan.

    A hasty scan takes the crowd as it was then, and has git pass over the crowd's folders.
    """

    def __init__(self, root: str, remembered: dict[str, Any], hasty: bool) -> None:
        self._root, self._remembered = root, remembered
        self.crowd: Crowd | None = None
        if remembered:
            from seams_facts._snapshots.crowd import Crowd

            crowd = Crowd(remembered["block"])
            self.crowd = crowd if crowd.is_there() else None
        self.is_hasty = hasty and self.crowd is not None
        self.gone: set[str] = set(remembered["gone"] if self.is_hasty else ())
        self.passed_over: list[str] = remembered["folders"] if self.is_hasty else []

    def look_at_crowd(self) -> None:
        if self.crowd and not self.is_hasty:
            self.gone = self.crowd.touched(self._root)

    def singles(self, listing: bytes, unstaged: list[str]) -> list[str]:
        """From git's records of untracked files. `unstaged` are in HEAD, and so in no crowd."""
        crowd = self.crowd
        if crowd is None:
            return _names(listing)
        before, is_whole, after = (b"\0" + listing).partition(b"\0" + crowd.listing)
        if is_whole and not self.gone and not unstaged:
            singles = _names((before + b"\0" + after)[1:])
        elif listed := set(_names(listing)):
            self.gone.update(path for path in unstaged if path in crowd.entries)
            self.gone.update(() if self.is_hasty else crowd.entries.keys() - listed)
            singles = [*(listed - crowd.entries.keys()), *(listed & self.gone)]
        else:
            singles = []
            self.gone.update(() if self.is_hasty else crowd.entries)
        return singles + (self._remembered["inside"] if self.is_hasty else [])

    def regroup(self, settled: dict[str, tuple[os.stat_result, Entry]]) -> bool:
        """Make a new crowd when many files have come or gone. Says whether it took these in."""
        if len(settled) < CROWDED and len(self.gone) < CROWDED:
            return False
        from seams_facts._snapshots.crowd import Crowd, stamp

        known = self.crowd.stamped() if self.crowd else {}
        files = {path: kept for path, kept in known.items() if path not in self.gone}
        files.update({path: (stamp(found), entry) for path, (found, entry) in settled.items()})
        if not files:
            self.crowd, self.gone = None, set()
        elif crowd := Crowd.store(self._root, files):
            self.crowd, self.gone = crowd, set()
            return True
        return False

    def remember(self, singles: list[str], index_changed: bool) -> dict[str, Any]:
        if self.crowd is None:
            return {}
        is_same = self._remembered.get("block") == self.crowd.path and not index_changed
        folders = self._remembered["folders"] if is_same else self._crowded_folders(self.crowd)
        inside = sorted(path for path in singles if path.startswith(tuple(folders)))
        gone = sorted(self.gone)
        return {"block": self.crowd.path, "gone": gone, "folders": folders, "inside": inside}

    def _crowded_folders(self, crowd: Crowd) -> list[str]:
        """The folders with no tracked file in them that hold much of the crowd."""
        options = ("-z", "--others", "--directory", "--exclude-standard")
        entries = git_text(self._root, "ls-files", *options).split("\0")
        folders = [entry for entry in entries if entry.endswith("/")][: 10 * _MOST_FOLDERS]
        sizes = {f: crowd.listing.count(os.fsencode(f"\0? {f}")) for f in folders}
        return [folder for folder in folders if sizes[folder] >= CROWDED // 2][:_MOST_FOLDERS]


def _names(listing: bytes) -> list[str]:
    return os.fsdecode(listing)[2:-1].split("\0? ") if listing else []
