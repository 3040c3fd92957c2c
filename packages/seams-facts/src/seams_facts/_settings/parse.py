"""Turns a settings file into plain JSON values, or into its problems with their lines."""

from __future__ import annotations

import re
from functools import cache
from itertools import islice
from typing import Any

import tomli

from seams_facts._settings.model import MAX_BYTES, SETTINGS_FILE
from seams_facts._settings.schema import KeyPath, faults, valid_part
from seams_facts.globs import compile_globs
from seams_gate.text import as_data

_MOST_PROBLEMS = 10
_STATEMENT = re.compile(r"""^[ \t]*(?:\[|(?:[\w.-]|"[^"\n]*"|'[^'\n]*'|[ \t])+=)""", re.MULTILINE)


def compile_settings(content: bytes) -> dict[str, Any]:
    """What `Settings` is made from: the valid `values`, their `patterns`, and `problems`."""
    if len(content) > MAX_BYTES:
        return {"problems": [f"{SETTINGS_FILE} is over {MAX_BYTES // 1024} KiB: shorten it."]}
    try:
        text = content.decode("utf-8-sig")
        values = tomli.loads(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return {"problems": [_problem(line, "this is not UTF-8: save the file as UTF-8.")]}
    except tomli.TOMLDecodeError as error:
        problem = _problem(error.lineno, f"this is not valid TOML: {error.msg}.")
        return _compiled(_without_broken_lines(text), [problem])
    except (ValueError, RecursionError) as error:
        return {"problems": [f"{SETTINGS_FILE} is not valid TOML: {as_data(str(error))}."]}
    lines = _Lines(text)
    found = islice(faults(values), _MOST_PROBLEMS)
    placed = sorted((lines.of(path), message) for path, message in found)
    return _compiled(values, [_problem(line, message) for line, message in placed])


def _compiled(values: dict[str, Any], problems: list[str]) -> dict[str, Any]:
    valid = valid_part(values) if problems else values
    patterns = {key: compile_globs(globs) for key, globs in valid.get("paths", {}).items()}
    return {"values": valid, "patterns": patterns, "problems": problems}


def _without_broken_lines(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    for _ in range(_MOST_PROBLEMS):
        try:
            return tomli.loads("\n".join(lines))
        except tomli.TOMLDecodeError as error:
            lines[error.lineno - 1] = ""
        except (ValueError, RecursionError):
            break
    return {}


def _problem(line: int, message: str) -> str:
    return f"{SETTINGS_FILE}:{line}: {as_data(message, 300)}"


class _Lines:
    """Finds a key's line. tomli keeps no positions, so ask it how much text brings the key in."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._cuts = [*(match.start() for match in _STATEMENT.finditer(text)), len(text)]
        self._before = cache(self._parse_before)

    def of(self, path: KeyPath) -> int:
        without, with_key = 0, len(self._cuts) - 1
        while with_key - without > 1:
            middle = (without + with_key) // 2
            if _holds(self._before(middle)[1], path):
                with_key = middle
            else:
                without = middle
        return self._text.count("\n", 0, self._before(without)[0]) + 1

    def _parse_before(self, index: int) -> tuple[int, dict[str, Any]]:
        """The text up to a cut, parsed; or up to an earlier one, where that splits a value."""
        for cut in self._cuts[index::-1]:
            try:
                return cut, tomli.loads(self._text[:cut])
            except tomli.TOMLDecodeError:
                continue
        return 0, {}


def _holds(values: Any, path: KeyPath) -> bool:
    try:
        for step in path:
            values = values[step]
    except LookupError:
        return False
    return True
