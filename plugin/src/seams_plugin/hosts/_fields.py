"""Reads a payload's fields. One of the wrong type reads as empty."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def text_in(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def object_in(fields: dict[str, Any], key: str) -> dict[str, Any]:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def status_in(fields: dict[str, Any], key: str) -> int | None:
    value = fields.get(key)
    return value if type(value) is int else None


def seconds_in(fields: dict[str, Any]) -> float | None:
    value = fields.get("seconds")
    return value if isinstance(value, (int, float)) else None
