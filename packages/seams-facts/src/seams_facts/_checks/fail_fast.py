"""Whether a check is set to stop at its first failure. Most runners do not say so when they do."""

from __future__ import annotations

import contextlib
import re

from seams_facts._checks.check import Check
from seams_facts._checks.tools import tool_of
from seams_facts._checks.trace import trace
from seams_facts._checks.tree import Tree, UnresolvedError, joined
from seams_facts.stopping import FAILS_FAST

_SETTINGS_OF = {
    "mocha": (".mocharc*", "package.json"),
    "vitest": ("vitest.config.*", "vite.config.*"),
    "rspec": (".rspec", "spec/*_helper.rb"),
    "phpunit": ("phpunit.xml*",),
    "playwright test": ("playwright.config.*",),
}
_IS_SET = re.compile(
    r"^(?!\s*(?:#|//)).*(?:--fail-fast|\b(?:bail|fail_fast|maxFailures|stopOn(?:Failure|Error|Defect))"
    r"[\"']?\s*[:=](?![\s\"']*(?:false|0)\b))",
    re.MULTILINE,
)


def fails_fast(check: Check, root: str) -> bool:
    """By its command, a task behind it, a variable, or its runner's own settings."""
    tree = Tree(root)
    for call in trace(check, tree).calls:
        if FAILS_FAST.search(f"{call.line} {call.env.get('GOFLAGS', '')}"):
            return True
        for pattern in _SETTINGS_OF.get(tool_of(call) or "", ()):
            for path in tree.glob(joined(call.directory or ".", pattern)):
                with contextlib.suppress(UnresolvedError):
                    if _IS_SET.search(tree.text(path)):
                        return True
    return False
