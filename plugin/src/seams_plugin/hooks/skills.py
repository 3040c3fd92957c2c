"""What follows a skill's start, typed or invoked, besides its declaration."""

from __future__ import annotations

from seams_gate.routes import is_ours, is_verification

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook

_START_FROM_FACTS = ("grill", "implement", "release")


def skill_started(hook: Hook, skill: str) -> None:
    if is_verification(skill):
        with hook.session as ledger:
            hook.turn(ledger).verification(is_current=True)
    if any(is_ours(skill, name) for name in _START_FROM_FACTS):
        from seams_work.briefing import repository_facts

        hook.answer.tell_model(repository_facts(hook.event.text("cwd")))
