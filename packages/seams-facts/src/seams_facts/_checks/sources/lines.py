"""Turns the lines of one shell session into steps that can each run alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from seams_gate.shell import invocations

_KEEPS_STATE = ("cd", "pushd", "popd", "source", ".", "set", "unset", "eval", "shopt")


def standalone(lines: Iterable[str]) -> Iterator[str]:
    """Each line that does work, behind the `cd`, `export` and `source` that came before it."""
    state: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        programs = [call.program for call in invocations(line)]
        assigns = re.match(r"export |\w+=(?:\$\(.*\)|\"[^\"]*\"|'[^']*'|\S*)$|\w+ ?\(\) ?\{", line)
        if line.startswith("#") and "\n" not in line:
            continue
        only_assigns = assigns and not re.search(r"&&|;|\n", line.partition("{")[0])
        if only_assigns or (programs and all(name in _KEEPS_STATE for name in programs)):
            state.append(line)
            continue
        yield "\n".join([*state, line])
        if moved := re.match(r"(cd \S+) *(?:&&|;)", line):
            state.append(moved[1])
