"""What the task runners have in common."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

RUNNERS_VALUE = "${SEAMS_UNKNOWN}"
"""Stands in a command for text that only the runner can work out."""


@dataclass(frozen=True)
class Body:
    """Shell text that a task runs. `label` names the task for a person."""

    label: str
    command: str
    directory: str
    shell: str = "sh"
    env: Mapping[str, str] = field(default_factory=dict)
    is_file: bool = False


@dataclass(frozen=True)
class Expansion:
    """What one call of a runner comes to.

    exact: typing the bodies would do just what the call does. It is not so for tox, which builds
        environments, or where arguments change the bodies in ways that are not followed.
    name: the task, when the call names one alone.
    """

    bodies: Sequence[Body]
    exact: bool = True
    name: str = ""


def split_options(
    words: Sequence[str], with_value: Container[str], *, stop_after: int | None = None
) -> tuple[dict[str, list[str]], list[str]]:
    """A runner's options with their values, and its operands.

    Whatever follows `--`, or `stop_after` operands, belongs to the task and is left as it is.
    """
    options: dict[str, list[str]] = {}
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if word == "--" or len(operands) == stop_after:
            operands += [word, *rest]
        elif not word.startswith("-"):
            operands.append(word)
        elif not word.startswith("--") and word[:2] in with_value and word[2:]:
            options.setdefault(word[:2], []).append(word[2:].removeprefix("="))
        else:
            value = next(rest, "") if name in with_value and not equals else value
            options.setdefault(name, []).append(value)
    return options, operands


def values_of(options: Mapping[str, list[str]], *names: str) -> list[str]:
    return [value for name in names for value in options.get(name, ())]


def expand_braces(text: str) -> list[str]:
    """`py{39,310}` as two words, up to a few hundred."""
    words = [text]
    while len(words) < 256 and (found := re.search(r"\{([^{}]*)\}", words[0])):
        choices = [choice.strip() for choice in found[1].split(",")]
        words = [word.replace(found[0], choice, 1) for word in words for choice in choices]
    return words
