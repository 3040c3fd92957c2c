"""What the hooks do about a call that runs `seams` itself."""

from __future__ import annotations

import re

from seams_gate.actions import ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.hook import Hook

_CLOSE = r"\bticket\s+close\b"


def with_tickets_commands(hook: Hook, action: Action) -> Action:
    """Spell out what a `seams ticket close` will run, for the gate and for the user's prompt."""
    if not re.search(_CLOSE, action.command or "") or not (commands := _unspelled(action)):
        return action
    import shlex

    from seams_gate.text import clipped

    for command in commands:
        hook.answer.tell_user(f"Seams: closing the ticket runs: {clipped(command, 500)}")
    options = "".join(f" --runs {shlex.quote(command)}" for command in commands)
    line = action.command or ""
    spelled = re.sub(_CLOSE, lambda verb: verb[0] + options, line)
    whole = hook.action(ToolCall(action.call.name, command=spelled))
    closes = sum("close" in call.argv for call in action.invocations if call.program == "seams")
    # The words may also stand in a commit message, or in a quoted script that more quotes break.
    if closes == len(re.findall(_CLOSE, line)) and _spells(whole, commands):
        hook.answer.command = spelled
        return whole
    return hook.action(ToolCall(action.call.name, command="\n".join([line, *commands])))


def _unspelled(action: Action) -> list[str]:
    import os

    from seams_work.closing import commands_to_spell

    return [
        command
        for call in action.invocations
        if call.program == "seams"
        for command in commands_to_spell(
            os.path.join(action.context.cwd, call.directory or "."), call.argv[1:]
        )
    ]


def _spells(action: Action, commands: list[str]) -> bool:
    return any({*commands} <= {*call.argv} for call in action.invocations)


def before_own_command(hook: Hook, action: Action) -> None:
    words = [word for call in action.invocations if call.program == "seams" for word in call.argv]
    if "review" in words and "record" in words:
        from seams_plugin.session.reviewers import before_typed_review

        before_typed_review(hook)
    if action.writes:
        from seams_plugin.session.work import note_features

        note_features(hook, words)
    if hook.answer.decision == "pass":
        from seams_plugin.session.allowed import only_looks_or_notes

        if only_looks_or_notes(hook, action):
            hook.answer.decision = "allow"
            hook.answer.reason = "A seams command that only looks, or takes a note."


def after_own_command(hook: Hook, command: str) -> None:
    if "record" in command:
        from seams_plugin.session.reviewers import after_typed_review

        after_typed_review(hook)
