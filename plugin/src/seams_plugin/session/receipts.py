"""A check that the agent runs directly in its shell earns a receipt too."""

from __future__ import annotations

import contextlib

from seams_evidence.direct import record_direct_check, runs_outside_git
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot
    from seams_gate.actions import Action
    from seams_plugin.session.events import AfterAction
    from seams_plugin.session.hook import Hook
    from seams_plugin.session.state import Watch


def record_check(
    hook: Hook,
    event: AfterAction,
    watch: Watch,
    repository: Repository,
    before: Snapshot,
    after: Snapshot,
) -> None:
    command, cwd, settings = event.call.command, watch.cwd, hook.settings_of(repository.root)
    if command is None or event.task:
        return
    if (before.head, before.branch) != (after.head, after.branch):
        _note_history(hook.action(event.call, cwd), repository, settings, before, after)
    trouble = record_direct_check(
        repository,
        settings,
        command,
        cwd,
        before,
        after,
        exit_status=event.exit_status,
        duration=event.seconds or 0.0,
        output=event.output,
        succeeded=event.succeeded,
        changed=hook.turn(hook.session.read()).trees.get(repository.root, ()),
        began=watch.started,
    )
    hook.answer.tell_model(trouble and f"Seams: {trouble}")


def _note_history(
    action: Action, repository: Repository, settings: Settings, before: Snapshot, after: Snapshot
) -> None:
    """The agent's commits are never the base, and a branch that it makes inherits what is owed."""
    from seams_evidence.verdict import Debts, Sources, note_commits
    from seams_gate.shell import brings_content
    from seams_plugin.session.blame import merges_a_branch

    arriving = [each for each in action.invocations if brings_content(each)]
    with contextlib.suppress(OSError, SeamsError):  # Storing a receipt says so.
        if after.head and after.head != before.head and all(map(merges_a_branch, arriving)):
            note_commits(repository, before.head, after.head)
        if before.branch != after.branch and not arriving:
            Debts(repository, settings, after, Sources(repository.root)).inherit(before.branch)


def record_run_outside_git(hook: Hook, event: AfterAction, cwd: str) -> None:
    """With no fingerprint, the turn itself remembers what has run since its last change."""
    seen = hook.turn(hook.session.read())
    if event.call.command is None or event.task or not (seen.trees or seen.failing):
        return
    status, output = event.exit_status, event.output
    if runs := runs_outside_git(
        event.call.command, cwd, hook.project, exit_status=status, output=output
    ):
        with hook.session as ledger:
            turn = hook.turn(ledger)
            for is_tests, passed in runs:
                turn.failing = not passed if is_tests else turn.failing
                turn.ran = "" if not passed else "tests" if is_tests else turn.ran or "code"
