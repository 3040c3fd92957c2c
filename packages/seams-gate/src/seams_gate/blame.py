"""Which of the changes seen around a command are the command's, and what to say of them."""

from __future__ import annotations

from seams_gate._context import is_within
from seams_gate._git_commands import abandons_merge, brings_content, git_subcommand
from seams_gate.decision import BUILDER
from seams_gate.done_check import _some
from seams_gate.routes import only_trivial
from seams_gate.turn import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol, TypeVar

    from seams_gate._standing import Standing
    from seams_gate.tool_call import ToolCall

    class Observed(Protocol):
        @property
        def relative(self) -> str: ...
        @property
        def before(self) -> str | None: ...
        @property
        def after(self) -> str | None: ...
        @property
        def uncommitted(self) -> bool: ...
        @property
        def was_conflicted(self) -> bool: ...
        @property
        def is_conflicted(self) -> bool: ...

    Change = TypeVar("Change", bound=Observed)

__all__ = ["abandoned", "attribute", "moved", "surprise"]


def attribute(
    call: ToolCall, changes: Sequence[Change], edited: Sequence[str], others_at_work: bool
) -> tuple[list[Change], list[Change]]:
    """The changes that are the call's own, and those that may be another process's.

    `edited` holds the paths that the command showed, from the root of the same work tree.
    Content that arrives by a pull, a switch or a stash is neither.
    """
    arriving = [invocation for invocation in call.invocations if brings_content(invocation)]
    undoing = any(map(abandons_merge, arriving))
    # A stash and an unfinished merge leave uncommitted files that the rest of the line never saw.
    leaves_files = any(git_subcommand(i) == "stash" for i in arriving) or any(
        change.is_conflicted for change in changes
    )
    own, doubtful = [], []
    for change in changes:
        resolves_conflict = change.was_conflicted and not undoing
        if resolves_conflict or any(is_within(f"/{change.relative}", f"/{s}") for s in edited):
            own.append(change)
        elif arriving and (leaves_files or not call.runs_opaque or not change.uncommitted):
            continue
        elif others_at_work:
            doubtful.append(change)
        else:
            own.append(change)
    return own, doubtful


def abandoned(call: ToolCall, changes: Sequence[Change]) -> list[Change]:
    """The conflicts whose resolution the call threw away."""
    undoing = any(map(abandons_merge, call.invocations))
    return [change for change in changes if undoing and change.was_conflicted]


def moved(changes: Sequence[Change]) -> set[str]:
    """The paths that only lost or gained a file that moved."""
    gone = {change.before for change in changes if change.after is None}
    both = gone & {change.after for change in changes if change.before is None} - {UNKNOWN}
    return {
        c.relative for c in changes if None in (c.before, c.after) and (c.before or c.after) in both
    }


def surprise(call: ToolCall, tree: str, files: Sequence[str], standing: Standing) -> str | None:
    """What to tell the model at once, when code that the gate could not read changed files."""
    if not files or not call.runs_opaque:
        return None
    opening, kept = "Seams: that call changed", "Nothing was reverted."
    if standing.mentoring:
        return (
            f"{opening} {_some(files, 8)}, which the user is writing themselves. {kept} Tell them."
        )
    if not standing.declared:
        return (
            f"{opening} {_some(files, 8)}, and this request has no declared route. {kept} "
            "Route the request now (seams:routing), or tell the user if the change was not meant."
        )
    if standing.agent_type == BUILDER and standing.builder_worktree(tree) != tree:
        return f"{opening} {_some(files, 8)} outside your worktree. {kept} Say so in your report."
    sensitive = [name for name in files if standing.settings.sensitive_area(name)]
    if sensitive and only_trivial(standing.declared):
        return f"{opening} {_some(sensitive, 8)}, which is sensitive. {kept} Invoke seams:grill."
    return None
