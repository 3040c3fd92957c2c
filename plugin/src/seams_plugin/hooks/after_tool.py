"""PostToolUse and PostToolUseFailure: what a call declared, and what it changed."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    event = hook.event
    succeeded = event.name == "PostToolUse"
    if event.tool == "Skill":
        if succeeded and event.mapping("tool_response").get("success") is not False:
            _declare(hook)
    elif event.tool in ("Edit", "Write", "MultiEdit", "NotebookEdit"):
        if succeeded:
            from seams_plugin.hooks.edits import after_edit

            after_edit(hook, hook.tool_call())
    elif event.mapping("tool_input").get("subagent_type") == "seams:builder":
        from seams_plugin.hooks.subagents import note_builder

        note_builder(hook, hook.tool_call())
    elif os.path.exists(hook.session.attachment(event.text("tool_use_id")).path):
        from seams_plugin.hooks.commands import after_command

        after_command(hook)


def _declare(hook: Hook) -> None:
    from seams_plugin.hooks.skills import skill_started

    named = hook.event.mapping("tool_input").get("skill")
    if not isinstance(named, str):
        return
    skill = named.strip().removeprefix("/")
    with hook.session as ledger:
        hook.answer.tell_model(hook.declarations(ledger).invoked(skill, hook.event.agent))
    skill_started(hook, skill)
