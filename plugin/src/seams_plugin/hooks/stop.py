"""Stop: the done-check."""

from __future__ import annotations

import os

from seams_facts import find_repository
from seams_gate._internal import ChangedTree, finish_turn, waits_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts import Repository
    from seams_facts._internal import Snapshot
    from seams_plugin.hooks.hook import Hook


def handle(hook: Hook) -> None:
    listed = hook.event.fields.get("background_tasks")
    tasks = [task for task in listed if isinstance(task, dict)] if isinstance(listed, list) else []
    with hook.session as ledger:
        turn = hook.turn(ledger)
        if waits_for(turn, tasks):
            return
        is_quiet = hook.declarations(ledger).mentoring
    trees = [] if is_quiet else _examine(hook, turn.trees)
    with hook.session as ledger:
        continued = hook.event.fields.get("stop_hook_active") is True
        question, notice = finish_turn(hook.turn(ledger), trees, continued)
    hook.answer.tell_model(question)
    hook.answer.tell_user(None if is_quiet else notice)
    hook.session.discard_attachments()


def _examine(hook: Hook, changed: dict[str, dict[str, list[Any]]]) -> list[ChangedTree]:
    beside_background = hook.session.attachment("last-snapshots").read()
    trees = []
    for root in filter(os.path.isdir, {**beside_background, **changed}):
        from seams_plugin.hooks.edits import is_code
        from seams_plugin.hooks.snapshots import look_at, note_background_changes

        files, repository = changed.get(root, {}), find_repository(root)
        snapshot = look_at(hook, repository) if repository and repository.root == root else None
        if repository and snapshot:
            note_background_changes(hook, repository, snapshot)
            trees.append(_with_evidence(hook, repository, snapshot, files))
        else:
            trees.append(ChangedTree([f for f in files if is_code(hook, f)], in_git=False))
    return trees


def _with_evidence(
    hook: Hook, repository: Repository, snapshot: Snapshot, files: dict[str, list[Any]]
) -> ChangedTree:
    from seams_facts._internal import counts_as_code, current_evidence, still_changed
    from seams_gate._internal import weakenings
    from seams_plugin.hooks.edits import marks_on_disk

    settings = hook.settings_of(repository.root)
    before = {
        relative: entry[0]
        for relative, entry in files.items()
        if counts_as_code(repository, settings, relative, snapshot)
    }
    code = still_changed(repository, snapshot, before)
    if not code:
        return ChangedTree([], in_git=True)
    here = find_repository(hook.event.text("cwd"))
    evidence = current_evidence(repository, settings, snapshot)
    marks = {
        relative: (files[relative][2], now)
        for relative in code
        if files[relative][2] and (now := marks_on_disk(repository.root, relative))
    }
    return ChangedTree(
        code,
        in_git=True,
        passing=[receipt.check for receipt in (*evidence.passing, *evidence.already_failing)],
        failing=[receipt.check for receipt in evidence.failing],
        earlier=evidence.latest.check if evidence.stale and evidence.latest else None,
        running=bool(evidence.running),
        weakened=weakenings(marks),
        elsewhere=None if here and here.root == repository.root else repository.root,
    )
