"""Before a tool call: the gate."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import BeforeAction, BeforeRead
    from seams_plugin.session.hook import Hook

_CANNOT_ASK = (
    "{} cannot ask the user here, so it did not run. Tell them: they can run it themselves."
)


def before_action(hook: Hook, event: BeforeAction) -> None:
    from seams_gate.decision import decide_action
    from seams_gate.policy import BUILDER, REVIEWER
    from seams_plugin.session.standing import SessionStanding

    action, answer = hook.action(event.call), hook.answer
    runs_seams = any(invocation.program == "seams" for invocation in action.invocations)
    if runs_seams:
        from seams_plugin.session.own_commands import with_tickets_commands

        action = with_tickets_commands(hook, action)
    standing = SessionStanding(hook)
    decision = decide_action(action, standing)
    if decision.action == "deny" and not standing.declared:
        hook.session.require_room()  # or no declaration could ever open the gate
    if decision.action == "ask" and not (hook.host.CAN_ASK and hook.origin.can_ask):
        answer.decision = "deny"
        answer.reason = f"{decision.reason} {_CANNOT_ASK.format(hook.host.NAME)}"
    elif decision.action != "pass" and answer.decision != "deny":
        answer.decision, answer.reason = decision.action, decision.reason
    if answer.decision == "deny":
        return
    if runs_seams:
        from seams_plugin.session.own_commands import before_own_command

        before_own_command(hook, action)
    if action.targets:
        from seams_plugin.session.edits import before_edit
        from seams_plugin.session.following import before_work_edit

        before_edit(hook, action)
        before_work_edit(hook, action)
    elif action.writes or action.runs_opaque:
        from seams_plugin.session.commands import before_command

        before_command(hook, action, event.call_id)
    elif event.call.agent == BUILDER:
        from seams_plugin.session.subagents import note_builder

        note_builder(hook, action)
    elif event.call.agent == REVIEWER:
        from seams_plugin.session.reviewers import note_task

        note_task(hook, action)


def before_read(hook: Hook, event: BeforeRead) -> None:
    """Reading a reference file of Seams' own skills needs no permission."""
    if "\0" in event.path:
        return
    path = os.path.realpath(os.path.join(hook.origin.cwd, event.path))
    inside = os.path.relpath(path, os.path.realpath(hook.plugin_root)).split("/")
    if inside[0] == "skills" and inside[2:3] == ["references"] and os.path.isfile(path):
        hook.answer.decision, hook.answer.reason = "allow", "A reference file of a Seams skill."
