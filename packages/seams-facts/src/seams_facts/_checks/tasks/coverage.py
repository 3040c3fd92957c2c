"""Coverage tools, which run the tests that follow their own options."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence

from seams_facts._checks.tasks.task import Body, Expansion
from seams_facts._checks.tree import Tree

_MEASURED = ("pytest", "unittest", "mocha", "ava", "tap", "jest", "vitest", "node", "npm", "yarn")


def expand(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    start = next((i for i, word in enumerate(argv) if word in _MEASURED), None)
    if start is None and argv[1:2] == ("run",):
        script = next((i for i, w in enumerate(argv) if w == "-m" or w.endswith(".py")), None)
        argv, start = ["python", *argv[script:]], script and 0
    if start is None:
        return None
    return Expansion([Body("", shlex.join(argv[start:]), folder)], exact=False)
