"""What hooks remember about a repository so as not to work it out on every call."""

from __future__ import annotations

import os

from seams_ledger import Document, SeamsError
from seams_ledger.files import private_folder, quick_digest, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Cache:
    """One JSON object about one subject, such as a work tree. Losing it only costs time."""

    __slots__ = ("_kind", "_subject")

    def __init__(self, kind: str, subject: str) -> None:
        self._kind = kind
        self._subject = subject

    def read(self) -> dict[str, Any]:
        try:
            stored = self._document().read()
            return stored.get("data", {}) if stored.get("owner") == self._owner() else {}
        except (OSError, SeamsError):
            return {}

    def write(self, data: dict[str, Any]) -> None:
        try:
            with self._document() as stored:
                stored.update(owner=self._owner(), data=data)
        except (OSError, SeamsError):
            pass

    def folder(self) -> str:
        """A place for what is too large to be JSON."""
        folder = self._document().path.removesuffix(".json")
        os.makedirs(folder, exist_ok=True)
        return folder

    def _owner(self) -> list[object]:
        # Another installation may work the same thing out by other rules.
        return [self._subject, os.stat(__file__).st_ctime_ns]

    def _document(self) -> Document:
        folder = os.path.join(private_folder(state_folder()), "cache")
        return Document(os.path.join(folder, f"{self._kind}-{quick_digest(self._subject)}.json"))
