"""Records the changes seen around one command as the turn's, or as unattributed."""

from __future__ import annotations

import os
import time

from seams_facts._internal import committed_content, counts_as_code, file_changes, lines_changed
from seams_gate._internal import attribute, is_watched, marks_of, only_trivial, surprise
from seams_plugin.hooks.edits import tell_findings
from seams_plugin.hooks.standing import SessionStanding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts import Repository
    from seams_facts._internal import FileChange, Snapshot
    from seams_plugin.hooks.hook import Hook

_MOST_EXAMINED = 40
_LONGEST_COMMAND_SECONDS = 600


def record_changes(
    hook: Hook, noted: dict[str, Any], repository: Repository, before: Snapshot, after: Snapshot
) -> None:
    tree, settings = repository.root, hook.settings_of(repository.root)
    earlier = hook.turn(hook.session.read())
    changes = [
        change
        for change in file_changes(repository, before, after)
        if counts_as_code(repository, settings, change.relative, after)
        and not earlier.accounts_for(tree, change.relative, change.after)
    ]
    if not changes:
        return
    call, standing = hook.tool_call(noted["cwd"]), SessionStanding(hook)
    edited = [relative for shown_in, relative, _ in noted["shown"] if shown_in == tree]
    shared = bool(earlier.background) or _another_session_is_running(hook, tree)
    theirs = _changed_by_other_sessions(hook, tree, noted["started"]) - set(edited)
    own, doubtful = attribute(
        call, [c for c in changes if c.relative not in theirs], edited, shared
    )
    known_marks = noted["trees"][tree]["marks"]
    marks = {
        change.relative: known_marks.get(change.relative) or _marks(repository, before, change)
        for change in [c for c in own if is_watched(c.relative)][:_MOST_EXAMINED]
    }
    is_housekeeping = not call.runs_opaque and all(write.housekeeping for write in call.writes)
    is_limited = standing.declared and only_trivial(standing.declared) and not is_housekeeping
    sizes = _sizes(repository, before, own[:_MOST_EXAMINED]) if is_limited else {}
    with hook.session as ledger:
        turn, declarations = hook.turn(ledger), hook.declarations(ledger)
        turn.noticed([*(c.relative for c in doubtful), *theirs & {c.relative for c in changes}])
        for change in own:
            name = change.relative
            turn.changed(tree, name, change.before, change.after, marks.get(name))
            if not turn.is_tracked(tree, name) or name in sizes:
                lines = sizes[name] if turn.is_tracked(tree, name) else None
                declarations.count_lines(f"{tree}/{name}", lines)
    hook.answer.tell_model(surprise(call, [change.relative for change in own], standing))
    if os.path.exists(f"{tree}/.claude/seams-findings.jsonl"):
        for change in own[:3]:
            tell_findings(hook, tree, change.relative)


def _marks(repository: Repository, before: Snapshot, change: FileChange) -> list[int] | None:
    if change.was_uncommitted:
        return None
    return marks_of(change.relative, committed_content(repository, before.head, change.relative))


def _sizes(repository: Repository, before: Snapshot, changes: list[FileChange]) -> dict[str, int]:
    """A file that was dirty already counts one line: its diff holds work that is not ours."""
    from_clean = [change for change in changes if not change.was_uncommitted]
    counts = lines_changed(repository, before.head, from_clean)
    return {change.relative: counts.get(change.relative, 1) for change in changes}


def _another_session_is_running(hook: Hook, tree: str) -> bool:
    calls = hook.session.others(_LONGEST_COMMAND_SECONDS, attachments=True)
    return any(tree in call.get("trees", ()) for call in calls)


def _changed_by_other_sessions(hook: Hook, tree: str, since: float) -> set[str]:
    ledgers = hook.session.others(time.time() - since)
    return {relative for ledger in ledgers for relative in hook.turn(ledger).trees.get(tree, ())}
