"""PreToolUse: the gate."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    if hook.event.tool == "Read":
        _open_references(hook)
        return
    from seams_gate.decision import BUILDER, judge
    from seams_plugin.hooks.standing import SessionStanding

    call = hook.tool_call()
    decision = judge(call, SessionStanding(hook))
    if decision.action != "pass":
        hook.answer.decide(decision.action, decision.reason)
    if decision.action == "deny":
        return
    if call.target:
        from seams_plugin.hooks.edits import before_edit

        before_edit(hook, call)
    elif call.writes or call.runs_opaque:
        from seams_plugin.hooks.commands import before_command

        before_command(hook, call)
    elif call.input.get("subagent_type") == BUILDER:
        from seams_plugin.hooks.subagents import note_builder

        note_builder(hook, call)


def _open_references(hook: Hook) -> None:
    """The one `allow` that Seams gives: reading a reference file of its own skills."""
    named = hook.event.mapping("tool_input").get("file_path")
    if not isinstance(named, str) or "\0" in named:
        return
    path = os.path.realpath(os.path.join(hook.event.text("cwd"), named))
    inside = os.path.relpath(path, os.path.realpath(hook.plugin_root)).split("/")
    if inside[0] == "skills" and inside[2:3] == ["references"] and os.path.isfile(path):
        hook.answer.decide("allow", "A reference file of a Seams skill.")
