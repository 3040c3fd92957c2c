"""The gate's decision on one tool call."""

from __future__ import annotations

from seams_gate._standing import Standing
from seams_gate.actions import Action, read_tool
from seams_gate.lazy import lazy_names
from seams_gate.policy import BUILDER, READ_ONLY_AGENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any, Literal

    from seams_gate._builders import briefed_worktree
    from seams_gate._context import Context
    from seams_gate._risks.discards import Discard
    from seams_gate.policy import Route
else:
    __getattr__ = lazy_names(
        __name__, {"_builders": ("briefed_worktree",), "_risks.discards": ("Discard",)}
    )

__all__ = ["Decision", "Discard", "Standing", "briefed_worktree", "decide", "decide_action"]


class Decision:
    """`pass` (print nothing, so that the user's own permissions apply), `deny` or `ask`."""

    __slots__ = ("action", "reason")

    def __init__(self, action: Literal["pass", "deny", "ask"], reason: str = "") -> None:
        self.action = action
        self.reason = reason

    def __repr__(self) -> str:
        return f"Decision({self.action!r}, {self.reason!r})"


def decide(
    tool_name: str,
    tool_input: Mapping[str, Any],
    context: Context,
    *,
    declared: Iterable[str] = (),
    routes: Sequence[Route] = (),
    rules: Mapping[str, Any] | None = None,
    agent_type: str | None = None,
) -> Decision:
    """Refuse a change to the project unless a route is declared, and ask before an outward step.

    The tools that it knows are Edit, Write, MultiEdit, NotebookEdit, Bash, Monitor, PowerShell,
    Agent and Task. Any other passes, unless it is an MCP tool that plainly writes a file of the
    project, or its name says that it merges a pull request.

    declared: the skills invoked for this request. Those that are no route are ignored.
    routes: the skills that declare, and that a refusal offers. Seams' own when there are none.
    rules: more knowledge of programs, as `classify` takes it.
    agent_type: the subagent that makes the call; Seams' read-only agents are held to reads.
    """
    own = {route.name for route in routes}
    is_route = own.__contains__ if own else Standing.settings.policy.is_route
    standing = Standing(list(filter(is_route, declared)), agent_type, routes)
    return decide_action(Action(read_tool(tool_name, tool_input), context, rules), standing)


def decide_action(action: Action, standing: Standing) -> Decision:
    """The gate. Seams' hooks and `decide` both end here."""
    refusal = _whatever_is_declared(action, standing.agent_type) or _as_declared(action, standing)
    if refusal:
        return Decision("deny", refusal)
    if _may_ask(action):
        from seams_gate._asks import question_for

        if question := question_for(action, standing):
            return Decision("ask", question)
    return Decision("pass")


def _may_ask(action: Action) -> bool:
    if action.runs_opaque or action.call.removes:
        return True
    # These change nothing here, and may on another machine.
    signs = ("seams", "curl", "wget", "rsync")
    command = action.command or ""
    return bool(command) and (bool(action.writes) or any(sign in command for sign in signs))


def _whatever_is_declared(action: Action, agent_type: str | None) -> str | None:
    """Why the action is refused under every route, if it is."""
    for write in action.writes:
        if write.path and action.context._zone(write.path) == "ledger":
            from seams_gate._refusals import in_ledger

            return in_ledger(action, write)
    if agent_type in READ_ONLY_AGENTS:
        from seams_gate._refusals import beyond_reading

        return beyond_reading(action, agent_type)
    return None


def _as_declared(action: Action, standing: Standing) -> str | None:
    """Why the action is refused in this session as it stands, if it is."""
    if action.call.agent == BUILDER:
        from seams_gate._builders import incomplete_brief

        return incomplete_brief(action)
    if not action.writes:
        return None
    if standing.mentoring:
        from seams_gate._limits import learners_work

        if refusal := learners_work(action, standing):
            return refusal
    if not standing.declared:
        from seams_gate._refusals import undeclared

        return undeclared(action, standing)
    if standing.agent_type == BUILDER:
        from seams_gate._builders import outside_worktree

        if refusal := outside_worktree(action, standing):
            return refusal
    if standing.settings.policy.is_limited(standing.declared):
        from seams_gate._limits import beyond_trivial

        return beyond_trivial(action, standing)
    return None
