"""Watches a command, or an unknown tool, that may change files: one snapshot before, one after."""

from __future__ import annotations

import os
import time

from seams_facts.contents import UNKNOWN_STATE, file_state
from seams_facts.repository import find_repository
from seams_facts.settings import is_code
from seams_facts.snapshots import Snapshot, absorb_earlier_changes, correct_assumptions
from seams_plugin.session.edits import placed
from seams_plugin.session.originals import keep_original
from seams_plugin.session.snapshots import look_at, note_background_changes, remember_last
from seams_plugin.session.state import Ledger, Watch, WatchedTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook

_MOST_TREES = 3
_MOST_FILES = 200
_HOOK_DELAY_SECONDS = 1


def before_command(hook: Hook, action: Action, call_id: str) -> None:
    shown = [placed(action, path) for path in action.edited_paths()[:_MOST_FILES]]
    places = [placed(action, os.path.join(place, "_")) for place in action.places()]
    trees = list(dict.fromkeys(tree for tree, _, in_git in (*places, *shown) if in_git))
    watched = {}
    for repository in filter(None, map(find_repository, trees[:_MOST_TREES])):
        if snapshot := look_at(hook, repository, hasty=not hook.last_snapshots.read()):
            note_background_changes(hook, repository, snapshot)
            for relative, state in list(snapshot.singles.items())[:_MOST_FILES]:
                keep_original(hook, repository.root, relative, state.now and "".join(state.now))
            watched[repository.root] = {"snapshot": snapshot.to_json(briefly=True)}
    unshown = any(write.path is None and not write.housekeeping for write in action.writes)
    if unshown and not watched:
        shown.append((hook.project, "a file that the command does not name", False))
    with hook.session.attachment(call_id) as stored:
        watch = Watch(stored)
        # The folder is kept because the next event may report the one that the command ended in.
        watch.cwd, watch.started, watch.trees = action.context.cwd, time.time(), watched
        watch.shown = [
            (tree, relative, file_state(f"{tree}/{relative}") if in_git else UNKNOWN_STATE)
            for tree, relative, in_git in shown
        ]


def after_command(hook: Hook, event: AfterAction) -> None:
    attachment = hook.session.attachment(event.call_id)
    watch = Watch(attachment.read())
    os.unlink(attachment.path)
    if not watch.started:
        return
    from seams_plugin.session.receipts import record_check, record_run_outside_git

    began = _start_after_prompt(hook, watch, event.seconds)
    _record_shown(hook, watch, event.task)
    for repository in filter(None, map(find_repository, watch.trees)):
        if repository.root not in watch.trees:
            continue  # the command removed that worktree
        before = Snapshot.from_json(WatchedTree(watch.trees[repository.root]).snapshot)
        after = look_at(hook, repository)
        if after is None:
            continue
        correct_assumptions(repository, before, after)
        if began:
            absorb_earlier_changes(repository, before, after, began)
        if (before.head, before.files) != (after.head, after.files):
            from seams_plugin.session.blaming import record_changes
            from seams_plugin.session.following import after_work_command

            action = hook.action(event.call, watch.cwd)
            record_changes(hook, action, watch, repository, before, after)
            after_work_command(hook, action, repository, before, after)
        _note_ignored(hook, watch, repository.root, before, after)
        remember_last(hook, repository, after)
        record_check(hook, event, watch, repository, before, after)
    if not watch.trees:
        record_run_outside_git(hook, event, watch.cwd)


def _note_ignored(hook: Hook, watch: Watch, root: str, before: Snapshot, after: Snapshot) -> None:
    """A snapshot leaves out what git ignores, so only the command's text shows who made it."""
    made = [
        f"{tree}/{relative}"
        for tree, relative, state in watch.shown
        if tree == root and state is None and relative not in after.files
    ]
    if made and before.head == after.head:
        from seams_plugin.session.own_work import note_found, note_left

        note_found(hook, [(path, None) for path in made])
        note_left(hook, [(path, file_state(path)) for path in made])


def _start_after_prompt(hook: Hook, watch: Watch, seconds: float | None) -> float | None:
    """When the command began, if it waited on the user, who may have saved files meanwhile."""
    if seconds is not None and Ledger(hook.stored).last_prompted > watch.started:
        return time.time() - seconds - _HOOK_DELAY_SECONDS
    return None


def _record_shown(hook: Hook, watch: Watch, task: str | None) -> None:
    """Record the files that the command names, outside git or when it runs in the background."""
    unseen = [
        (tree, name, before)
        for tree, name, before in watch.shown
        if task or tree not in watch.trees
    ]
    if not unseen and not task:
        return
    with hook.session as ledger:
        turn = hook.turn(ledger)
        if task:
            turn.launched(task)
        for tree, relative, before in unseen:
            turn.changed(tree, relative, before, UNKNOWN_STATE)
            if is_code(hook.settings, relative):
                turn.ran = ""
