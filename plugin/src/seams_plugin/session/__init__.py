"""Handles a session's events. Nothing here knows a host: an adapter in `hosts/` translates."""

from __future__ import annotations

from seams_plugin.session import events
from seams_plugin.session.hook import Hook
from seams_plugin.session.keeping import move_ledger
from seams_plugin.session.recovery import note_begun, recover_if_lost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_plugin.session.host import Host

# A module and a function in it, so that an event imports only its own handler.
_HANDLERS: dict[type, tuple[str, str]] = {
    events.Started: ("session_start", "started"),
    events.Prompted: ("prompts", "prompted"),
    events.SkillTyped: ("prompts", "skill_typed"),
    events.SkillLoaded: ("prompts", "skill_loaded"),
    events.BeforeRead: ("before_action", "before_read"),
    events.BeforeAction: ("before_action", "before_action"),
    events.AfterAction: ("after_action", "after_action"),
    events.AgentStarted: ("subagents", "agent_started"),
    events.AgentEnded: ("subagents", "agent_ended"),
    events.Waiting: ("pauses", "waiting"),
    events.Interrupted: ("pauses", "interrupted"),
    events.Unreported: ("pauses", "unreported"),
    events.Ended: ("pauses", "ended"),
    events.Stopping: ("stop", "stopping"),
}
_BEGINNINGS = (events.Started, events.Prompted, events.SkillLoaded)
_WITHIN_A_TURN = (events.BeforeAction, events.AfterAction, events.SkillLoaded, events.Stopping)


def answer_to(host: Host, payload: dict[str, Any], plugin_root: str) -> events.Answer:
    """Handle the events in a host's payload. A fault is reported in the answer, not raised."""
    answer, origin, event = events.Answer(), host.read_origin(payload), None
    if origin is None:
        return answer
    try:
        for event in host.read_events(payload):
            if type(event) in _HANDLERS:
                _handle(host, origin, answer, plugin_root, event)
    except Exception as error:
        from seams_plugin.session.faults import report_fault

        hook = Hook(host, origin, answer, plugin_root)
        report_fault(hook, error, at_start=isinstance(event, (events.Started, events.Prompted)))
    return answer


def _handle(
    host: Host, origin: events.Origin, answer: events.Answer, plugin_root: str, event: events.Event
) -> None:
    module, name = _HANDLERS[type(event)]
    handler = getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)

    def attempt() -> None:
        hook = Hook(host, origin, answer, plugin_root)
        if isinstance(event, events.AfterAction):
            hook.session.require_room()  # first, as what follows cannot be done twice
        if isinstance(event, _WITHIN_A_TURN):
            recover_if_lost(hook)
        handler(hook, event)
        if isinstance(event, _BEGINNINGS):
            note_begun(hook)

    told = len(answer.for_model), len(answer.for_user)
    try:
        attempt()
    except OSError as error:
        del answer.for_model[told[0] :], answer.for_user[told[1] :]
        if not move_ledger(origin, answer, error):
            raise
        attempt()
