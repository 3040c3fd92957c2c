"""Hundreds of untracked files, kept as one stored block so that no hook handles them one by one."""

from __future__ import annotations

import marshal
import os
from array import array
from collections.abc import MutableMapping
from functools import cached_property, partial
from operator import attrgetter

from seams_facts._cache import Cache
from seams_facts._snapshots.file_state import FileState
from seams_ledger import SeamsError
from seams_ledger.files import write_atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from seams_facts.contents import Entry

_BLOCKS_KEPT = 4
_stamp_of = attrgetter("st_ctime_ns", "st_ino", "st_size")


def stamp(found: os.stat_result) -> int:
    return hash(_stamp_of(found))


class Crowd:
    """Its block never changes. `listing` has its names as `git status` prints untracked files."""

    def __init__(self, path: str) -> None:
        self.path = path

    @classmethod
    def store(cls, root: str, files: dict[str, tuple[int, Entry]]) -> Crowd | None:
        """From each file's stamp and entry. None when the temp directory has no room for it."""
        names = sorted(files, key=os.fsencode)
        block = (
            os.fsencode("".join(f"? {name}\0" for name in names)),
            array("q", (files[name][0] for name in names)).tobytes(),
            " ".join("".join(files[name][1]) for name in names),
        )
        try:
            folder = Cache("crowd", root).folder()
            blocks = sorted((entry.path for entry in os.scandir(folder)), key=os.path.getmtime)
            for old in blocks[:-_BLOCKS_KEPT]:
                os.unlink(old)
            path = os.path.join(folder, os.urandom(8).hex())
            write_atomic(path, marshal.dumps(block, 2))
        except (OSError, SeamsError):
            return None
        return cls(path)

    @cached_property
    def _block(self) -> tuple[bytes, bytes, str]:
        with open(self.path, "rb") as stream:
            listing, stamps, entries = marshal.loads(stream.read())
        return listing, stamps, entries

    def is_there(self) -> bool:
        try:
            return bool(self._block)
        except (OSError, ValueError, EOFError):
            return False

    @property
    def listing(self) -> bytes:
        return self._block[0]

    @cached_property
    def entries(self) -> dict[str, str]:
        """Each name, with its mode and its id as one word."""
        return dict(zip(os.fsdecode(self.listing)[2:-1].split("\0? "), self._block[2].split()))

    def stamped(self) -> dict[str, tuple[int, Entry]]:
        pairs = zip(self.entries.items(), array("q", self._block[1]))
        return {name: (stamp, (word[:6], word[6:])) for (name, word), stamp in pairs}

    def touched(self, root: str) -> set[str]:
        """The files that are not on disk as they were."""
        names, stored = self.listing[2:-1].split(b"\0? "), array("q", self._block[1])
        folder, stamps = os.open(root, os.O_RDONLY), array("q")
        # Chained like this, the loop runs in C. It goes on after each file that is missing.
        each = map(hash, map(_stamp_of, map(partial(os.lstat, dir_fd=folder), names)))
        try:
            while len(stamps) < len(names):
                try:
                    stamps.extend(each)
                except OSError:
                    stamps.append(-1)
        finally:
            os.close(folder)
        if stamps == stored:
            return set()
        return {os.fsdecode(name) for name, now, was in zip(names, stamps, stored) if now != was}


class CrowdedFiles(MutableMapping):  # type: ignore[type-arg]
    """A snapshot's files: those of a crowd less the `gone`, and the `singles`."""

    def __init__(self, singles: dict[str, FileState], crowd: Crowd, gone: Iterable[str]) -> None:
        self.singles, self.crowd, self.gone = singles, crowd, set(gone)

    def __getitem__(self, path: str) -> FileState:
        if path in self.singles or path in self.gone:
            return self.singles[path]
        word = self.crowd.entries[path]
        return FileState(word[:6], word[6:], None, None, False)

    def __setitem__(self, path: str, state: FileState) -> None:
        self.pop(path, None)
        self.singles[path] = state

    def __delitem__(self, path: str) -> None:
        self.singles.pop(path, None)
        self.gone.update([path] if path in self.crowd.entries else [])

    def __iter__(self) -> Iterator[str]:
        yield from self.singles
        yield from (path for path in self.crowd.entries if path not in self.gone)

    def __len__(self) -> int:
        return len(self.singles) + self.crowd.listing.count(b"\0") - len(self.gone)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CrowdedFiles) or other.crowd.path != self.crowd.path:
            return super().__eq__(other)
        return all(self.get(path) == other.get(path) for path in self.may_differ_from(other))

    __hash__ = None  # type: ignore[assignment]

    def may_differ_from(self, other: CrowdedFiles) -> set[str]:
        """Of two with the same crowd, the only paths that can differ."""
        return {*self.singles, *other.singles, *(self.gone ^ other.gone)}
