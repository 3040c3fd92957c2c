"""The findings file's format: one JSON object a line. The editor hook imports this."""

from __future__ import annotations

import json

from seams_facts.shapes import Required, first_fault, must_be

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FINDINGS_FILE = ".claude/seams-findings.jsonl"
MAX_FILE_BYTES = 64 << 20
SEVERITIES = ("low", "medium", "high", "critical")
RUNGS = ("note", "lint", "type", "test")

_VERSION = 1
_TEXT = Required(must_be("text, not empty", lambda value: value and isinstance(value, str)))
_TEXTS = [must_be("text", lambda value: isinstance(value, str))]


def _line(texts: str, lists: str, **choices: Required) -> dict[str, Any]:
    named = dict.fromkeys(("id", "date", *texts.split()), _TEXT)
    return {**named, **choices, **dict.fromkeys(lists.split(), _TEXTS)}


# Lines point at each other by id, never by order or date: a merge keeps neither.
_SHAPES = {
    "finding": _line("class summary source work", "paths despite", severity=Required(SEVERITIES)),
    "guard": _line("class file contains", "replaces", rung=Required(RUNGS)),
    "rejection": _line("summary reason work", "paths withdraws"),
}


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
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise ValueError(f"its kind is none of {', '.join(_SHAPES)}")
    shape = _SHAPES[kind]
    entry = {key: stored.get(key, [] if shape[key] is _TEXTS else None) for key in shape}
    if fault := first_fault(entry, shape):
        raise ValueError(f"its {fault.rstrip('.')}")
    return {"kind": kind, **entry}


def covers(stored_path: str, path: str) -> bool:
    """Whether a finding's path, where a final slash marks a folder, takes in another path."""
    return path == stored_path or (stored_path.endswith("/") and path.startswith(stored_path))
