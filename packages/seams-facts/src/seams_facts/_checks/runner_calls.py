"""The test runners that a command comes to, through its scripts, recipes and tasks."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from seams_facts._checks.check import Check
from seams_facts._checks.roles import working_in
from seams_facts._checks.tools import runs_tests, tool_of
from seams_facts._checks.trace import Call, trace
from seams_facts._checks.tree import Tree

_ONLY_STEERS = ("exit", "export", "[", "test", "false")


class RunnerCall(NamedTuple):
    """`wrapper` holds the words before `argv`, such as `uv run`. `via` names the tasks above."""

    tool: str
    wrapper: tuple[str, ...]
    argv: tuple[str, ...]
    directory: str
    env: Mapping[str, str]
    via: tuple[str, ...]


def runner_calls(check: Check, root: str) -> list[RunnerCall]:
    return [
        RunnerCall(
            tool_of(call) or "",
            _wrapper(call),
            tuple(call.invocation.argv),
            call.directory,
            call.env,
            call.via,
        )
        for call in trace(check, Tree(root)).programs
        if runs_tests(call) and call.directory is not None
    ]


def steps_of(check: Check, root: str) -> list[str]:
    """What each of its working programs is, in order: `tests`, a known tool's name, or nothing."""
    return [
        "tests" if runs_tests(call) else tool_of(call) or ""
        for call in working_in(trace(check, Tree(root)))
        if call.program not in _ONLY_STEERS
    ]


def _wrapper(call: Call) -> tuple[str, ...]:
    with contextlib.suppress(ValueError):
        words = shlex.split(call.invocation.text)
        before = words[: words.index(call.invocation.argv[0])]
        return tuple(word for word in before if word.partition("=")[0] not in call.env)
    return ()
