"""A check's log, written and read in bounded memory and bounded space."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

NOTE = "[seams] "
HEAD_BYTES = 64 << 20
TAIL_BYTES = 1 << 20
_LONGEST_LINE = 4096
_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)


class LogWriter:
    """Keeps the start and the end of the output, so that a runaway check cannot fill the disk."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        self._seen = 0
        self._tail = bytearray()

    def __enter__(self) -> LogWriter:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        self._stream = open(self._path, "wb")
        return self

    def write(self, chunk: bytes) -> None:
        room = max(HEAD_BYTES - self._seen, 0)
        self._seen += len(chunk)
        self._stream.write(chunk[:room])
        self._stream.flush()
        self._tail += chunk[room:]
        del self._tail[:-TAIL_BYTES]

    def note(self, text: str) -> None:
        self.write(f"\n{NOTE}{text}\n".encode())

    def __exit__(self, *_: object) -> None:
        with self._stream:
            if (lost := self._seen - HEAD_BYTES - TAIL_BYTES) > 0:
                self._stream.write(f"\n{NOTE}left out {lost:,} bytes of output\n".encode())
            self._stream.write(self._tail)


def log_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """The lines as a terminal would leave them, without colour, and each of bounded length."""
    with open(path, encoding="utf-8", errors="replace", newline="\n") as stream:
        while line := stream.readline(_LONGEST_LINE):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = stream.readline(1 << 16)
            yield _as_shown(line)


def text_lines(text: str) -> Iterator[str]:
    """As `log_lines`, for output that is already in memory."""
    return (_as_shown(line[:_LONGEST_LINE]) for line in text.split("\n"))


def _as_shown(line: str) -> str:
    shown = line.rstrip().rpartition("\r")[2]
    return shown if shown.isprintable() else _ESCAPES.sub("", shown).rstrip()
