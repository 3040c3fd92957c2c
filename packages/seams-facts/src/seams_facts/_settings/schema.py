"""The keys of `.claude/seams.toml`, and what each may hold."""

from __future__ import annotations

import math
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import Any, Optional, Union

from seams_facts._settings.model import SECOND, SECURITY, USUAL_AXES
from seams_facts.globs import compile_globs

KeyPath = tuple[Union[str, int], ...]
Fault = tuple[KeyPath, str]
# Gives the end of a sentence about a value that will not do.
Rule = Callable[[Any], Optional[str]]

_VERSION = 1
_KINDS = ("check", "setup", "never")


def _text(value: Any) -> str | None:
    is_text = isinstance(value, str) and value.strip() and "\0" not in value
    return None if is_text else "must be text in quotes, not empty."


def _name(value: Any) -> str | None:
    is_name = isinstance(value, str) and re.fullmatch(r"[^\s-]\S{0,99}", value)
    return None if is_name and value.isprintable() else "must be one word in quotes."


def _route(value: Any) -> str | None:
    if isinstance(value, str) and value.startswith("/"):
        return f"holds {value!r}: name the skill without its slash."
    return _name(value)


def _axis(value: Any) -> str | None:
    """A team may add axes, but a misspelt one would take the place of the review that it meant."""
    close = get_close_matches(str(value).lower(), (*USUAL_AXES, SECURITY, SECOND), 1, 0.85)
    is_misspelt = close and value != close[0]
    return f"holds {value!r}: did you mean {close[0]!r}?" if is_misspelt else _name(value)


def _check_name(value: Any) -> str | None:
    is_name = isinstance(value, str) and re.fullmatch(r"[^\s-].{0,99}", value)
    return None if is_name else "must be one short line in quotes, not starting with a dash."


def _count(value: Any) -> str | None:
    return None if type(value) is int and value >= 0 else "must be a whole number, 0 or more."


def _seconds(value: Any) -> str | None:
    is_time = type(value) in (int, float) and 0 < value < math.inf
    return None if is_time else "must be a number of seconds above 0, without quotes."


def _version(value: Any) -> str | None:
    return None if type(value) is int and value == _VERSION else f"must be the number {_VERSION}."


def _kind(value: Any) -> str | None:
    return None if value in _KINDS else f"is not a kind: {_nearest(str(value), _KINDS)}"


def _directory(value: Any) -> str | None:
    if fault := _text(value):
        return fault
    outside = os.path.normpath(value).partition("/")[0] in ("", "..")
    return "must be a folder in the repository, named from its root." if outside else None


def _glob(value: Any) -> str | None:
    if fault := _text(value):
        return fault
    if re.match(r"!?\.\.?/", value):
        return f"holds {value!r}, which matches nothing: start it with / in place of the dots."
    if re.search(r"(?<!\\)\{.*,.*\}", value):
        return f"holds {value!r}, but a glob has no braces: list each choice by itself."
    if re.search(r"\\\w", value):
        return f"holds {value!r}, which matches nothing: write / between folders."
    try:
        if compile_globs([value]):
            return None
    except (ValueError, re.error):
        pass
    return f"holds {value!r}, which is not a glob: write it as in .gitignore."


def _command_start(value: Any) -> str | None:
    try:
        return _text(value) or (None if shlex.split(value)[0] else "holds an empty command.")
    except ValueError:
        return f"holds {value!r}, which has an open quote: close it."


def _list_of(rule: Rule) -> Rule:
    def each(value: Any) -> str | None:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            return 'must be a list of text, such as ["one", "two"].'
        fault = next(filter(None, map(rule, value)), None)
        return fault and fault.replace("must be", "must hold items that are each", 1)

    return each


# A dict is a table; a list of one dict is an array of such tables.
SCHEMA: dict[str, Any] = {
    "version": _version,
    "base_branch": _name,
    "routes": _list_of(_route),
    "skip_checks": _list_of(_check_name),
    "paths": dict.fromkeys(("sensitive", "documentation", "generated"), _list_of(_glob)),
    "checks": [
        {
            "name": _check_name,
            "command": _text,
            "kind": _kind,
            "paths": _list_of(_glob),
            "directory": _directory,
            "timeout": _seconds,
        }
    ],
    "trivial": {"max_lines": _count, "max_files": _count},
    "ask": {"commands": _list_of(_command_start), "exempt": _list_of(_command_start)},
    "worktree": {"setup": _text, "teardown": _text},
    "reviews": {"required": _list_of(_axis), "second_passes": _count},
    "findings": {"classes": _list_of(_name)},
}


def faults(values: dict[str, Any]) -> Iterator[Fault]:
    """Each thing wrong with a parsed file, with the key to blame."""
    version = values.get("version")
    if type(version) is int and version > _VERSION:
        yield ("version",), f"version {version} is for a newer Seams: update Seams."
        return
    yield from _table_faults(values, SCHEMA, ())
    checks = values.get("checks", [])
    names = []
    for index, check in enumerate(checks if _is_tables(checks) else ()):
        for key in ("name", "command"):
            if key not in check and not get_close_matches(key, check):
                yield ("checks", index), f"this check has no {key!r}: add one."
        if "name" in check and check["name"] in names:
            yield ("checks", index, "name"), f"two checks are named {check['name']!r}: rename one."
        names.append(check.get("name"))


def _table_faults(table: dict[str, Any], schema: dict[str, Any], at: KeyPath) -> Iterator[Fault]:
    place = f" in {_header(str(at[0]))}" if at else ""
    for key, value in table.items():
        path, expected = (*at, key), schema.get(key)
        if expected is None:
            yield path, f"unknown key {key!r}{place}: {_advice(key, schema)}"
        elif callable(expected):
            if fault := expected(value):
                yield path, f"{key!r}{place} {fault}"
        elif isinstance(expected, dict) and isinstance(value, dict):
            yield from _table_faults(value, expected, path)
        elif isinstance(expected, list) and _is_tables(value):
            for index, item in enumerate(value):
                yield from _table_faults(item, expected[0], (*path, index))
        elif isinstance(expected, list):
            yield path, f"write each check under its own {_header(key)}, with a name and a command."
        else:
            yield path, f"{key!r} must be a table: write it under the heading {_header(key)}."


def _advice(key: str, siblings: dict[str, Any]) -> str:
    """Where a misplaced key belongs, or else the nearest right name."""
    if key == "reviewer":
        return "a repository cannot choose one: move it to your own ~/.config/seams/config.toml."
    if key in SCHEMA and callable(SCHEMA[key]):
        return "move it to the top of the file, above the first heading."
    for name, table in SCHEMA.items():
        keys = table[0] if isinstance(table, list) else table
        if isinstance(keys, dict) and key in keys and not get_close_matches(key, siblings):
            return f"move it under {_header(name)}."
    return _nearest(key, siblings)


def _nearest(word: str, names: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), names, 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(names)}."


def _header(name: str) -> str:
    return f"[[{name}]]" if isinstance(SCHEMA[name], list) else f"[{name}]"


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
