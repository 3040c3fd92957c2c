"""Helpers for the plain JSON that the rules keep their state in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def shaped(state: dict[str, Any], **defaults: object) -> dict[str, Any]:
    """The same dictionary, with each missing or wrongly typed entry set to its default."""
    for key, default in defaults.items():
        if type(state.get(key)) is not type(default):
            state[key] = default
    return state


def keep_newest(entries: dict[str, Any] | list[Any], count: int) -> None:
    """Drop the oldest entries, so that a long session's state stays small."""
    while len(entries) > count:
        if isinstance(entries, list):
            del entries[0]
        else:
            del entries[next(iter(entries))]
