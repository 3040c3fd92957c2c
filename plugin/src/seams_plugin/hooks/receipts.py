"""A check that Claude runs directly in Bash earns a receipt too."""

from __future__ import annotations

import re

from seams_evidence.direct import record_direct_check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_plugin.hooks.event import Event
    from seams_plugin.hooks.hook import Hook


def record_check(
    hook: Hook, cwd: str, repository: Repository, before: Snapshot, after: Snapshot
) -> None:
    event = hook.event
    status, command = _exit_status(event), event.mapping("tool_input").get("command")
    if status is None or not isinstance(command, str):
        return
    milliseconds = event.fields.get("duration_ms")
    trouble = record_direct_check(
        repository,
        hook.settings_of(repository.root),
        command,
        cwd,
        before,
        after,
        exit_status=status,
        duration=milliseconds / 1000 if isinstance(milliseconds, (int, float)) else 0.0,
        output=event.text("error") or str(event.mapping("tool_response").get("stdout", "")),
    )
    hook.answer.tell_model(trouble and f"Seams: {trouble}")


def _exit_status(event: Event) -> int | None:
    """The command's own exit status, or None when it did not run to its end."""
    response = event.mapping("tool_response")
    if event.fields.get("is_interrupt") or event.mapping("tool_input").get("run_in_background"):
        return None
    if event.name == "PostToolUseFailure":
        reported = re.match(r"Exit code (\d+)", event.text("error"))
        return int(reported.group(1)) if reported else None
    # Claude Code reports some non-zero exits, such as grep's, as a success with an interpretation.
    return None if response.get("interrupted") or response.get("returnCodeInterpretation") else 0
