"""A builder works alone, so it starts only with a whole brief and stays in its worktree."""

from __future__ import annotations

import os
import re

from seams_gate._refusals import refused
from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._standing import Standing
    from seams_gate.actions import Action

_BRIEF = {
    "Ticket": "ticket(?: file)?",
    "Worktree": "work ?tree",
    "Objective": "objective|goal",
    "Verify": "verify|verification(?: command)?|how to verify",
    "Stop when": "stop(?: when| if| conditions?)?",
}


def _field(brief: str, name: str) -> str:
    """A labelled line's value, plain, bold or bulleted. A bare label takes the line below."""
    opening = r"[ \t>*_#-]*(?:{})[*_]*:[*_]*"
    any_label = opening.format("|".join(_BRIEF.values()))
    pattern = rf"^{opening.format(_BRIEF[name])}[ \t]*(?:\s*\n(?!{any_label}))?(.*)"
    found = re.search(pattern, brief, re.IGNORECASE | re.MULTILINE)
    return found.group(1).strip().strip("`\"'") if found else ""


def briefed_worktree(action: Action) -> str | None:
    """The worktree that a brief names, if it is a linked worktree of the project."""
    named = _field(action.call.brief, "Worktree")
    # The path may be followed by a remark, such as "(branch seams/checkout-01)".
    for candidate in (named, named.partition(" (")[0].strip("`\"'")):
        path = action.context._resolve(candidate)
        if path in action.context.worktrees and os.path.isfile(os.path.join(path, ".git")):
            return path
    return None


def incomplete_brief(action: Action) -> str | None:
    brief = action.call.brief
    if missing := [name for name in _BRIEF if not _field(brief, name)]:
        return (
            f"Seams refused to start this builder: its brief lacks {', '.join(missing)}. "
            "A builder cannot ask, so give it a line for each of "
            f"{', '.join(f'`{name}:`' for name in _BRIEF)}."
        )
    if briefed_worktree(action) is None:
        return (
            f"Seams refused to start this builder: {as_data(_field(brief, 'Worktree'))} is not a "
            "linked worktree of this repository. Run `seams worktree add TICKET`, and copy its "
            "`Worktree:` line into the brief."
        )
    return None


def outside_worktree(action: Action, standing: Standing) -> str | None:
    for write in action.writes:
        located = action.locate(write.path) if write.path else None
        tree = located[0] if located else None
        if write.path is None and write.invocation and write.invocation.directory:
            # The text does not show the file, so the folder that the command runs in decides.
            tree = action.context._tree_of(action.context._resolve(write.invocation.directory))
        own = standing.builder_worktree(tree)
        if own is None or tree != own:
            place = f"its worktree, {as_data(own, 400)}," if own else "the worktree in its brief"
            return (
                f"{refused(action, write)}: a builder writes only in {place} and in scratch. Your "
                "`cd` does not last: use absolute paths, `git -C`, `seams -C`, or "
                "`cd WORKTREE && …`."
            )
    return None
