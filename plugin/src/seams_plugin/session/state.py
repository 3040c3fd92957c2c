"""Gives names to the plain JSON that a session's state is stored as."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {"bool": bool, "dict": dict, "float": float, "int": int, "list": list, "str": str}


class Stored:
    """A dictionary whose entries are read and set as the fields that a subclass annotates.

    Setting a field changes the dictionary. A missing or wrongly typed entry starts empty.
    """

    def __init__(self, stored: dict[str, Any]) -> None:
        for name, annotation in type(self).__annotations__.items():
            kind = _KINDS[annotation.partition("[")[0]]
            if type(stored.get(name)) is not kind:
                stored[name] = kind()
        self.__dict__ = stored


class Ledger(Stored):
    """A session's ledger. Each dictionary belongs to the module of its name."""

    declarations: dict[str, Any]
    turn: dict[str, Any]
    builders: dict[str, Any]
    work: dict[str, Any]
    reviewers: dict[str, Any]
    cleared: bool  # whether the session began by clearing another
    last_prompted: float  # when the user was last asked for a permission


class Watch(Stored):
    """What is noted before a command, for the hook that follows it."""

    cwd: str
    started: float
    trees: dict[str, dict[str, Any]]  # a `WatchedTree` for each work tree's root
    shown: list[tuple[str, str, str | None]]  # each file that it names: tree, path, state


class WatchedTree(Stored):
    snapshot: dict[str, Any]


def keep_newest(entries: dict[str, Any] | list[Any], count: int) -> None:
    """Drop the oldest entries, so that a long session's state stays small."""
    while len(entries) > count:
        if isinstance(entries, list):
            del entries[0]
        else:
            del entries[next(iter(entries))]
