"""Claude Code: the JSON that its hooks are sent, and the JSON that it reads back."""

from __future__ import annotations

import json
import os
import re

from seams_plugin.hosts._fields import text_in
from seams_plugin.hosts._home import Home
from seams_plugin.session import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Literal


NAME = "Claude Code"
HOME = Home("claude")
LOAD_A_SKILL = "Invoke the one that fits with the Skill tool"
TYPED_SKILL = "/{}"
CAN_ASK = True
CAN_CONTINUE = True
SETTINGS: Sequence[str] = ()

_CONTEXT_LIMIT = 10_000  # past this, Claude Code hands the model a file path instead
_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
_REQUIRED: dict[str, dict[str, type]] = {
    "UserPromptSubmit": {"prompt": str},
    "UserPromptExpansion": {"command_name": str},
    "SubagentStart": {"agent_id": str},
    **{name: {"tool_name": str, "tool_input": dict} for name in _TOOL_EVENTS},
}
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
_NOTICE_TAGS = """task-notification system-reminder agent-message teammate-message
local-command-stdout local-command-caveat""".split()
_EDITOR_BLOCKS = r"(?s)\A(?:\s*<(ide_\w+)(?: [^<>]*)?>.*?</\1>\s*)+"


def reviewer_command() -> list[str] | None:
    return None


def read_origin(payload: dict[str, Any]) -> events.Origin | None:
    name = text_in(payload, "hook_event_name")
    required = {"session_id": str, "cwd": str, **_REQUIRED.get(name, {})}
    is_whole = all(isinstance(payload.get(key), kind) for key, kind in required.items())
    if not is_whole or "\0" in payload["cwd"]:
        return None
    return events.Origin(
        name,
        payload["session_id"],
        payload["cwd"],
        launch_folder=os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"],
        agent=text_in(payload, "agent_id") or None,
        agent_type=text_in(payload, "agent_type") or None,
        scratchpad=text_in(payload, "scratchpad_dir"),
        is_planning=payload.get("permission_mode") == "plan",
        spare_folder=os.environ.get("CLAUDE_PLUGIN_DATA", ""),
    )


def read_events(payload: dict[str, Any]) -> Sequence[events.Event]:
    name, turn_id = text_in(payload, "hook_event_name"), text_in(payload, "prompt_id")
    if name in _TOOL_EVENTS:
        return _tool_events(name, payload)
    if name == "SessionStart":
        return [events.Started(_STARTS.get(text_in(payload, "source"), "compacted"))]
    if name == "UserPromptSubmit":
        return [read_prompt(payload["prompt"], turn_id)]
    if name == "UserPromptExpansion":
        # An MCP prompt is no skill, whatever it is called.
        prefix = "mcp prompt:" if payload.get("expansion_type") == "mcp_prompt" else ""
        skill = prefix + payload["command_name"]
        return [events.SkillTyped(skill, text_in(payload, "command_args"), turn_id)]
    if name == "SubagentStop":
        return [events.AgentEnded(text_in(payload, "last_assistant_message"))]
    if name == "Stop":
        return [events.Stopping(payload.get("stop_hook_active") is True, _running(payload))]
    return [_PLAIN_EVENTS[name]()] if name in _PLAIN_EVENTS else []


def write_answer(payload: dict[str, Any], answer: events.Answer) -> str:
    specific: dict[str, object] = {}
    if answer.decision != "pass":
        specific.update(permissionDecision=answer.decision, permissionDecisionReason=answer.reason)
    if answer.command and answer.decision != "deny":
        specific["updatedInput"] = {**payload["tool_input"], "command": answer.command}
    # At Stop, added context is what continues the turn.
    if context := "\n\n".join(filter(None, [*answer.for_model, answer.continuation])):
        specific["additionalContext"] = context[:_CONTEXT_LIMIT]
    output: dict[str, object] = {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    if answer.for_user:
        output["systemMessage"] = "\n".join(answer.for_user)
    return json.dumps(output) if output else ""


def read_prompt(text: str, turn_id: str) -> events.Prompted:
    typed = re.sub(_EDITOR_BLOCKS, "", text)
    is_notice, text = _is_notice(typed.strip()) or (typed != text and not typed), typed
    skills = []
    for word in text.split(None, 5)[:5] if text.startswith("/") else ():
        if not word.startswith("/") or len(word) == 1:
            break
        skills.append(word[1:])
    return events.Prompted(
        text,
        turn_id,
        skills=skills,
        arguments=text[len(skills[0]) + 1 :] if skills else "",
        is_notice=is_notice,
        ended_tasks=re.findall("<task-id>([^<]*)<", text) if "<status>" in text else (),
    )


def _is_notice(text: str) -> bool:
    """Whether Claude Code wrote a prompt. A reminder in front of typed text does not make it so."""
    while text.startswith("<system-reminder>") and "</system-reminder>" in text:
        text = text.partition("</system-reminder>")[2].lstrip()
        if not text:
            return True
    return text.startswith(tuple(f"<{tag}{end}" for tag in _NOTICE_TAGS for end in "> "))


def _tool_events(name: str, payload: dict[str, Any]) -> list[events.Event]:
    tool, given, response = (
        payload["tool_name"],
        payload["tool_input"],
        payload.get("tool_response"),
    )
    response = response if isinstance(response, dict) else {}
    succeeded = name == "PostToolUse"
    if tool == "Read":
        return [events.BeforeRead(text_in(given, "file_path"))] if name == "PreToolUse" else []
    if tool == "Skill":
        skill = text_in(given, "skill").strip().removeprefix("/")
        has_loaded = skill and succeeded and response.get("success") is not False
        return [events.SkillLoaded(skill)] if has_loaded else []
    from seams_gate.actions import ToolCall, read_tool

    call, call_id = read_tool(tool, given), text_in(payload, "tool_use_id")
    if tool == "ExitWorktree":
        call = ToolCall(tool, removes=payload["cwd"] if given.get("action") == "remove" else "")
    if any(path.endswith(".md") for path in call.paths):
        call.notes = _note_folders(os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"])
    if name == "PreToolUse":
        return [events.BeforeAction(call, call_id)]
    milliseconds = payload.get("duration_ms")
    after = events.AfterAction(
        call,
        call_id,
        succeeded=succeeded,
        exit_status=_exit_status(payload, response, succeeded) if tool == "Bash" else None,
        output=text_in(payload, "error") or text_in(response, "stdout"),
        seconds=milliseconds / 1000 if isinstance(milliseconds, (int, float)) else None,
        lines={path: _lines_edited(given, response) for path in call.paths},
        task=str(response.get("backgroundTaskId") or response.get("taskId") or "") or None,
        agent=text_in(response, "agentId") or None,
    )
    return [after]


def _note_folders(launch_folder: str) -> list[str]:
    """Where the settings have moved the plan and memory files."""
    from seams_install.claude_setup import ClaudeSetup

    setup = ClaudeSetup(launch_folder)
    named = (setup.setting(key)[0] for key in ("plansDirectory", "autoMemoryDirectory"))
    return [os.path.join(launch_folder, os.path.expanduser(n)) for n in named if isinstance(n, str)]


def _exit_status(payload: dict[str, Any], response: dict[str, Any], succeeded: bool) -> int | None:
    if payload.get("is_interrupt") or payload["tool_input"].get("run_in_background"):
        return None
    if not succeeded:
        reported = re.match(r"Exit code (\d+)", text_in(payload, "error"))
        return int(reported.group(1)) if reported else None
    # Claude Code reports some non-zero exits, such as grep's, as a success with an interpretation.
    return None if response.get("interrupted") or response.get("returnCodeInterpretation") else 0


def _lines_edited(given: dict[str, Any], response: dict[str, Any]) -> int:
    """The larger of the lines added and removed, by the tool's own patch where it gives one."""
    hunks = response.get("structuredPatch")
    if isinstance(hunks, list) and hunks:
        signs = [line[:1] for hunk in hunks for line in hunk["lines"]]
        return max(signs.count("+"), signs.count("-"))
    texts = (given.get(key) for key in ("content", "new_string", "old_string", "new_source"))
    return max((len(text.splitlines()) for text in texts if isinstance(text, str)), default=1)


def _running(payload: dict[str, Any]) -> list[events.Task]:
    listed = payload.get("background_tasks")
    return [
        events.Task(
            text_in(task, "id"),
            command=text_in(task, "command"),
            agent=text_in(task, "agent_type")
            if task.get("type") in ("subagent", "workflow")
            else None,
            only_reads=task.get("agent_type") in ("Explore", "Plan"),
        )
        for task in (listed if isinstance(listed, list) else ())
        if isinstance(task, dict) and task.get("status") in ("running", "pending")
    ]
