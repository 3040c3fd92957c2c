"""Subagents: what they start under, and which worktree a builder was given."""

from __future__ import annotations

from seams_plugin.session.builders import Builders
from seams_plugin.session.state import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.events import AgentStarted
    from seams_plugin.session.hook import Hook


def agent_started(hook: Hook, _: AgentStarted) -> None:
    with hook.session as ledger:
        hook.declarations(ledger).agent_started(hook.origin.agent or "")


def note_builder(hook: Hook, action: Action, agent: str | None = None) -> None:
    """Before a builder starts, only its brief is known. After the launch, its id is too."""
    from seams_gate.decision import briefed_worktree

    if worktree := briefed_worktree(action):
        with hook.session as ledger:
            builders = Builders(Ledger(ledger).builders)
            if agent:
                builders.claim(agent, worktree)
            else:
                builders.briefed(worktree)
