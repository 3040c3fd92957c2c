"""OpenCode: the events that plugin/hosts/opencode.js relays."""

from __future__ import annotations

import os

from seams_plugin.hosts import PLUGIN_ROOT, _relayed
from seams_plugin.hosts._fields import object_in, seconds_in, status_in, text_in
from seams_plugin.hosts._home import Home
from seams_plugin.hosts._patches import lines_by_file, lines_in_diff
from seams_plugin.hosts._prompts import with_skill
from seams_plugin.session import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from seams_gate.actions import ToolCall

NAME = "OpenCode"
HOME = Home("opencode")
LOAD_A_SKILL = "Load the one that fits with the skill tool"
TYPED_SKILL = "/{}"
CAN_ASK = False
CAN_CONTINUE = True  # but for `opencode run`, where the relay reports the turn as continued
SETTINGS: Sequence[str] = ("opencode.json", "opencode.jsonc", "config.json", "plugin")

_READERS = "read glob grep list lsp webfetch websearch question todowrite invalid".split()

write_answer = _relayed.write_answer


def reviewer_command() -> list[str] | None:
    return None


def read_origin(payload: dict[str, Any]) -> events.Origin | None:
    if not _relayed.is_whole(payload):
        return None
    subagent = object_in(payload, "subagent")
    return events.Origin(
        payload["type"],
        payload["session"],
        _working_folder(payload),
        launch_folder=payload["cwd"],
        agent=text_in(subagent, "id") or None,
        agent_type=text_in(subagent, "type") or None,
        spare_folder=os.path.join(HOME.config_folder(), "seams/data"),
    )


def read_events(payload: dict[str, Any]) -> Sequence[events.Event]:
    name = payload["type"]
    if name == "tool.execute.before":
        return _before(payload)
    if name == "tool.execute.after":
        return _after(payload)
    if payload.get("subagent"):
        ended = [events.AgentEnded(text_in(payload, "lastText"))] if name == "session.idle" else []
        return [events.AgentStarted()] if name == "session.opened" else ended
    if name == "session.opened":
        return [events.Started("resumed")]  # a session that is new has no ledger to keep
    if name == "session.compacted":
        return [events.Started("compacted")]
    if name == "chat.message":
        return _prompt(payload)
    if name != "session.idle":
        return []
    if payload.get("error") == "MessageAbortedError":
        return [events.Interrupted()]
    cannot_go_on = bool(payload.get("continued") or payload.get("error"))
    return [events.Unreported(), events.Stopping(cannot_go_on)]


def _working_folder(payload: dict[str, Any]) -> str:
    workdir = (
        text_in(object_in(payload, "args"), "workdir") if payload.get("tool") == "bash" else ""
    )
    return os.path.normpath(os.path.join(payload["cwd"], workdir.replace("\0", "")))


def _prompt(payload: dict[str, Any]) -> list[events.Event]:
    typed, turn = object_in(payload, "typed"), text_in(payload, "turn")
    skill, arguments = text_in(typed, "command"), text_in(typed, "arguments")
    text = f"/{skill} {arguments}" if skill else text_in(payload, "text")
    return with_skill(text, turn, skill, arguments)


def _before(payload: dict[str, Any]) -> list[events.Event]:
    if payload.get("tool") == "skill":
        # It counts from its call, since all of a message's calls are judged before any ends.
        skill = text_in(object_in(payload, "args"), "name")
        return [events.SkillLoaded(skill)] if _is_installed(skill, payload["cwd"]) else []
    call = _call(payload)
    return [events.BeforeAction(call, text_in(payload, "callID"))] if call else []


def _is_installed(skill: str, project: str) -> bool:
    from seams_install.places import PLACES

    folders = PLACES["opencode"].skill_folders(project)
    if skill.startswith("seams:"):
        folders = [os.path.join(PLUGIN_ROOT, "skills")]
    files = (f"{folder}/{skill.removeprefix('seams:')}/SKILL.md" for folder in folders)
    return any(map(os.path.isfile, files))


def _after(payload: dict[str, Any]) -> list[events.Event]:
    given, details = object_in(payload, "args"), object_in(payload, "metadata")
    if payload.get("tool") == "skill":
        # One from a folder that only the user's settings name is known once it has loaded.
        skill = text_in(given, "name")
        return [] if _is_installed(skill, payload["cwd"]) else [events.SkillLoaded(skill)]
    if (call := _call(payload)) is None:
        return []
    size = lines_in_diff(text_in(details, "diff"), text_in(given, "content"))
    after = events.AfterAction(
        call,
        text_in(payload, "callID"),
        exit_status=status_in(details, "exit") if call.name == "bash" else None,
        output=text_in(payload, "output"),
        seconds=seconds_in(payload),
        lines=lines_by_file(text_in(given, "patchText")) or dict.fromkeys(call.paths, size),
        agent=text_in(details, "sessionId") or None,
    )
    return [after]


def _call(payload: dict[str, Any]) -> ToolCall | None:
    tool, given = text_in(payload, "tool"), object_in(payload, "args")
    if tool in _READERS:
        return None
    from seams_gate.actions import ToolCall, read_tool

    if tool in ("write", "edit", "multiedit"):
        return ToolCall(tool, paths=[path] if (path := text_in(given, "filePath")) else [])
    if tool == "apply_patch":
        return ToolCall("patch", paths=list(lines_by_file(text_in(given, "patchText"))))
    if tool == "bash":
        return ToolCall(tool, command=text_in(given, "command") or None)
    if tool == "task":
        return ToolCall(tool, agent=text_in(given, "subagent_type"), brief=text_in(given, "prompt"))
    return read_tool(tool, given)
