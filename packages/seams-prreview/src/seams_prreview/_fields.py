"""Checks the JSON that a model writes, with errors that say which field to mend."""

from __future__ import annotations

import difflib
import json
from collections.abc import Sequence
from typing import IO, Any, NoReturn

from seams_ledger import NewerFormatError, WrongUseError

_MOST_BYTES = 2_000_000


def read_limited(stream: IO[bytes], name: str) -> bytes:
    content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise WrongUseError(f"{name} is over {_MOST_BYTES:,} bytes: shorten it.")
    return content


def parse_fields(content: bytes, name: str, known: Sequence[str]) -> Fields:
    try:
        data = json.loads(content)
        json.dumps(data, ensure_ascii=False).encode()  # half a surrogate pair is not text
    except (ValueError, RecursionError) as error:
        raise WrongUseError(f"{name} is not JSON text ({error}): mend it.") from None
    if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > 1:
        raise NewerFormatError(name)
    return Fields(data, name, ("version", *known))


class Fields:
    """One JSON object. A field that is null is the same as one that is absent."""

    def __init__(self, data: Any, where: str, known: Sequence[str]) -> None:
        self.where = where
        if not isinstance(data, dict):
            self.refuse(f"write an object with the fields {', '.join(known)}")
        for key in data.keys() - set(known):
            self.refuse(f"{key[:40]!r} is not a field: {_hint(key, known)}")
        self._data = {key: value for key, value in data.items() if value is not None}

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def refuse(self, problem: str) -> NoReturn:
        raise WrongUseError(f"{self.where}: {problem}.")

    def text(self, key: str, limit: int, *, required: bool = False) -> str:
        value = self._data.get(key, "")
        if not isinstance(value, str):
            self.refuse(f"{key} must be a string")
        if required and not value.strip():
            self.refuse(f"{key} is missing")
        if len(value) > limit:
            self.refuse(f"{key} has {len(value):,} characters: keep it within {limit:,}")
        return value.replace("\r\n", "\n")

    def number(self, key: str) -> int | None:
        value = self._data.get(key)
        if value is not None and (type(value) is not int or value < 1):
            self.refuse(f"{key} must be a whole number from 1 up, without quotes")
        return value

    def choice(self, key: str, choices: Sequence[str], default: str = "") -> Any:
        value = self.text(key, 40, required=not default) or default
        if value not in choices:
            self.refuse(f"{value!r} is not a {key}: {_hint(value, choices)}")
        return value

    def child(self, key: str, known: Sequence[str]) -> Fields:
        return Fields(self._data.get(key, {}), f"{self.where}, {key}", known)

    def children(self, key: str, noun: str, known: Sequence[str]) -> list[Fields]:
        items = self._data.get(key)
        if not isinstance(items, list):
            self.refuse(f"{key} must be a list")
        return [Fields(item, f"{self.where}, {noun} {n}", known) for n, item in enumerate(items, 1)]


def _hint(wrong: str, known: Sequence[str]) -> str:
    near = difflib.get_close_matches(wrong[:40].lower(), known, 1)
    return f"write {near[0]!r}" if near else f"write one of {', '.join(known)}"
