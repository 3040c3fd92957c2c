"""A turn's end: gathers what the done-check goes by."""

from __future__ import annotations

import os

from seams_facts.repository import find_repository
from seams_plugin.session.done_check import ChangedTree, finish_turn, waits_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_evidence.receipts import Evidence
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_plugin.session.events import Stopping
    from seams_plugin.session.hook import Hook
    from seams_plugin.session.turn import ChangedFile


def stopping(hook: Hook, event: Stopping) -> None:
    with hook.session as ledger:
        turn = hook.turn(ledger)
        if waits_for(turn, event.running):
            return
        is_quiet = hook.declarations(ledger).mentor
    trees = [] if is_quiet else _examine(hook, turn.changes())
    with hook.session as ledger:
        may_ask = hook.host.CAN_CONTINUE and not event.continued
        question, notice = finish_turn(hook.turn(ledger), trees, may_ask)
    hook.answer.continuation = question
    hook.answer.tell_user(None if is_quiet else notice)
    hook.session.discard_attachments()


def _examine(hook: Hook, changed: dict[str, dict[str, ChangedFile]]) -> list[ChangedTree]:
    beside_background = hook.last_snapshots.read()
    for removed in [root for root in changed if not os.path.isdir(root)]:
        changed.setdefault(hook.project, {}).update(_merged_from(changed[removed], hook.project))
    trees = []
    for root in filter(os.path.isdir, {**beside_background, **changed}):
        from seams_plugin.session.edits import is_code
        from seams_plugin.session.snapshots import look_at, note_background_changes

        files, repository = changed.get(root, {}), find_repository(root)
        snapshot = look_at(hook, repository) if repository and repository.root == root else None
        if repository and snapshot:
            note_background_changes(hook, repository, snapshot)
            trees.append(_with_evidence(hook, repository, snapshot, files))
        else:
            trees.append(ChangedTree([f for f in files if is_code(hook, f)], in_git=False))
    return trees


def _merged_from(files: dict[str, ChangedFile], project: str) -> dict[str, ChangedFile]:
    """Of a removed worktree's changes, those that the project now holds."""
    from seams_facts.contents import file_state

    return {
        name: file for name, file in files.items() if file_state(f"{project}/{name}") == file.after
    }


def _evidence_for(
    hook: Hook, repository: Repository, snapshot: Snapshot, changed: list[str]
) -> Evidence:
    """A submodule's own receipts or, when it has none, those of the repository around it."""
    from seams_evidence.receipts import current_evidence
    from seams_plugin.session.snapshots import look_at

    own = current_evidence(repository, hook.settings_of(repository.root), snapshot, changed)
    outer = find_repository(os.path.dirname(repository.root))
    if own.passing or own.failing or outer is None or outer.common_dir == repository.common_dir:
        return own
    around = look_at(hook, outer) if repository.git_dir.startswith(outer.common_dir) else None
    return current_evidence(outer, hook.settings_of(outer.root), around) if around else own


def _with_evidence(
    hook: Hook, repository: Repository, snapshot: Snapshot, files: dict[str, ChangedFile]
) -> ChangedTree:
    from seams_evidence.receipts import evidence_gaps
    from seams_facts.snapshots import counts_as_code, still_changed
    from seams_plugin.session.edits import marks_on_disk
    from seams_plugin.session.weakening import weakenings

    settings = hook.settings_of(repository.root)
    before = {
        relative: file.before
        for relative, file in files.items()
        if counts_as_code(repository, settings, relative, snapshot)
    }
    code = still_changed(repository, snapshot, before)
    if not code:
        return ChangedTree([], in_git=True)
    here = find_repository(hook.origin.cwd)
    evidence = _evidence_for(hook, repository, snapshot, code)
    marks = {
        relative: (earlier, now)
        for relative in code
        if (earlier := files[relative].marks) and (now := marks_on_disk(repository.root, relative))
    }
    return ChangedTree(
        code,
        in_git=True,
        gaps=list(dict.fromkeys(map(str, evidence_gaps(evidence)))),
        running=bool(evidence.running),
        weakened=weakenings(marks),
        elsewhere=None if here and here.root == repository.root else repository.root,
    )
