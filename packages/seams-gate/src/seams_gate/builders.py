"""A builder works alone, so it starts only with a whole brief and stays in its worktree."""

from __future__ import annotations

import os
import re

from seams_gate._refusals import refused
from seams_gate._state import keep_newest, shaped
from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_gate._standing import Standing
    from seams_gate.tool_call import ToolCall

__all__ = ["Builders"]

_BRIEF = {
    "Ticket": "ticket(?: file)?",
    "Worktree": "work ?tree",
    "Objective": "objective|goal",
    "Verify": "verify|verification(?: command)?|how to verify",
    "Stop when": "stop(?: when| if| conditions?)?",
}
_BUILDERS_KEPT = 32


def _field(brief: str, name: str) -> str:
    """A labelled line's value, plain, bold or bulleted. A bare label takes the line below."""
    opening = r"[ \t>*_#-]*(?:{})[*_]*:[*_]*"
    any_label = opening.format("|".join(_BRIEF.values()))
    pattern = rf"^{opening.format(_BRIEF[name])}[ \t]*(?:\s*\n(?!{any_label}))?(.*)"
    found = re.search(pattern, brief, re.IGNORECASE | re.MULTILINE)
    return found.group(1).strip().strip("`\"'") if found else ""


def briefed_worktree(call: ToolCall) -> str | None:
    """The worktree that a brief names, if it is a linked worktree of the project."""
    named = _field(str(call.input.get("prompt", "")), "Worktree")
    # The path may be followed by a remark, such as "(branch seams/checkout-01)".
    for candidate in (named, named.partition(" (")[0].strip("`\"'")):
        path = call.context._resolve(candidate)
        if path in call.context.worktrees and os.path.isfile(os.path.join(path, ".git")):
            return path
    return None


def incomplete_brief(call: ToolCall) -> str | None:
    brief = str(call.input.get("prompt", ""))
    if missing := [name for name in _BRIEF if not _field(brief, name)]:
        return (
            f"Seams refused to start this builder: its brief lacks {', '.join(missing)}. "
            "A builder cannot ask, so give it a line for each of "
            f"{', '.join(f'`{name}:`' for name in _BRIEF)}."
        )
    if briefed_worktree(call) is None:
        return (
            f"Seams refused to start this builder: {as_data(_field(brief, 'Worktree'))} is not a "
            "linked worktree of this repository. Run `seams worktree add TICKET`, and copy its "
            "`Worktree:` line into the brief."
        )
    return None


def outside_worktree(call: ToolCall, standing: Standing) -> str | None:
    for write in call.writes:
        located = call.locate(write.path) if write.path else None
        tree = located[0] if located else None
        if write.path is None and write.invocation and write.invocation.directory:
            # The text does not show the file, so the folder that the command runs in decides.
            tree = call.context._tree_of(call.context._resolve(write.invocation.directory))
        own = standing.builder_worktree(tree)
        if own is None or tree != own:
            place = f"its worktree, {as_data(own, 400)}," if own else "the worktree in its brief"
            return (
                f"{refused(call, write)}: a builder writes only in {place} and in scratch. Your "
                "`cd` does not last: use absolute paths, `git -C`, `seams -C`, or "
                "`cd WORKTREE && …`."
            )
    return None


class Builders:
    """Which builder has which worktree, kept in a dictionary that the caller stores as JSON.

    Claude Code names a background agent at launch, but a foreground one only once it has ended.
    Until a builder is named, the first briefed worktree that it writes in becomes its own.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        shaped(state, unclaimed=[], claimed={})
        self._unclaimed: list[str] = state["unclaimed"]
        self._claimed: dict[str, str] = state["claimed"]

    def briefed(self, call: ToolCall) -> None:
        worktree = briefed_worktree(call)
        if worktree and worktree not in self._unclaimed:
            self._unclaimed.append(worktree)
            keep_newest(self._unclaimed, _BUILDERS_KEPT)

    def launched(self, call: ToolCall, agent: str) -> None:
        if worktree := briefed_worktree(call):
            self.claim(agent, worktree)

    def worktree_of(self, agent: str, writing_in: str | None) -> str | None:
        if agent not in self._claimed and writing_in in self._unclaimed:
            self.claim(agent, str(writing_in))
        return self._claimed.get(agent)

    def claim(self, agent: str, worktree: str) -> None:
        self._claimed[agent] = worktree
        self._unclaimed[:] = [other for other in self._unclaimed if other != worktree]
        keep_newest(self._claimed, _BUILDERS_KEPT)
