"""The session ledger: one private JSON file for each Claude Code session."""

from __future__ import annotations

import json
import os
import time

from seams_ledger._documents import Document
from seams_ledger._errors import NewerFormatError
from seams_ledger.files import private_folder, quick_digest, write_atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_KEPT_SECONDS = 14 * 24 * 3600
_LONGEST_NAME = 80
_ROOM_BYTES = 64 * 1024


class Session(Document):
    """What is remembered of one session. Read it, or change it in a `with` block."""

    def __init__(self, folder: str, session_id: str) -> None:
        self.folder = private_folder(folder)
        self._stem = os.path.join(folder, _file_name(session_id))
        super().__init__(self._stem + ".json")

    def first_time(self, topic: str) -> bool:
        """True once a session for each topic, even when the ledger itself cannot be read."""
        try:
            os.close(os.open(self._sign(topic), os.O_CREAT | os.O_EXCL))
        except FileExistsError:
            return False
        return True

    def has_told(self, topic: str) -> bool:
        return os.path.exists(self._sign(topic))

    def _sign(self, topic: str) -> str:
        return f"{self._stem}.{_file_name(topic)}.told"

    def require_room(self) -> None:
        """Raise OSError if the ledger could not be written now."""
        probe = f"{self._stem}.{os.getpid()}.probe"
        try:
            with open(probe, "wb") as stream:
                stream.write(bytes(_ROOM_BYTES))
        finally:
            _remove(probe)

    def copy_to(self, other: Session) -> None:
        """Copy all of this session's files to another folder."""
        for entry in self._entries(""):
            if entry.path.startswith(self._stem + "."):
                with open(entry.path, "rb") as stream:
                    write_atomic(os.path.join(other.folder, entry.name), stream.read())

    def attachment(self, name: str) -> Document:
        """A short-lived document that is too large for the ledger, which every hook reads."""
        return Document(f"{self._stem}.{_file_name(name)}.attached")

    def append(self, journal: str, entries: list[Any]) -> None:
        """Add to a list that lasts as long as the session, at a cost that does not grow with it."""
        if entries:
            with open(f"{self._stem}.{journal}.journal", "ab", buffering=0) as stream:
                stream.write(b"\n" + json.dumps(entries, separators=(",", ":")).encode())

    def appended(self, journal: str) -> Iterator[Any]:
        """A journal's entries, oldest first, less any that a killed write cut short."""
        import contextlib

        path = f"{self._stem}.{journal}.journal"
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as stream:
            for line in stream:
                with contextlib.suppress(ValueError):
                    yield from json.loads(line)

    def attachments(self) -> list[Document]:
        paths = (entry.path for entry in self._entries(".attached"))
        return [Document(path) for path in paths if path.startswith(self._stem + ".")]

    def discard_attachments(self) -> None:
        for attachment in self.attachments():
            _remove(attachment.path)

    def others(self, within: float, attachments: bool = False) -> Iterator[dict[str, Any]]:
        """The other sessions' ledgers, or attachments, written in the last so many seconds."""
        import contextlib

        for entry in self._entries(".attached" if attachments else ".json"):
            if not entry.path.startswith(self._stem + ".") and _age(entry) <= within:
                with contextlib.suppress(NewerFormatError):
                    yield Document(entry.path).read()

    def sweep(self) -> None:
        """Remove what sessions left behind that have been idle for two weeks."""
        if os.path.exists(self.path):
            os.utime(self.path)
        for entry in self._entries(""):
            if _age(entry) > _KEPT_SECONDS:
                _remove(entry.path)

    def _entries(self, ending: str) -> list[os.DirEntry[str]]:
        with os.scandir(self.folder) as entries:
            return [e for e in entries if e.name.endswith(ending) and not e.is_dir()]


def _file_name(identifier: str) -> str:
    """The identifier itself when it is a plain word, else its hash: it never names a path."""
    word = identifier.replace("-", "").replace("_", "")
    if word.isascii() and word.isalnum() and len(identifier) <= _LONGEST_NAME:
        return identifier
    return quick_digest(identifier)


def _age(entry: os.DirEntry[str]) -> float:
    try:
        return time.time() - entry.stat(follow_symlinks=False).st_mtime
    except FileNotFoundError:
        return float("inf")


def _remove(path: str) -> None:
    try:  # noqa: SIM105, since a refusal cannot afford to import contextlib
        os.unlink(path)
    except FileNotFoundError:
        pass
