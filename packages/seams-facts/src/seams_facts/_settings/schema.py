"""The keys of `.claude/seams.toml`, and what each may hold."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any, Optional, Union

from seams_facts.globs import compile_globs
from seams_facts.shapes import (
    MISSING,
    UNKNOWN_KEY,
    Required,
    faults_in,
    must_be,
    seconds,
    whole_number,
)
from seams_gate.policy import SECOND, SECURITY, USUAL_AXES

KeyPath = tuple[Union[str, int], ...]
Fault = tuple[KeyPath, str]
# Gives the end of a sentence about a value that will not do.
Rule = Callable[[Any], Optional[str]]

_VERSION = 1
_count = whole_number(0)
_switch = must_be("true or false, without quotes", lambda value: isinstance(value, bool))
_version = must_be(f"the number {_VERSION}", lambda value: type(value) is int and value == _VERSION)
_check_name = must_be(
    "one short line in quotes, not starting with a dash",
    lambda value: isinstance(value, str) and re.fullmatch(r"[^\s-].{0,99}", value),
)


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


def _variables(value: Any) -> str | None:
    is_table = isinstance(value, dict) and all(
        isinstance(text, str) and "\0" not in text for text in value.values()
    )
    return None if is_table else 'must be a table of text, such as { CI = "true" }.'


def _shell(value: Any) -> str | None:
    options = r"(?: -[eux]*o pipefail| -[eux]+| --no(?:profile|rc))*"
    is_shell = isinstance(value, str) and re.fullmatch(f"(?:ba)?sh{options}", value)
    return None if is_shell else 'must be bash or sh with its options, such as "bash -e".'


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


# A dict is a table, a list of one dict is an array of such tables, and a tuple holds choices.
SCHEMA: dict[str, Any] = {
    "version": _version,
    "base_branch": _name,
    "routes": _list_of(_route),
    "skip_checks": _list_of(_check_name),
    "paths": dict.fromkeys(("sensitive", "documentation", "generated"), _list_of(_glob)),
    "checks": [
        {
            "name": Required(_check_name),
            "command": Required(_text),
            "kind": ("check", "setup", "never"),
            "paths": _list_of(_glob),
            "directory": _directory,
            "timeout": seconds,
            "env": _variables,
            "shell": _shell,
            "runs_tests": _switch,
            "covers": _list_of(_glob),
            "inputs": _list_of(_glob),
            "needs_services": _switch,
        }
    ],
    "gate": {"strict": _switch},
    "trivial": {"max_lines": _count, "max_files": _count},
    "ask": {"commands": _list_of(_command_start), "exempt": _list_of(_command_start)},
    "worktree": {"setup": _text, "teardown": _text},
    "reviews": {"required": _list_of(_axis), "second_passes": _count},
    "prove": {"required": _switch},
    "sync": {"enabled": _switch, "command": _text},
    "findings": {"classes": _list_of(_name)},
}


def faults(values: dict[str, Any]) -> Iterator[Fault]:
    """Each thing wrong with a parsed file, with the key to blame."""
    version = values.get("version")
    if type(version) is int and version > _VERSION:
        yield ("version",), f"version {version} is for a newer Seams: update Seams."
        return
    said = set()
    for path, fault in faults_in(values, SCHEMA):
        message = _in_toml_words(values, path, fault)
        if message and (len(path) > 2 or message not in said):
            said.add(message)
            yield (path[:-1] if fault == MISSING else path), message
    checks, named = values.get("checks"), []
    for index, check in enumerate(checks if isinstance(checks, list) else ()):
        name = check.get("name") if isinstance(check, dict) else None
        if name and name in named:
            yield ("checks", index, "name"), f"two checks are named {name!r}: rename one."
        named.append(name)


def valid_part(values: dict[str, Any]) -> dict[str, Any]:
    """A parsed file less what is wrong in it, so that one slip does not undo the other rules."""
    version = values.get("version")
    return {} if type(version) is int and version > _VERSION else _kept(values, SCHEMA)


def _kept(table: dict[str, Any], shapes: dict[str, Any]) -> dict[str, Any]:
    def is_right(value: Any, shape: Any) -> bool:
        return next(faults_in(value, shape), None) is None

    kept = {}
    for key in table.keys() & shapes.keys():
        value, shape = table[key], shapes[key]
        if isinstance(shape, dict) and isinstance(value, dict):
            value = _kept(value, shape)
        # A shorter list of reviews would ask less than the default does.
        elif isinstance(value, list) and key != "required":
            value = [item for item in value if is_right([item], shape)]
        if is_right(value, shape):
            kept[key] = value
    return kept


def _in_toml_words(values: dict[str, Any], path: KeyPath, fault: str) -> str | None:
    top, key = str(path[0]), path[-1]
    place = f" in {_header(top)}" if len(path) > 1 else ""
    if fault.startswith(UNKNOWN_KEY):
        hint = fault.removeprefix(UNKNOWN_KEY)
        return f"unknown key {key!r}{place}: {_where_it_belongs(str(key), hint) or hint}"
    if fault == MISSING:
        is_misspelt = get_close_matches(
            str(key), values[top][path[1]] if len(path) > 2 else values[top]
        )
        return None if is_misspelt else f"this {_header(top)} has no {key!r}: add one."
    if isinstance(SCHEMA[top], list) and len(path) < 3:
        needs = ", with a name and a command" if top == "checks" else ""
        return f"write each under its own {_header(top)}{needs}."
    if isinstance(SCHEMA[top], dict) and len(path) == 1:
        return f"{key!r} must be a table: write it under the heading {_header(top)}."
    return f"{key!r}{place} {fault}"


def _where_it_belongs(key: str, hint: str) -> str | None:
    if key == "reviewer":
        return "a repository cannot choose one: move it to your own ~/.config/seams/config.toml."
    if key in SCHEMA and callable(SCHEMA[key]):
        return "move it to the top of the file, above the first heading."
    for name, table in SCHEMA.items():
        keys = table[0] if isinstance(table, list) else table
        if isinstance(keys, dict) and key in keys and not hint.startswith("did you mean"):
            return f"move it under {_header(name)}."
    return None


def _header(name: str) -> str:
    return f"[[{name}]]" if isinstance(SCHEMA[name], list) else f"[{name}]"
