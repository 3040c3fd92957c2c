"""Claude Code's side of a hook: the event that it sends and the answer that it reads."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONTEXT_LIMIT = 10_000  # past this, Claude Code hands the model a file path instead
_REQUIRED: dict[str, dict[str, type]] = {
    "UserPromptSubmit": {"prompt": str},
    "UserPromptExpansion": {"command_name": str},
    "SubagentStart": {"agent_id": str},
    "PreToolUse": {"tool_name": str, "tool_input": dict},
    "PostToolUse": {"tool_name": str, "tool_input": dict},
    "PostToolUseFailure": {"tool_name": str, "tool_input": dict},
}


class Event:
    """A field of the wrong type reads as empty."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.agent = self.text("agent_id") or None
        self.tool = self.text("tool_name")

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def mapping(self, key: str) -> dict[str, Any]:
        value = self.fields.get(key)
        return value if isinstance(value, dict) else {}


def read_event(raw: bytes) -> Event | None:
    """The event, or None for input that is not one."""
    try:
        fields = json.loads(raw)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    event = Event(fields)
    required = {"session_id": str, "cwd": str, **_REQUIRED.get(event.name, {})}
    is_whole = all(isinstance(fields.get(key), kind) for key, kind in required.items())
    return event if is_whole and "\0" not in event.text("cwd") else None


class Answer:
    """What a hook has to say, gathered as it goes and printed once."""

    def __init__(self, event_name: str) -> None:
        self._event_name = event_name
        self._for_model: list[str] = []
        self._for_user: list[str] = []
        self._decision: dict[str, str] = {}

    def tell_model(self, text: str | None) -> None:
        self._for_model += [text] if text else []

    def tell_user(self, text: str | None) -> None:
        self._for_user += [text] if text else []

    def decide(self, decision: str, reason: str) -> None:
        self._decision = {"permissionDecision": decision, "permissionDecisionReason": reason}

    def serialised(self) -> str:
        specific = dict(self._decision)
        if self._for_model:
            specific["additionalContext"] = "\n\n".join(self._for_model)[:_CONTEXT_LIMIT]
        output: dict[str, object] = {}
        if specific:
            output["hookSpecificOutput"] = {"hookEventName": self._event_name, **specific}
        if self._for_user:
            output["systemMessage"] = "\n".join(self._for_user)
        return json.dumps(output) if output else ""
