"""For the hosts whose events come through plugin/hosts/relay.js."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_plugin.session.events import Answer


def is_whole(payload: dict[str, Any]) -> bool:
    has_all = all(isinstance(payload.get(key), str) for key in ("type", "session", "cwd"))
    return has_all and "\0" not in payload["cwd"]


def write_answer(payload: dict[str, Any], answer: Answer) -> str:
    fields = {
        "forModel": "\n\n".join(answer.for_model),
        "forUser": "\n".join(answer.for_user),
        "command": answer.command,
        "continuation": answer.continuation,
    }
    if answer.decision in ("ask", "deny"):
        fields.update(decision=answer.decision, reason=answer.reason)
    return json.dumps({key: value for key, value in fields.items() if value})
