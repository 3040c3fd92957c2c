"""Requests, and the skills that the user types or the model loads."""

from __future__ import annotations

from seams_gate.policy import is_ours
from seams_plugin.session.state import Ledger
from seams_plugin.session.work import Work, open_features, work_is_finished

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_plugin.session.declarations import Declarations
    from seams_plugin.session.events import Prompted, SkillLoaded, SkillTyped
    from seams_plugin.session.hook import Hook

_START_FROM_FACTS = ("grill", "to-tickets", "implement", "release")


def prompted(hook: Hook, event: Prompted) -> None:
    from seams_plugin.session.go_aheads import is_new_request

    is_finished = is_new_request(event) and work_is_finished(hook)
    with hook.session as ledger:
        declarations = _declarations(hook, ledger, is_finished)
        was_mentoring = declarations.mentor
        hook.turn(ledger).prompted(event)
        hook.answer.tell_model(declarations.prompted(event))
    if declarations.mentor != was_mentoring:
        _mentoring_changed(hook, declarations.mentor)


def skill_typed(hook: Hook, event: SkillTyped) -> None:
    is_finished = work_is_finished(hook)
    with hook.session as ledger:
        declarations = _declarations(hook, ledger, is_finished)
        was_mentoring = declarations.mentor
        hook.answer.tell_model(declarations.expanded(event.skill, event.arguments, event.turn_id))
    if declarations.mentor != was_mentoring:
        _mentoring_changed(hook, declarations.mentor)
    _skill_started(hook, event.skill)


def _declarations(hook: Hook, ledger: dict[str, Any], is_finished: bool) -> Declarations:
    declarations = hook.declarations(ledger)
    if is_finished:
        # A ticket's commit ends that piece of work, but a feature keeps its route until it closes.
        features = open_features(hook, Work(Ledger(ledger).work))
        Ledger(ledger).work = {"features": features} if features else {}
        if not features:
            declarations.end_work()
    return declarations


def _mentoring_changed(hook: Hook, mentoring: bool) -> None:
    from seams_ledger.learner import Learner

    Learner(hook.host.HOME.profile_folder()).set_mentored(hook.origin.session, mentoring)
    typed = hook.host.TYPED_SKILL.format("seams:mentor")
    hook.answer.tell_user(
        f"Seams: mentoring is on. You write the code and tests, until {typed} off."
        if mentoring
        else "Seams: mentoring is off."
    )


def skill_loaded(hook: Hook, event: SkillLoaded) -> None:
    with hook.session as ledger:
        hook.answer.tell_model(hook.declarations(ledger).invoked(event.skill, hook.origin.agent))
    _skill_started(hook, event.skill)


def _skill_started(hook: Hook, skill: str) -> None:
    if any(is_ours(skill, name) for name in _START_FROM_FACTS):
        from seams_work.briefing import repository_facts

        hook.answer.tell_model(repository_facts(hook.origin.cwd))
