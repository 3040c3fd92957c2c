"""Brace expansion: `a{b,c}` is two words."""

from __future__ import annotations

import re

from seams_gate._line.nodes import Quoted
from seams_gate._line.state import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._line.nodes import Budget, Part


def expand_braces(parts: list[Part], budget: Budget) -> list[list[Part]]:
    """Each spelling of a word. A range such as `{1..9}` stands as one name that is not shown."""
    pieces: list[Part] = []
    for part in parts:
        if type(part) is str:
            budget.spend(part.count("{") + part.count(","))
            ranged = re.sub(r"\{-?\w+\.\.-?\w+(?:\.\.\d+)?\}", NAME, part)
            pieces += filter(None, re.split(r"([{},])", ranged))
        else:
            pieces.append(part)
    finished, waiting = [], [pieces]
    while waiting:
        word = waiting.pop()
        budget.spend(len(word))
        if marks := _first_group(word):
            before, after = word[: marks[0]], word[marks[-1] + 1 :]
            choices = [word[start + 1 : end] for start, end in zip(marks, marks[1:])]
            waiting += [before + choice + after for choice in reversed(choices)]
        else:
            finished.append(word)
    return finished


def _first_group(word: list[Part]) -> list[int]:
    """Where the first group to close has its braces and commas."""
    open_groups: list[list[int]] = []
    for position, piece in enumerate(word):
        if isinstance(piece, Quoted):
            continue
        if piece == "{":
            open_groups.append([position])
        elif piece == "," and open_groups:
            open_groups[-1].append(position)
        elif piece == "}" and open_groups and len(marks := open_groups.pop()) > 1:
            return [*marks, position]
    return []
