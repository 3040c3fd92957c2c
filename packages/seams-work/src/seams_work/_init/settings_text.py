"""The found checks, written as `[[checks]]` tables."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields

from seams_facts.checks import Check

_NEW_FILE = "# Seams' settings for this repository. Edit them, and commit the file.\nversion = 1\n"
_INTRODUCTION = (
    "# `seams init` found these, and will not change them again. `seams verify` runs them.\n"
    "# Remove every [[checks]] table to have Seams find the checks by itself.\n"
)
_KEYS = (
    *("name", "command", "kind", "directory", "shell", "env", "timeout"),
    *("runs_tests", "needs_services", "paths", "covers", "inputs"),
)


def worth_writing(found: Sequence[Check]) -> list[Check]:
    """A suite that must never run is written too, so that it is still named as unchecked."""
    if not any(check.kind == "check" for check in found):
        return []
    return [
        check
        for check in found
        if check.command
        and (check.kind in ("check", "setup") or (check.kind == "never" and check.runs_tests))
    ]


def with_checks(present: str | None, checks: Sequence[Check]) -> str:
    """The file's text with the tables after it. Nothing that is there is changed."""
    if present is None:
        present = _NEW_FILE
    if not checks:
        return present
    added = "\n" if present.endswith("\n") else "\n\n"
    added += _INTRODUCTION + "".join(map(_table, checks))
    return present + (added.replace("\n", "\r\n") if "\r\n" in present else added)


def _table(check: Check) -> str:
    # The default kind is left out, so that Seams still refuses a command that turns harmful.
    defaults = {field.name: field.default for field in fields(Check)}
    values = {key: getattr(check, key) for key in _KEYS}
    lines = [f"{k} = {_toml(v)}\n" for k, v in values.items() if v and v != defaults[k]]
    return "\n[[checks]]\n" + "".join(lines)


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    # JSON's strings, numbers and lists are TOML too, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
