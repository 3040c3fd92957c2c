"""Evaluates CI's expressions as far as the files allow: GitHub's `${{ }}` and GitLab's `if`."""

from __future__ import annotations

import contextlib
import json
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from seams_facts._checks.tree import as_text


class _OnlyInCi:
    """A value that only a real run has."""


ONLY_IN_CI = _OnlyInCi()


class Partial(dict[str, Any]):
    """A context of which only some keys are known. In a plain dict, a missing key is null."""


_TOKEN = re.compile(
    r"""'(?:[^']|'')*'|"[^"]*"|(?<=~)\s*/(?:\\.|[^/])*/\w*|[=!]~|[=!<>]=|&&|\|\||\$\{\w+\}"""
    r"|\d+(?:\.\d+)?(?![\w-])|\$?[\w-]+|\S"
)
_EMBEDDED = re.compile(r"\$\{\{((?:'[^']*'|[^'])*?)\}\}", re.DOTALL)
_CONSTANTS = {"true": True, "false": False, "null": None}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "success": lambda: True,
    "always": lambda: True,
    "failure": lambda: False,
    "cancelled": lambda: False,
    "contains": lambda whole, part: (
        _folded(part) in (list(map(_folded, whole)) if isinstance(whole, list) else _folded(whole))
    ),
    "startswith": lambda whole, part: _folded(whole).startswith(_folded(part)),
    "endswith": lambda whole, part: _folded(whole).endswith(_folded(part)),
    "format": lambda text, *values: re.sub(
        r"\{(\d+)\}|([{}])\2", lambda m: m[2] or as_text(values[int(m[1])]), text
    ),
    "join": lambda items, glue=",": glue.join(map(as_text, items)),
    "fromjson": lambda text: json.loads(as_text(text), parse_float=str, parse_int=str),
}


def evaluate(expression: str, contexts: Mapping[str, Any]) -> Any:
    """An expression's value, or ONLY_IN_CI."""
    with contextlib.suppress(ValueError, TypeError, LookupError, RecursionError):
        parser = _Parser(expression, contexts)
        value = parser.either()
        return ONLY_IN_CI if parser.tokens else value
    return ONLY_IN_CI


def holds(condition: object, contexts: Mapping[str, Any]) -> bool | None:
    """Whether an `if` is met. None when that cannot be told."""
    if condition is None:
        return True
    text = _EMBEDDED.sub(lambda found: f"({found[1]})", as_text(condition))
    value = evaluate(text, contexts)
    return None if value is ONLY_IN_CI else bool(value)


def value_of(written: object, contexts: Mapping[str, Any]) -> Any:
    """A YAML value with its expressions worked out. One that stands alone keeps its type."""
    if not isinstance(written, str):
        return written
    if (found := _EMBEDDED.match(written.strip())) and found[0] == written.strip():
        return evaluate(found[1], contexts)
    text = fill(written, contexts)
    return ONLY_IN_CI if first_unfilled(text) else text


def fill(written: object, contexts: Mapping[str, Any]) -> str:
    """Text with its expressions worked out. Those that cannot be stay as they are written."""

    def replacement(found: re.Match[str]) -> str:
        value = evaluate(found[1], contexts)
        return (
            found[0] if value is ONLY_IN_CI or isinstance(value, (dict, list)) else as_text(value)
        )

    return _EMBEDDED.sub(replacement, as_text(written))


def first_unfilled(text: str) -> str | None:
    found = _EMBEDDED.search(text)
    return found and " ".join(found[0].split())[:80]


def _folded(value: object) -> str:
    return as_text(value).lower()


class _Parser:
    def __init__(self, expression: str, contexts: Mapping[str, Any]) -> None:
        self.tokens = [token.strip() for token in reversed(_TOKEN.findall(expression))]
        self._contexts = contexts

    def either(self) -> Any:
        value = self._both()
        while self._take("||"):
            other = self._both()
            value = True if value is ONLY_IN_CI and other is True else value or other
        return value

    def _both(self) -> Any:
        value = self._comparison()
        while self._take("&&"):
            other = self._comparison()
            value = ONLY_IN_CI if value is ONLY_IN_CI and other is not False else value and other
        return value

    def _comparison(self) -> Any:
        left = self._operand()
        if not (sign := self._take("==", "!=", "=~", "!~", *_ORDERINGS)):
            return left
        right = self._operand()
        if left is ONLY_IN_CI or right is ONLY_IN_CI or "~" in sign:
            return ONLY_IN_CI
        if sign in _ORDERINGS:
            return _ORDERINGS[sign](float(left), float(right))
        # null, false and the empty string are all zero to GitHub.
        return (_folded(left or None) == _folded(right or None)) == (sign == "==")

    def _operand(self) -> Any:
        if self._take("!"):
            value = self._operand()
            return value if value is ONLY_IN_CI else not value
        value = self._atom()
        while opening := self._take(".", "["):
            key = self.tokens.pop() if opening == "." else self.either()
            self._take("]" if opening == "[" else "")
            value = _member(value, key)
        return value

    def _atom(self) -> Any:
        token = self.tokens.pop()
        if token == "(":
            value = self.either()
            self._take(")")
            return value
        if token[0] in "'\"":
            return token[1:-1].replace("''", "'")
        if token[0].isdigit() or token[0] == "/":
            return token
        if self._take("("):
            arguments = []
            while not self._take(")"):
                arguments.append(self.either())
                self._take(",")
            function = _FUNCTIONS.get(token.lower())
            return function(*arguments) if function and ONLY_IN_CI not in arguments else ONLY_IN_CI
        return _CONSTANTS.get(token, self._contexts.get(token.strip("${}"), ONLY_IN_CI))

    def _take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None


def _member(value: Any, key: Any) -> Any:
    if value is ONLY_IN_CI or key is ONLY_IN_CI:
        return ONLY_IN_CI
    if key == "*":
        return value if value == [] else ONLY_IN_CI
    if isinstance(value, list):
        return value and value[int(key)]
    if not isinstance(value, dict):
        return None
    missing = ONLY_IN_CI if isinstance(value, Partial) else None
    return next((item for name, item in value.items() if _folded(name) == _folded(key)), missing)
