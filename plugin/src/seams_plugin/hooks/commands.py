"""Watches a command, or an MCP call, that may change files: one snapshot before, one after."""

from __future__ import annotations

import os
import time

from seams_facts.contents import file_state
from seams_facts.repository import find_repository
from seams_facts.snapshots import Snapshot, absorb_earlier_changes
from seams_gate.turn import UNKNOWN
from seams_plugin.hooks.edits import is_code, marks_on_disk, placed
from seams_plugin.hooks.snapshots import look_at, note_background_changes, remember_last

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_gate.tool_call import ToolCall
    from seams_plugin.hooks.hook import Hook

_MOST_TREES = 3
_MOST_FILES = 200
_HOOK_DELAY_SECONDS = 1


def before_command(hook: Hook, call: ToolCall) -> None:
    shown = [placed(call, path) for path in call.edited_paths()[:_MOST_FILES]]
    places = [placed(call, os.path.join(place, "_")) for place in call.places()]
    trees = list(dict.fromkeys(tree for tree, _, in_git in (*places, *shown) if in_git))
    watched = {}
    for repository in filter(None, map(find_repository, trees[:_MOST_TREES])):
        if snapshot := look_at(hook, repository):
            note_background_changes(hook, repository, snapshot)
            dirty = list(snapshot.files)[:_MOST_FILES]
            marks = {r: m for r in dirty if (m := marks_on_disk(repository.root, r))}
            watched[repository.root] = {"snapshot": snapshot.to_json(), "marks": marks}
    unshown = any(write.path is None and not write.housekeeping for write in call.writes)
    if unshown and not watched:
        shown.append((hook.project, "a file that the command does not name", False))
    with hook.session.attachment(hook.event.text("tool_use_id")) as noted:
        # PostToolUse reports the folder that the command ended in.
        noted.update(cwd=call.context.cwd, started=time.time(), trees=watched)
        noted["shown"] = [
            [tree, relative, file_state(f"{tree}/{relative}") if in_git else UNKNOWN]
            for tree, relative, in_git in shown
        ]


def after_command(hook: Hook) -> None:
    attachment = hook.session.attachment(hook.event.text("tool_use_id"))
    noted = attachment.read()
    os.unlink(attachment.path)
    if not noted:
        return
    response = hook.event.mapping("tool_response")
    task = response.get("backgroundTaskId") or response.get("taskId")
    began = _start_after_prompt(hook, noted)
    _record_shown(hook, noted, str(task) if task else None)
    for repository in filter(None, map(find_repository, noted["trees"])):
        if repository.root not in noted["trees"]:
            continue  # the command removed that worktree
        before = Snapshot.from_json(noted["trees"][repository.root]["snapshot"])
        after = look_at(hook, repository)
        if after is None:
            continue
        if began:
            absorb_earlier_changes(repository, before, after, began)
        if (before.head, before.files) != (after.head, after.files):
            from seams_plugin.hooks.blaming import record_changes

            record_changes(hook, noted, repository, before, after)
        remember_last(hook, repository, after)
        if hook.event.tool == "Bash" and not task:
            from seams_plugin.hooks.receipts import record_check

            record_check(hook, noted["cwd"], repository, before, after)


def _start_after_prompt(hook: Hook, noted: dict[str, Any]) -> float | None:
    """When the command began, if it waited on the user, who may have saved files meanwhile."""
    prompted, milliseconds = hook.stored.get("last_prompted"), hook.event.fields.get("duration_ms")
    if (
        isinstance(prompted, float)
        and prompted > noted["started"]
        and isinstance(milliseconds, int)
    ):
        return time.time() - milliseconds / 1000 - _HOOK_DELAY_SECONDS
    return None


def _record_shown(hook: Hook, noted: dict[str, Any], task: str | None) -> None:
    """Take the command at its word where no snapshot will tell: outside git, or later."""
    unseen = [entry for entry in noted["shown"] if task or entry[0] not in noted["trees"]]
    if not unseen and not task:
        return
    with hook.session as ledger:
        turn = hook.turn(ledger)
        if task:
            turn.launched(task)
        for tree, relative, before in unseen:
            turn.changed(tree, relative, before, UNKNOWN)
            if is_code(hook, relative):
                turn.verification(is_current=False)
