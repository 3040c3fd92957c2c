"""After a tool call: what it changed."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook


def after_action(hook: Hook, event: AfterAction) -> None:
    if event.call.command and "seams" in event.call.command:
        from seams_plugin.session.own_commands import after_own_command

        after_own_command(hook, event.call.command)
        _keep_spare_records(hook)
    if event.call.paths:
        if event.succeeded:
            from seams_plugin.session.edits import after_edit
            from seams_plugin.session.following import after_work_edit

            after_edit(hook, event)
            after_work_edit(hook, event)
    elif event.call.agent:
        from seams_gate.policy import BUILDER
        from seams_plugin.session.subagents import note_builder

        if event.call.agent == BUILDER:
            note_builder(hook, hook.action(event.call), event.agent)
    elif os.path.exists(hook.session.attachment(event.call_id).path):
        from seams_plugin.session.commands import after_command

        after_command(hook, event)


def _keep_spare_records(hook: Hook) -> None:
    """A command in a sandbox may not write to the git directory. A hook may."""
    from seams_evidence.receipts import keep_spare_records
    from seams_facts.repository import find_repository

    if repository := find_repository(hook.origin.cwd) or hook.repository:
        keep_spare_records(repository)
