"""Pi: the events that plugin/hosts/pi.js relays."""

from __future__ import annotations

import os

from seams_gate.policy import REVIEWER
from seams_plugin.hosts import FRESH_REVIEW, PLUGIN_ROOT, _relayed
from seams_plugin.hosts._fields import object_in, seconds_in, status_in, text_in
from seams_plugin.hosts._home import Home
from seams_plugin.hosts._prompts import with_skill
from seams_plugin.hosts._skill_files import LOAD_BY_READING, loaded_by_command, loaded_by_reading
from seams_plugin.session import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from seams_gate.actions import ToolCall

NAME = "Pi"
HOME = Home("pi")
LOAD_A_SKILL = LOAD_BY_READING
TYPED_SKILL = "/skill:{}"
CAN_ASK = True
CAN_CONTINUE = True
SETTINGS: Sequence[str] = ("extensions", "git", "npm", "trust.json")

_READERS = ("read", "grep", "find", "ls")
# Its inner calls come as events of their own.
_SCRIPT_RUNNER = "codemode"


def reviewer_command() -> list[str] | None:
    provider, model = os.environ.get("PI_PROVIDER"), os.environ.get("PI_MODEL")
    return [
        *("pi", "--print", "--no-session", "--no-skills", "--no-context-files", "--no-mcp"),
        *("--tools", ",".join((*_READERS, "bash")), "--extension", f"{PLUGIN_ROOT}/hooks/pi.js"),
        *(("--provider", provider, "--model", model) if provider and model else ()),
    ]


def read_origin(payload: dict[str, Any]) -> events.Origin | None:
    if not _relayed.is_whole(payload):
        return None
    return events.Origin(
        payload["type"],
        payload["session"],
        payload["cwd"],
        launch_folder=payload["cwd"],
        agent_type=REVIEWER if os.environ.get(FRESH_REVIEW) else None,
        spare_folder=os.path.join(HOME.config_folder(), "seams/data"),
        can_ask=payload.get("hasUI") is True,
    )


def read_events(payload: dict[str, Any]) -> Sequence[events.Event]:
    name = payload["type"]
    if name == "tool_call":
        return _before(payload)
    if os.environ.get(FRESH_REVIEW):
        return []
    if name == "tool_result":
        return _after(payload)
    if name == "input":
        return _prompt(payload)
    if name == "session_start":
        # `pi -c` also reports "startup", and a session that is new has no ledger to keep.
        return [events.Started("new" if payload.get("reason") == "new" else "resumed")]
    if name == "session_compact":
        return [events.Started("compacted")]
    if name == "agent_before_settle":
        has_ended_well = payload.get("outcome") == "completed"
        return [events.Stopping(payload.get("continued") is True or not has_ended_well)]
    if name == "agent_settled" and payload.get("aborted"):
        return [events.Interrupted()]
    return [events.Ended()] if name == "session_shutdown" else []


def write_answer(payload: dict[str, Any], answer: events.Answer) -> str:
    # A skill's name may not hold a colon here.
    return _relayed.write_answer(payload, answer).replace("/skill:seams:", "/skill:seams-")


def _prompt(payload: dict[str, Any]) -> list[events.Event]:
    text, turn = text_in(payload, "text"), text_in(payload, "turn")
    if payload.get("source") == "extension":
        return [events.Prompted(text, turn, is_notice=True)]
    typed, _, arguments = text.partition(" ")
    name = typed.removeprefix("/skill:").strip() if typed.startswith("/skill:") else ""
    skill = "seams:" + name.removeprefix("seams-") if name.startswith("seams-") else name
    return with_skill(text, turn, skill, arguments)


def _before(payload: dict[str, Any]) -> list[events.Event]:
    """A skill counts from its call, since Pi judges all of a message's calls before any runs."""
    tool, cwd = text_in(payload, "toolName"), payload["cwd"]
    if tool == "read":
        return [*loaded_by_reading("pi", _path(object_in(payload, "input")), cwd)]
    if (call := _call(payload)) is None:
        return []
    loaded = loaded_by_command("pi", call.command or "", cwd)
    return [*loaded, events.BeforeAction(call, text_in(payload, "toolCallId"))]


def _after(payload: dict[str, Any]) -> list[events.Event]:
    if (call := _call(payload)) is None:
        return []
    from seams_plugin.hosts._patches import lines_in_diff

    result, patch = object_in(payload, "structuredContent"), object_in(payload, "details")
    written = text_in(object_in(payload, "input"), "content")
    after = events.AfterAction(
        call,
        text_in(payload, "toolCallId"),
        succeeded=not payload.get("isError"),
        exit_status=status_in(result, "exit_code") if call.name == "bash" else None,
        output=text_in(result, "output"),
        seconds=seconds_in(payload),
        lines=dict.fromkeys(call.paths, lines_in_diff(text_in(patch, "patch"), written)),
    )
    return [after]


def _call(payload: dict[str, Any]) -> ToolCall | None:
    tool, given = text_in(payload, "toolName"), object_in(payload, "input")
    if tool in (*_READERS, _SCRIPT_RUNNER):
        return None
    from seams_gate.actions import ToolCall, read_tool

    if tool in ("write", "edit"):
        return ToolCall(tool, paths=[path] if (path := _path(given)) else [])
    if tool in ("bash", "powershell"):
        command = text_in(given, "command") or None
        return ToolCall(tool, command=command, is_powershell=tool == "powershell")
    return read_tool(tool, given)


def _path(given: dict[str, Any]) -> str:
    """The model's path, as Pi will take it."""
    path = text_in(given, "path")
    if path.startswith("file://"):
        from urllib.parse import unquote, urlsplit

        return unquote(urlsplit(path).path)
    return os.path.expanduser(path) if path.partition("/")[0] == "~" else path
