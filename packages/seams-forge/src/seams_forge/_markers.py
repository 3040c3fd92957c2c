"""The unseen last line by which we know our own posts, since no forge has an idempotency key."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable

from seams_forge.model import Note

# Only at the very end, so that a marker in a quotation or a log is not taken for ours.
_MARKER = re.compile(r"^<!-- seams:1 ([\w: -]+) -->\s*\Z", re.MULTILINE)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def marked(body: str, *keys: str) -> str:
    return f"{body}\n\n<!-- seams:1 {' '.join(keys)} -->"


def unmarked(body: str) -> str:
    return _MARKER.sub("", body).rstrip()


def keys_in(notes: Iterable[Note], viewer: str) -> dict[str, str]:
    """The keys in the viewer's own notes (anyone can copy a marker), each with its address."""
    return {
        key: note.url
        for note in notes
        if _is_by(note, viewer) and (marker := _MARKER.search(note.body))
        for key in marker[1].split()
    }


def _is_by(note: Note, viewer: str) -> bool:
    """GitHub's GraphQL names an App without the `[bot]` that its REST API adds."""
    names = (note.author, f"{note.author}[bot]") if note.is_bot else (note.author,)
    return viewer.lower() in map(str.lower, names)
