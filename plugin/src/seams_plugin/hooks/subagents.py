"""Subagents: what they start under, and which worktree a builder was given."""

from __future__ import annotations

from seams_plugin.hooks.hook import section

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_gate.tool_call import ToolCall
    from seams_plugin.hooks.hook import Hook

_LONGEST_AGENT_SECONDS = 24 * 3600


def handle(hook: Hook) -> None:
    with hook.session as ledger:
        hook.declarations(ledger).agent_started(hook.event.text("agent_id"))


def adopt_survivor(hook: Hook, agent: str, stored: dict[str, Any]) -> dict[str, Any]:
    """A background agent outlives /clear, and its events then carry the new session's id."""
    if hook.declarations(stored).knows(agent):
        return stored
    from seams_gate.builders import Builders

    earlier = hook.session.others(_LONGEST_AGENT_SECONDS)
    origin = next((old for old in earlier if hook.declarations(old).knows(agent)), {})
    with hook.session as ledger:
        hook.declarations(ledger).adopt(agent, hook.declarations(origin))
        if worktree := Builders(section(origin, "builders")).worktree_of(agent, None):
            Builders(section(ledger, "builders")).claim(agent, worktree)
    return ledger


def note_builder(hook: Hook, call: ToolCall) -> None:
    """Before the Agent call its brief is known; after a background launch, its id too."""
    from seams_gate.builders import Builders

    agent = hook.event.mapping("tool_response").get("agentId")
    with hook.session as ledger:
        builders = Builders(section(ledger, "builders"))
        if isinstance(agent, str):
            builders.launched(call, agent)
        else:
            builders.briefed(call)
