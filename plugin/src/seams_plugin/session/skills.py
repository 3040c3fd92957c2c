"""What follows when a skill starts, whether the model loads it or the user types it."""

from __future__ import annotations

from seams_gate.policy import is_ours, is_verification

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import SkillLoaded
    from seams_plugin.session.hook import Hook

_START_FROM_FACTS = ("grill", "implement", "release")


def skill_loaded(hook: Hook, event: SkillLoaded) -> None:
    with hook.session as ledger:
        hook.answer.tell_model(hook.declarations(ledger).invoked(event.skill, hook.origin.agent))
    skill_started(hook, event.skill)


def skill_started(hook: Hook, skill: str) -> None:
    if is_verification(skill):
        with hook.session as ledger:
            hook.turn(ledger).verified = True
    if any(is_ours(skill, name) for name in _START_FROM_FACTS):
        from seams_work.briefing import repository_facts

        hook.answer.tell_model(repository_facts(hook.origin.cwd))
