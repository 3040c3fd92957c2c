"""Makes `seams` runnable in a host that cannot put it on PATH."""

from __future__ import annotations

import re
import shlex

from seams_gate.shell import invocations
from seams_plugin.hosts import PLUGIN_ROOT

_WORD = re.compile(r"(?<![\w/.:=$-])seams(?![\w/.:=-])")
_MOST_WORDS = 20


def with_full_path(command: str, program: str = f"{PLUGIN_ROOT}/bin/seams") -> str:
    """The command with the path wherever `seams` is the program, and nothing else changed.

    Setting PATH in front would be simpler, but Codex then stops applying the user's command rules.
    """
    meant = _words(command, program)
    for word in reversed(list(_WORD.finditer(command))[:_MOST_WORDS]):
        tried = command[: word.start()] + shlex.quote(program) + command[word.end() :]
        if _words(tried, program) == meant and _runs(tried, program) > _runs(command, program):
            command = tried
    return command


def _runs(command: str, program: str) -> int:
    return sum(program in run.argv[:1] for run in invocations(command))


def _words(command: str, program: str) -> list[list[str]]:
    """Each innermost program's words, with either name of `seams` read as the same."""
    quoted = shlex.quote(program)  # as it stands in a word that holds a substitution
    return [
        [word.replace(quoted, "seams").replace(program, "seams") for word in run.argv]
        for run in invocations(command)
        if not run.wraps
    ]
