"""The gate's decision on one tool call."""

from __future__ import annotations

from seams_gate.routes import is_route, only_trivial, seams_routes
from seams_gate.tool_call import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any, Literal

    from seams_gate._context import Context
    from seams_gate._standing import Standing
    from seams_gate.routes import Route

__all__ = ["BUILDER", "judge"]

READ_ONLY_AGENTS = ("seams:scout", "seams:reviewer")
BUILDER = "seams:builder"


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
    """Refuse a change to the project unless a route is declared.

    declared: the skills invoked for this request. Those that are no route are ignored.
    routes: more skills that declare. A refusal offers these, or Seams' own when there are none.
    rules: more knowledge of programs, as `classify` takes it.
    agent_type: the subagent that makes the call; Seams' read-only agents are held to reads.
    """
    call = ToolCall(tool_name, tool_input, context, rules)
    refusal = _never(call, agent_type)
    names = {route.name for route in routes}
    if not refusal and call.writes and not any(is_route(skill, names) for skill in declared):
        from seams_gate._refusals import undeclared

        refusal = undeclared(call, routes or seams_routes())
    return Decision("deny", refusal) if refusal else Decision("pass")


def judge(call: ToolCall, standing: Standing) -> Decision:
    """The whole of Seams' gate: `decide`, then the limits of mentor, builder and trivial."""
    refusal = _never(call, standing.agent_type) or _for_now(call, standing)
    if refusal:
        return Decision("deny", refusal)
    if call.runs_opaque or (call.command and (call.writes or "seams" in call.command)):
        from seams_gate._asks import question_for

        if question := question_for(call, standing):
            return Decision("ask", question)
    return Decision("pass")


def _never(call: ToolCall, agent_type: str | None) -> str | None:
    """What no declaration opens."""
    for write in call.writes:
        if write.path and call.context._zone(write.path) == "ledger":
            from seams_gate._refusals import in_ledger

            return in_ledger(call, write)
    if agent_type in READ_ONLY_AGENTS:
        from seams_gate._refusals import beyond_reading

        return beyond_reading(call, agent_type)
    return None


def _for_now(call: ToolCall, standing: Standing) -> str | None:
    if call.input.get("subagent_type") == BUILDER:
        from seams_gate.builders import incomplete_brief

        return incomplete_brief(call)
    if not call.writes:
        return None
    if standing.mentoring:
        from seams_gate._limits import learners_work

        if refusal := learners_work(call, standing):
            return refusal
    if not standing.declared:
        from seams_gate._refusals import undeclared

        return undeclared(call, standing.offered_routes())
    if standing.agent_type == BUILDER:
        from seams_gate.builders import outside_worktree

        if refusal := outside_worktree(call, standing):
            return refusal
    if only_trivial(standing.declared):
        from seams_gate._limits import beyond_trivial

        return beyond_trivial(call, standing)
    return None
