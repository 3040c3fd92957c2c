"""Versioned JSON files."""

from __future__ import annotations

import json
import os

from seams_ledger._errors import NewerFormatError
from seams_ledger.files import FileLock, write_atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Document:
    """One JSON object in a file, with a format version.

    `read()` takes no lock. `with document as data:` locks, reads, and stores `data` on leaving
    if it changed. A damaged file reads as empty, and the next write sets it aside as `.corrupt`.
    """

    def __init__(self, path: str | os.PathLike[str], version: int = 1) -> None:
        self.path = os.fspath(path)
        self._version = version

    def read(self) -> dict[str, Any]:
        return self._parse(self._stored()) or {}

    def __enter__(self) -> dict[str, Any]:
        folder = os.path.dirname(self.path)
        os.makedirs(folder, exist_ok=True)
        self._lock = FileLock(folder).__enter__()
        try:
            stored = self._stored()
            data = self._parse(stored)
            if data is None and stored is not None:
                self.set_aside()
        except BaseException:
            self._lock.__exit__()
            raise
        self._data = data or {}
        self._before = self._serialise()
        return self._data

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None and (after := self._serialise()) != self._before:
                write_atomic(self.path, after)
        finally:
            self._lock.__exit__()

    def set_aside(self) -> None:
        """Move a damaged file out of the way, keeping it for whoever wants to look."""
        os.replace(self.path, self.path + ".corrupt")

    def _serialise(self) -> bytes:
        return json.dumps({"version": self._version, **self._data}, separators=(",", ":")).encode()

    def _stored(self) -> bytes | None:
        try:
            with open(self.path, "rb") as stream:
                return stream.read()
        except FileNotFoundError:
            return None

    def _parse(self, stored: bytes | None) -> dict[str, Any] | None:
        try:
            data = json.loads(stored or b"")
        except (ValueError, RecursionError):
            return None
        if not isinstance(data, dict) or not isinstance(data.get("version"), int):
            return None
        if data.pop("version") > self._version:
            raise NewerFormatError(self.path)
        return data
