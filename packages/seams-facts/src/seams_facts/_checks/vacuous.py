"""Commands whose success proves nothing."""

from __future__ import annotations

import os
import re

from seams_facts._checks.check import Check
from seams_facts._checks.roles import is_idle, only_talks
from seams_facts._checks.trace import Call, Trace, trace
from seams_facts._checks.tree import Tree

# With these, a command can fail by ways that no single call's status shows.
_BRANCHES = re.compile(
    r"(?:^|[\s;(&|])(?:if|for|while|until|case|trap|wait|!|\[\[|\(\()\s|\bexit [^0]"
)
# These can fail only by the commands that were found in their tasks.
_SEEN_THROUGH = ("npm", "pnpm", "yarn", "bun", "make", "just", "mise")
_CONDITIONS = ("[", "test", "grep")
_EMPTY_PROGRAM = re.compile(
    r"(?:python[\d.]* -c|node -e|ruby -e|perl -e) ?"
    r"(?:pass|0|1|(?:print|console\.log|puts) ?\(?(?:'[^']*'|\"[^\"]*\"|\d*)\)?|\S*exit\(0?\))?;?"
)


def cannot_fail(command: str, directory: str | os.PathLike[str] | None = None) -> str | None:
    """Why a bash command line proves nothing, or None when it may.

    With the directory that it runs in, the names of scripts and recipes are followed.
    """
    tree = Tree(directory or os.devnull)
    return why_vacuous(trace(Check("", command, shell="bash"), tree))


def why_vacuous(found: Trace) -> str | None:
    for call in found.calls:
        if call.decides and not call.via and only_talks(call) and len(found.tasks) == 1:
            return f"`{call.line[:60]}` runs no check"
    working = work_in(found)
    text = "\n".join(found.texts)
    if any(call.decides for call in working) or found.unresolved or re.search(r"\[\[|\(\(", text):
        return None
    last = next((call for call in reversed(found.calls) if not call.in_file), None)
    if last is None:
        return "it runs nothing"
    if not working:
        return f"`{last.line[:60]}` checks nothing"
    if all(call.invocation.background for call in working) and "wait" not in text:
        return f"it does not wait for `{working[-1].line[:60]}`"
    is_forced = re.search(r"\|\|\s*(?:true|:|exit 0|echo [^\n;&|]*)\s*$", text)
    if not is_idle(last) or _BRANCHES.search(text) or ("&&" in text and not is_forced):
        return None
    return f"its exit status is that of `{last.program}`, not of `{working[0].line[:60]}`"


def work_in(found: Trace) -> list[Call]:
    """The calls that could fail because of the code."""
    # A condition only steers: an `exit 1` under it is a call of its own.
    steering = [c for c in found.programs[:-1] if c.program in _CONDITIONS and not c.decides]
    return [
        call
        for call in found.calls
        if not (
            call.hands_on or call in steering or (call.opened and call.program in _SEEN_THROUGH)
        )
        and not (only_talks(call) if call.opened else is_idle(call))
        and (call.via or not _EMPTY_PROGRAM.fullmatch(call.line))
    ]
