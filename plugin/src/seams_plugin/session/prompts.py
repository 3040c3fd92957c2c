"""Requests, and the skills that the user types."""

from __future__ import annotations

from seams_plugin.session.skills import skill_started

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import Prompted, SkillTyped
    from seams_plugin.session.hook import Hook


def prompted(hook: Hook, event: Prompted) -> None:
    with hook.session as ledger:
        declarations = hook.declarations(ledger)
        was_mentoring = declarations.mentor
        hook.turn(ledger).prompted(event)
        hook.answer.tell_model(declarations.prompted(event))
    if declarations.mentor != was_mentoring:
        _mentoring_changed(hook, declarations.mentor)


def skill_typed(hook: Hook, event: SkillTyped) -> None:
    with hook.session as ledger:
        declarations = hook.declarations(ledger)
        was_mentoring = declarations.mentor
        hook.answer.tell_model(declarations.expanded(event.skill, event.arguments, event.turn_id))
    if declarations.mentor != was_mentoring:
        _mentoring_changed(hook, declarations.mentor)
    skill_started(hook, event.skill)


def _mentoring_changed(hook: Hook, mentoring: bool) -> None:
    from seams_ledger.learner import Learner

    Learner(hook.host.profile_folder()).set_mentored(hook.origin.session, mentoring)
    typed = hook.host.TYPED_SKILL.format("seams:mentor")
    hook.answer.tell_user(
        f"Seams: mentoring is on. You write the code and tests, until {typed} off."
        if mentoring
        else "Seams: mentoring is off."
    )
