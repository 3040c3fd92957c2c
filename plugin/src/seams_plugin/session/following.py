"""Follows the edits, commands and commits of the work in hand."""

from __future__ import annotations

from seams_facts.contents import file_state
from seams_gate.policy import BUILDER
from seams_plugin.session.outgrowing import is_measured, notice_commit, notice_growth
from seams_plugin.session.state import Ledger, keep_newest
from seams_plugin.session.work import FILES_KEPT, Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_gate.actions import Action
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook

_PLANS = ".scratch/"
_COMMITTING = ("commit", "merge", "cherry-pick", "revert", "am")


def is_followed(hook: Hook) -> bool:
    """Whether a change belongs to the work. A trivial one is over with its request."""
    routes = hook.declarations(hook.stored).routes(hook.origin.agent)
    return hook.origin.agent_type != BUILDER and not hook.settings.policy.is_limited(routes)


def before_work_edit(hook: Hook, action: Action) -> None:
    known = Work(Ledger(hook.stored).work).files
    paths = [path for path in action.edited_paths() if path not in known and action.locate(path)]
    if paths and is_followed(hook):
        with hook.session as ledger:
            expected = Work(Ledger(ledger).work).expected
            expected.update((path, file_state(path)) for path in paths)
            keep_newest(expected, FILES_KEPT)


def after_work_edit(hook: Hook, event: AfterAction) -> None:
    if not is_followed(hook):
        return
    action = hook.action(event.call)
    placed = {path: located for path in action.edited_paths() if (located := action.locate(path))}
    with hook.session as ledger:
        work = Work(Ledger(ledger).work)
        for path, (_, relative) in placed.items():
            before = work.expected.pop(path, None)
            if relative.startswith(_PLANS):
                work.planned(relative.split("/")[1])
                continue
            work.changed(path, before)
            if is_measured(hook, relative):
                work.lines += (event.lines or {}).get(action.targets.get(path, ""), 1)
    for tree, relative in placed.values():
        notice_growth(
            hook, tree, [relative], may_be_large=work.lines > hook.settings.policy.small_lines
        )


def after_work_command(
    hook: Hook, action: Action, repository: Repository, before: Snapshot, after: Snapshot
) -> None:
    from seams_facts.snapshots import file_changes
    from seams_gate.shell import git_subcommand

    root, shown, follows = repository.root, action.edited_paths(), is_followed(hook)
    verbs = {git_subcommand(invocation) for invocation in action.invocations}
    commits = before.head != after.head and not verbs.isdisjoint(_COMMITTING)
    # A new file that the command does not name is a log or a cache, more often than work.
    changes = [
        change
        for change in (file_changes(repository, before, after) if follows else ())
        if not change.relative.startswith(_PLANS)
        and (
            f"{root}/{change.relative}" in shown
            or (change.uncommitted and _is_tracked(after, change.relative))
        )
    ]
    if not changes and not (commits and hook.origin.agent_type != BUILDER):
        return
    with hook.session as ledger:
        work = Work(Ledger(ledger).work)
        for change in changes:
            work.changed(f"{root}/{change.relative}", change.before)
        if commits and (follows or work.files):
            work.committed, work.start = True, work.start or before.head or ""
    # What a merge brings in is other people's work.
    if commits and "commit" in verbs and any(path.startswith(root + "/") for path in work.files):
        notice_commit(hook, repository)
    elif changes:
        notice_growth(hook, root, [change.relative for change in changes], may_be_large=True)


def _is_tracked(snapshot: Snapshot, relative: str) -> bool:
    return snapshot.files[relative].in_head is not None
