"""Codex: the JSON that its hooks are sent, and the JSON that it reads back."""

from __future__ import annotations

import json
import os
import re

from seams_gate.policy import REVIEWER
from seams_ledger import SeamsError
from seams_plugin.hosts import FRESH_REVIEW
from seams_plugin.hosts._fields import object_in, status_in, text_in
from seams_plugin.hosts._home import Home
from seams_plugin.hosts._patches import lines_by_file
from seams_plugin.hosts._prompts import with_skill
from seams_plugin.hosts._skill_files import LOAD_BY_READING, loaded_by_command
from seams_plugin.session import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Literal

    from seams_gate.actions import ToolCall

NAME = "Codex"
HOME = Home("codex")
LOAD_A_SKILL = LOAD_BY_READING
TYPED_SKILL = "${}"
CAN_ASK = False  # it runs a call that a hook asks about
CAN_CONTINUE = True
SETTINGS: Sequence[str] = ("config.toml", "hooks.json", "rules")

# Codex drops a whole answer for one field that does not belong to the event.
_TAKE_CONTEXT = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart")
_PLAIN_EVENTS = {
    "SubagentStart": events.AgentStarted,
    "PermissionRequest": events.Waiting,
    "Interrupt": events.Interrupted,
    "SessionEnd": events.Ended,
}
_STARTS: dict[str, Literal["new", "cleared", "resumed"]] = {
    "startup": "new",
    "clear": "cleared",
    "resume": "resumed",
}
_READERS = ("view_image", "update_plan", "tool_search", "web_search", "list_agent_models")
_TRANSCRIPT_TAIL = 8 << 20


def reviewer_command() -> list[str] | None:
    if not os.access(HOME.config_folder(), os.W_OK):
        raise SeamsError("The reviewer needs the network: ask to run this outside the sandbox.")
    # Rules that allow a command, and approvals, would both let one out of the sandbox.
    return [
        *("codex", "exec", "--sandbox", "read-only", "--ignore-rules", "--ephemeral"),
        *("--config", 'approval_policy="never"', "--config", "project_doc_max_bytes=0"),
        *("--skip-git-repo-check", "--color", "never", "-"),
    ]


def read_origin(payload: dict[str, Any]) -> events.Origin | None:
    session, cwd = text_in(payload, "session_id"), text_in(payload, "cwd")
    if not session or not cwd or "\0" in cwd:
        return None
    return events.Origin(
        text_in(payload, "hook_event_name"),
        session,
        cwd,
        launch_folder=os.getcwd(),  # `cwd` is the folder that the model chose for the call
        agent=text_in(payload, "agent_id") or None,
        agent_type=REVIEWER if os.environ.get(FRESH_REVIEW) else None,
        spare_folder=os.environ.get("PLUGIN_DATA", ""),
    )


def read_events(payload: dict[str, Any]) -> Sequence[events.Event]:
    name = text_in(payload, "hook_event_name")
    if name == "PreToolUse" and (call := _call(payload)):
        loaded = loaded_by_command("codex", call.command or "", payload["cwd"])
        return [*loaded, events.BeforeAction(call, text_in(payload, "tool_use_id"))]
    if os.environ.get(FRESH_REVIEW):
        return []
    if name == "PostToolUse" and (call := _call(payload)):
        return _after(payload, call)
    if name == "SessionStart":
        return [events.Started(_STARTS.get(text_in(payload, "source"), "compacted"))]
    if name == "UserPromptSubmit":
        # A subagent's brief is no request of the user's.
        return [] if payload.get("agent_id") else _prompt(payload)
    if name == "Stop":
        return [events.Unreported(), events.Stopping(payload.get("stop_hook_active") is True)]
    return [_PLAIN_EVENTS[name]()] if name in _PLAIN_EVENTS else []


def write_answer(payload: dict[str, Any], answer: events.Answer) -> str:
    name = text_in(payload, "hook_event_name")
    command = text_in(object_in(payload, "tool_input"), "command")
    specific: dict[str, object] = {}
    if answer.decision == "deny":
        specific.update(permissionDecision="deny", permissionDecisionReason=answer.reason)
    elif name == "PreToolUse" and payload.get("tool_name") == "Bash" and "seams" in command:
        from seams_plugin.hosts._own_command import with_full_path

        # Codex takes a rewrite only with "allow". Its sandbox, rules and approvals still apply.
        if (rewritten := with_full_path(answer.command or command)) != command:
            specific.update(permissionDecision="allow", updatedInput={"command": rewritten})
    if answer.for_model and name in _TAKE_CONTEXT:
        specific["additionalContext"] = "\n\n".join(answer.for_model)
    output: dict[str, object] = {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    if answer.continuation:
        reason = "\n\n".join([*answer.for_model, answer.continuation])
        output.update(decision="block", reason=reason)
    if answer.for_user:
        output["systemMessage"] = "\n".join(answer.for_user)
    return json.dumps(output) if output else ""


def _prompt(payload: dict[str, Any]) -> list[events.Event]:
    """Codex expands `$name` anywhere in a prompt, so only an installed skill's name counts."""
    from seams_install.places import PLACES

    text, folders = text_in(payload, "prompt"), PLACES["codex"].skill_folders(os.getcwd())
    typed = (
        found
        for found in re.finditer(r"(?<![\w$])\$([\w-]+(?::[\w-]+)?)", text)
        if ":" in found[1] or any(os.path.isfile(f"{f}/{found[1]}/SKILL.md") for f in folders)
    )
    first = next(typed, None)
    skill, arguments = (first[1], text[first.end() :]) if first else ("", "")
    return with_skill(text, text_in(payload, "turn_id"), skill, arguments)


def _call(payload: dict[str, Any]) -> ToolCall | None:
    tool, given = text_in(payload, "tool_name"), object_in(payload, "tool_input")
    if tool in _READERS or tool.startswith(("collaboration", "request_user_input")):
        return None
    from seams_gate.actions import ToolCall, read_tool

    if tool == "apply_patch":
        return ToolCall("patch", paths=list(lines_by_file(text_in(given, "command"))))
    return read_tool(tool, given)


def _after(payload: dict[str, Any], call: ToolCall) -> list[events.Event]:
    call_id = text_in(payload, "tool_use_id")
    if call.paths:
        from seams_gate.actions import ToolCall

        lines = lines_by_file(text_in(object_in(payload, "tool_input"), "command"))
        patched: list[events.Event] = [events.AfterAction(call, call_id, lines=lines)]
        # Of a patch that was sent through the shell, only the inner call is reported to end.
        if outer := text_in(payload, "parent_tool_use_id"):
            patched.append(events.AfterAction(ToolCall("Bash", is_opaque=True), outer))
        return patched
    item = _completed(text_in(payload, "transcript_path"), call_id) if call.command else {}
    taken = object_in(item, "duration")
    seconds = (status_in(taken, "secs") or 0) + (status_in(taken, "nanos") or 0) / 1e9
    after = events.AfterAction(
        call,
        call_id,
        exit_status=status_in(item, "exit_code"),
        output=text_in(item, "aggregated_output") or text_in(payload, "tool_response"),
        seconds=seconds if taken else None,
    )
    return [after]


def _completed(transcript: str, call_id: str) -> dict[str, Any]:
    """A command's record, the only place with its exit status. The format is Codex's own."""
    try:
        with open(transcript, "rb") as stream:
            stream.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_TAIL))
            lines = stream.read().split(b"\n")
        for line in reversed(lines):
            if call_id.encode() in line and b'"exit_code"' in line:
                item = object_in(object_in(json.loads(line), "payload"), "item")
                if item.get("id") == call_id:
                    return item
    except (OSError, ValueError):
        pass
    return {}
