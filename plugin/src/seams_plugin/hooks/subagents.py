"""Subagents: what they start under, and which worktree a builder was given."""

from __future__ import annotations

from seams_plugin.hooks.hook import section

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._tool_call import ToolCall
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    with hook.session as ledger:
        hook.declarations(ledger).agent_started(hook.event.text("agent_id"))


def note_builder(hook: Hook, call: ToolCall) -> None:
    """Before the Agent call its brief is known; after a background launch, its id too."""
    from seams_gate._builders import Builders

    agent = hook.event.mapping("tool_response").get("agentId")
    with hook.session as ledger:
        builders = Builders(section(ledger, "builders"))
        if isinstance(agent, str):
            builders.launched(call, agent)
        else:
            builders.briefed(call)
