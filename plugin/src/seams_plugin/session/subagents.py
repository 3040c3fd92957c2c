"""Subagents: what they start under, a builder's worktree, and a reviewer's answer."""

from __future__ import annotations

from seams_gate.policy import REVIEWER
from seams_plugin.session.builders import Builders
from seams_plugin.session.state import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.events import AgentEnded, AgentStarted
    from seams_plugin.session.hook import Hook


def agent_started(hook: Hook, _: AgentStarted) -> None:
    with hook.session as ledger:
        declarations = hook.declarations(ledger)
        declarations.agent_started(hook.origin.agent or "")
    if hook.origin.agent_type == REVIEWER and not declarations.reviews_pull_request:
        from seams_plugin.session.reviewers import brief_reviewer

        brief_reviewer(hook)


def agent_ended(hook: Hook, event: AgentEnded) -> None:
    if hook.origin.agent_type == REVIEWER:
        from seams_plugin.session.reviewers import record_review

        record_review(hook, event.final_answer)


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
