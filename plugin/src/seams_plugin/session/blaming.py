"""Records the changes seen around one command as the turn's, or as unattributed."""

from __future__ import annotations

import time

from seams_facts.snapshots import (
    counts_as_code,
    file_changes,
    is_litter,
    lines_changed,
)
from seams_gate.shell import brings_content
from seams_plugin.session.blame import abandoned, attribute, merges_a_branch, moved, surprise
from seams_plugin.session.edits import tell_findings
from seams_plugin.session.own_work import note_changes
from seams_plugin.session.standing import SessionStanding
from seams_plugin.session.state import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import FileChange, Snapshot
    from seams_gate.actions import Action
    from seams_plugin.session.hook import Hook

_MOST_EXAMINED = 40
_LONGEST_COMMAND_SECONDS = 600


def record_changes(
    hook: Hook,
    action: Action,
    watch: Watch,
    repository: Repository,
    before: Snapshot,
    after: Snapshot,
) -> None:
    tree, settings = repository.root, hook.settings_of(repository.root)
    earlier = hook.turn(hook.stored)
    every_change = file_changes(repository, before, after)
    edited = [relative for shown_in, relative, _ in watch.shown if shown_in == tree]
    theirs = _changed_by_other_sessions(hook, tree, watch.started) - set(edited)
    content_arrives = any(map(brings_content, action.invocations))
    if not content_arrives:
        note_changes(hook, tree, [c for c in every_change if c.relative not in theirs])
    unseen = [
        change
        for change in every_change
        if not is_litter(change.relative)
        and f"{tree}/{change.relative}" not in watch.trees  # a submodule, watched itself
        and not earlier.accounts_for(tree, change.relative, change.after)
    ]
    code = {c.relative for c in unseen if counts_as_code(repository, settings, c.relative, after)}
    changes = [c for c in unseen if c.relative in code]
    prose = [c for c in unseen if c.relative not in code and _is_prose(settings, c)]
    if prose and not content_arrives:
        with hook.session as ledger:
            for change in prose:
                hook.turn(ledger).changed(tree, change.relative, change.before, change.after)
    if not changes:
        return
    standing = SessionStanding(hook)
    shared = _another_session_is_running(hook, tree)
    own, doubtful = attribute(
        action, [c for c in changes if c.relative not in theirs], edited, shared
    )
    only_moved = moved(own)
    rewritten = [change for change in own if change.relative not in only_moved]
    is_merged = any(map(merges_a_branch, action.invocations))
    is_housekeeping = not action.runs_opaque and all(write.housekeeping for write in action.writes)
    is_limited = (
        standing.declared
        and settings.policy.is_limited(standing.declared)
        and not (is_housekeeping or is_merged)
    )
    sizes = _sizes(repository, before, rewritten[:_MOST_EXAMINED]) if is_limited else {}
    with hook.session as ledger:
        turn, declarations = hook.turn(ledger), hook.declarations(ledger)
        turn.noticed(c.relative for c in changes if c.relative in theirs)
        turn.noticed(change.relative for change in doubtful)
        for change in abandoned(action, changes):
            if change.was_conflicted or turn.began_as(tree, change.relative, change.after):
                turn.forget(tree, change.relative)
        for change in own:
            name = change.relative
            turn.changed(tree, name, change.before, change.after, is_merged)
            if not turn.is_tracked(tree, name):
                declarations.count_lines(f"{tree}/{name}", None)
            elif name in sizes:
                declarations.count_lines(f"{tree}/{name}", sizes[name])
    scripted = [] if is_merged else [change.relative for change in own]
    hook.answer.tell_model(surprise(action, tree, scripted, standing))
    for change in own[:3]:
        tell_findings(hook, tree, change.relative)


def _is_prose(settings: Settings, change: FileChange) -> bool:
    """Code may read it, which the end of the turn finds out."""
    return settings.is_documentation(change.relative) and not change.relative.startswith(".")


def _sizes(repository: Repository, before: Snapshot, changes: list[FileChange]) -> dict[str, int]:
    """The lines changed. A file that was already uncommitted counts one: its diff is older."""
    from_clean = [change for change in changes if not change.was_uncommitted]
    counts = lines_changed(repository, before.head, from_clean)
    return {change.relative: counts.get(change.relative, 1) for change in changes}


def _another_session_is_running(hook: Hook, tree: str) -> bool:
    calls = hook.session.others(_LONGEST_COMMAND_SECONDS, attachments=True)
    return any(tree in Watch(call).trees for call in calls)


def _changed_by_other_sessions(hook: Hook, tree: str, since: float) -> set[str]:
    ledgers = hook.session.others(time.time() - since)
    return {relative for ledger in ledgers for relative in hook.turn(ledger).trees.get(tree, ())}
