"""The findings file's format: one JSON object a line. The editor hook imports this."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FINDINGS_FILE = ".claude/seams-findings.jsonl"
MAX_FILE_BYTES = 64 << 20
SEVERITIES = ("low", "medium", "high", "critical")
RUNGS = ("note", "lint", "type", "test")

_VERSION = 1
_TEXT_FIELDS = {
    "finding": ("id", "date", "class", "severity", "summary", "source", "work"),
    "guard": ("id", "date", "class", "rung", "file", "contains"),
    "rejection": ("id", "date", "summary", "reason", "work"),
}
# Lines point at each other by id, never by order or date: a merge keeps neither.
_LIST_FIELDS = {
    "finding": ("paths", "despite"),
    "guard": ("replaces",),
    "rejection": ("paths", "withdraws"),
}
_CHOICES = {"severity": SEVERITIES, "rung": RUNGS}


class NewerLineError(ValueError):
    """A line was written by a later Seams."""


def encode_line(entry: dict[str, Any]) -> bytes:
    return encode_value({"version": _VERSION, **entry})


def encode_value(value: object) -> bytes:
    """JSON as the file spells it. Text stays readable in a diff, whatever its alphabet."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def parse_line(line: bytes) -> dict[str, Any]:
    """The entry on a line. A ValueError says what is wrong with it."""
    try:
        stored = json.loads(line.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    if not isinstance(stored, dict) or not isinstance(stored.get("version"), int):
        raise ValueError("it has no version number")
    if stored["version"] > _VERSION:
        raise NewerLineError
    kind = stored.get("kind")
    if not isinstance(kind, str) or kind not in _TEXT_FIELDS:
        raise ValueError(f"its kind is none of {', '.join(_TEXT_FIELDS)}")
    entry: dict[str, Any] = {"kind": kind}
    for name in _TEXT_FIELDS[kind]:
        text = entry[name] = stored.get(name)
        if not text or not isinstance(text, str):
            raise ValueError(f"its {name} is missing or is not text")
        if name in _CHOICES and text not in _CHOICES[name]:
            raise ValueError(f"its {name} is none of {', '.join(_CHOICES[name])}")
    for name in _LIST_FIELDS[kind]:
        texts = entry[name] = stored.get(name, [])
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise ValueError(f"its {name} is not a list of text")
    return entry


def covers(stored_path: str, path: str) -> bool:
    """Whether a finding's path, where a final slash marks a folder, takes in another path."""
    return path == stored_path or (stored_path.endswith("/") and path.startswith(stored_path))
