"""Seams' own parts of a text that people also edit.

Each part is stamped with the event that it shows and a hash of what was written. The first lets
a clone tell whether it has news, and the second whether a person has changed the part since.
"""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from seams_forge._markers import digest

_STAMP = r"(?P<event>\w+) (?P<written>\d{1,15}) (?P<hash>\w+)"
_KEPT = "*This part was edited here before Seams brought it up to date. The edited text:*"


class Version(NamedTuple):
    """The event that a part shows, and when its source was written, in milliseconds."""

    event: str = "0"
    written: int = 0

    def supersedes(self, shown: Version, logged: Container[str]) -> bool:
        """A clone that logged what is shown has moved on from it. Else the later one wins."""
        is_other = self.event != shown.event
        return is_other and (shown.event in logged or self.written > shown.written)


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    text: str
    version: Version
    hash: str

    @property
    def is_edited(self) -> bool:
        return not self.shows(self.text)

    def shows(self, text: str) -> bool:
        """Whether that is what Seams wrote here."""
        return _hash(text) == self.hash


def marker(words: str) -> str:
    return f"<!-- seams:1 {words} -->"


def stamp(key: str, version: Version, text: str) -> str:
    return marker(f"{key} {version.event} {version.written} {_hash(text)}")


def without_markers(text: str) -> str:
    """A code block is passed on as it is, and may quote one."""
    return text.replace("<!-- seams:", "<!--\u200b seams:")


def find_block(body: str, key: str) -> Found | None:
    opening = re.escape(f"<!-- seams:1 {key} ")
    closing = re.escape(marker(f"end {key}"))
    found = re.search(rf"(?s){opening}{_STAMP} -->(?P<text>(?:(?!{opening}).)*?){closing}", body)
    return _found(found, found["text"].strip("\r\n")) if found else None


def with_block(body: str, key: str, version: Version, text: str, before: str = "") -> str:
    """Replace a part, or add it: in front of the part named `before`, else at the end."""
    block = f"{stamp(key, version, text)}\n\n{text}\n\n{marker(f'end {key}')}"
    if shown := find_block(body, key):
        kept = f"\n\n{_KEPT}\n\n{shown.text}" if shown.is_edited else ""
        return f"{body[: shown.start]}{block}{kept}{body[shown.end :]}"
    return inserted(body, block, before)


def inserted(body: str, text: str, before: str) -> str:
    if following := find_block(body, before):
        return f"{body[: following.start]}{text}\n\n{body[following.start :]}"
    return f"{body}\n\n{text}"


def find_tasks(body: str) -> dict[str, Found]:
    """The lines of the task list, by key. `text` is the line up to its stamp."""
    pattern = rf"(?m)^(?P<text>[^\n]*?) ?<!-- seams:1 (?P<key>task:\w+) {_STAMP} -->"
    return {found["key"]: _found(found, found["text"]) for found in re.finditer(pattern, body)}


def _found(match: re.Match[str], text: str) -> Found:
    version = Version(match["event"], int(match["written"]))
    return Found(match.start(), match.end(), text, version, match["hash"])


def _hash(text: str) -> str:
    # A browser saves other line ends, which is no edit.
    return digest(text.split())[:8]
