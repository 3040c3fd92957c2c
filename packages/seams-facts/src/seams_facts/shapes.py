"""Checks parsed JSON or TOML against a table, with faults that say how to mend it.

A shape is a dict of shapes, a list of one shape, a tuple of choices, or a rule. A rule is a
function that gives the end of a sentence about a value that will not do.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Optional, Union

    KeyPath = tuple[Union[str, int], ...]
    Rule = Callable[[Any], Optional[str]]

__all__ = ["Required", "first_fault", "must_be", "seconds", "text", "whole_number"]

MISSING, UNKNOWN_KEY = "is missing: add it.", "is not a known key: "


class Required:
    """The shape of a key that may not be left out."""

    def __init__(self, shape: Any) -> None:
        self.shape = shape


def faults_in(value: Any, shape: Any, at: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each thing wrong with a value: where, and the end of a sentence about it."""
    shape = shape.shape if isinstance(shape, Required) else shape
    if callable(shape):
        if fault := shape(value):
            yield at, fault
    elif isinstance(shape, tuple):
        if value not in shape:
            yield at, f"is none of its choices: {nearest(str(value), shape)}"
    elif isinstance(shape, list) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from faults_in(item, shape[0], (*at, index))
    elif isinstance(shape, list):
        yield at, "must be a list."
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in shape:
                yield from faults_in(item, shape[key], (*at, key))
            else:
                yield (*at, key), UNKNOWN_KEY + nearest(key, shape)
        for key in shape:
            if key not in value and isinstance(shape[key], Required):
                yield (*at, key), MISSING
    else:
        yield at, f"has the wrong form: write an object with the keys {', '.join(shape)}."


def first_fault(value: Any, shape: Any) -> str | None:
    """A sentence such as `finding 2, title is missing: add it.`"""
    for path, fault in faults_in(value, shape):
        places: list[str] = []
        for step in path:
            if isinstance(step, int):
                plural = places.pop()
                one = plural[:-3] + "y" if plural.endswith("ies") else plural.removesuffix("s")
                places.append(f"{one} {step + 1}")
            else:
                places.append(step if step.isidentifier() and len(step) < 40 else repr(step[:40]))
        return f"{', '.join(places) or 'it'} {fault}"
    return None


def nearest(word: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word[:40].lower(), names, 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(names)}."


def must_be(expected: str, is_right: Callable[[Any], object]) -> Rule:
    return lambda value: None if is_right(value) else f"must be {expected}."


def text(limit: int | None = None) -> Rule:
    def rule(value: Any) -> str | None:
        if isinstance(value, str) and limit and len(value) > limit:
            return f"has {len(value):,} characters: keep it within {limit:,}."
        return None if isinstance(value, str) else "must be text in quotes."

    return rule


def whole_number(least: int) -> Rule:
    expected = f"a whole number, {least} or more, without quotes"
    return must_be(expected, lambda value: type(value) is int and value >= least)


seconds = must_be(
    "a number of seconds above 0, without quotes",
    lambda value: type(value) in (int, float) and 0 < value < float("inf"),
)
