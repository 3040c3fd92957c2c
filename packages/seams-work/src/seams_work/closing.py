"""What a `seams ticket close` line would run, for the hook that judges the line."""

from __future__ import annotations

import os
from collections.abc import Sequence

from seams_facts.repository import find_repository
from seams_ledger import SeamsError
from seams_work._board import Board

__all__ = ["commands_to_spell"]

_WITH_VALUE = ("-C", "--override", "--runs")


def commands_to_spell(folder: str, arguments: Sequence[str]) -> list[str]:
    """The tickets' commands that the arguments of `seams` do not give with --runs."""
    operands, spelled, words = [], [], iter(arguments)
    for word in words:
        is_attached = word.startswith("-C") and word != "-C"
        option, joined, value = ("-C", "=", word[2:]) if is_attached else word.partition("=")
        if option in _WITH_VALUE:
            value = value if joined else next(words, "")
            folder = os.path.join(folder, value) if option == "-C" else folder
            spelled += [value] if option == "--runs" else []
        elif not word.startswith("-"):
            operands.append(word)
    repository = find_repository(folder)
    if operands[:2] != ["ticket", "close"] or repository is None:
        return []
    board = Board(repository.root)
    try:
        tickets = [board.find(reference) for reference in operands[2:]]
    except SeamsError:
        return []  # the command will say so
    return [command for command in board.commands_of(tickets) if command not in spelled]
