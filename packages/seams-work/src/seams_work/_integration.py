"""Brings a worktree's work home, and clears away what is left of it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence

from seams_evidence.receipts import current_evidence
from seams_evidence.verification import verify_checks
from seams_facts.checks import discover_checks
from seams_facts.git import GitError, git_text, resolve_commit, run_git
from seams_facts.settings import load_settings
from seams_gate.text import listed
from seams_ledger import SeamsError, WrongUseError
from seams_ledger.files import FileLock, LockBusyError
from seams_work._parallel import all_rows, failure_note, find_row, record, report, reported_built
from seams_work._progress import editing
from seams_work._rows import BRANCH_PREFIX, WORKTREES, Row, drop_row, folder_name
from seams_work._tickets import read_tickets
from seams_work._worktrees import (
    SLOW_GIT_SECONDS,
    Echo,
    Worktree,
    commits_ahead,
    current_branch,
    find_worktree,
    head_commit,
    lend,
    other_worktrees,
    remove_branch,
    remove_worktree,
    repository_at,
    uncommitted,
    worktree_path,
    worktrees_folder,
)


class TicketFailedError(SeamsError):
    """The work itself stands in the way: it conflicts, or the suite fails on it."""


def integrate(root: str, reference: str, echo: Echo) -> str:
    """Merge and test in the worktree, then fast-forward here. Returns the commit now at HEAD."""
    try:
        lock = FileLock(worktrees_folder(root) / ".integrating", timeout=0).__enter__()
    except LockBusyError:
        raise SeamsError("Another integration is under way here: wait for it to end.") from None
    try:
        row, tree = _resolve(root, reference)
        if row and row.state == "integrated":
            return head_commit(root)
        if row and tree and _was_built_by_hand(root, row, tree):
            row = report(tree.path, "built", "Committed, with no builder's report", "")
        if row:
            _require_ready(root, row)
        if tree is None or tree.missing:
            raise SeamsError(f"{reference} has no worktree: `seams worktree add` makes it again.")
        try:
            commit = _merge_test_and_advance(root, tree, echo)
        except TicketFailedError as error:
            if row:
                record(root, row, "failed", failure_note(error))
            raise SeamsError(
                f"{reference} is not integrated: {error} Its branch and worktree are kept: mend it "
                f"in {tree.path}, commit, and integrate again."
            ) from None
        if row:
            record(root, row, "integrated", f"at {commit[:12]}")
        return commit
    finally:
        lock.__exit__()


def _resolve(root: str, reference: str) -> tuple[Row | None, Worktree | None]:
    rows = all_rows(root)
    name = folder_name(reference.rpartition(f"{WORKTREES}/")[2].removeprefix(BRANCH_PREFIX))
    if name and (tree := find_worktree(root, name)):
        return next((row for row in rows if row.name == tree.name), None), tree
    if row := find_row(rows, reference):
        return row, find_worktree(root, row.name)
    raise WrongUseError(
        f"{os.path.join(root, WORKTREES)} has no worktree for {reference}: run this in the "
        "checkout that made it, with a name from `seams worktree list`."
    )


def _was_built_by_hand(root: str, row: Row, tree: Worktree) -> bool:
    """A person commits a ticket and makes no report. An earlier builder's commits do not count."""
    if row.state != "building" or tree.missing or os.path.exists(os.path.join(root, row.handover)):
        return False
    return commits_ahead(root, tree.head) > 0 and not uncommitted(tree.path)


def _require_ready(root: str, row: Row) -> None:
    if not reported_built(root, row):
        raise SeamsError(
            f"{row.id} is {row.state}, not built: once its work is finished and committed, run "
            f"`seams -C {row.worktree} worktree report built --summary TEXT`."
        )
    if row.base and row.base != current_branch(root):
        raise SeamsError(f"{row.id} left {row.base}, and goes back into it: switch to that branch.")


def _merge_test_and_advance(root: str, tree: Worktree, echo: Echo) -> str:
    if dirty := uncommitted(tree.path):
        raise SeamsError(f"{tree.path} has uncommitted changes ({listed(dirty)}): commit them.")
    start, branch = head_commit(root), current_branch(root)
    if not commits_ahead(root, tree.head):
        return start
    echo(f"Merging {branch or start[:12]} into {tree.branch or tree.name}")
    _merge(tree, start, branch or start[:12])
    tested = head_commit(tree.path)
    # With an editable install, a pass that was earned by hand may be about this checkout's code.
    is_editable = lend(root, tree.path, lambda _: None) is not None
    _require_passing(tree.path, echo, fresh=is_editable)
    if (head_commit(root), current_branch(root)) != (start, branch):
        raise SeamsError("This checkout's HEAD moved while the suite ran: integrate again.")
    try:
        forward = ("merge", "--ff-only", "--no-squash", "--no-autostash", "--quiet", tested)
        run_git(root, *forward, timeout=SLOW_GIT_SECONDS)
    except GitError as error:
        raise SeamsError(
            f"The suite passed, but this checkout could not be fast-forwarded ({error}). "
            "Commit or set aside what is in the way, and integrate again."
        ) from None
    return tested


def _require_passing(path: str, echo: Echo, *, fresh: bool) -> None:
    repository, settings = repository_at(path), load_settings(path).require_valid()
    if any(check.kind == "check" for check in discover_checks(path, settings)):
        results = verify_checks(
            repository, settings, everything=True, fresh=fresh, echo=echo
        ).results
        if failed := [f"{result.name} ({result.outcome})" for result in results if not result.ok]:
            raise TicketFailedError(f"the suite did not pass after the merge: {listed(failed)}.")
    elif not current_evidence(repository, settings).satisfied:
        raise SeamsError(
            "No check was found to test the merge with: pass "
            f"`seams -C {shlex.quote(path)} verify -- COMMAND`, and integrate again."
        )


def _merge(tree: Worktree, commit: str, label: str) -> None:
    message = f"Merge branch '{label}' into {tree.branch or tree.name}"
    try:
        # --ff overrides a user's merge.ff=only, which would refuse every second ticket.
        merge = ("merge", "--ff", "--no-edit", "--quiet", "--message", message, commit)
        run_git(tree.path, *merge, timeout=SLOW_GIT_SECONDS)
    except GitError:
        conflicts = git_text(tree.path, "diff", "--name-only", "-z", "--diff-filter=U")
        if resolve_commit(tree.path, "MERGE_HEAD"):
            run_git(tree.path, "merge", "--abort", timeout=SLOW_GIT_SECONDS)
        if not conflicts:
            raise
        files = listed(conflicts.rstrip("\0").split("\0"))
        raise TicketFailedError(f"merging {label} into it conflicts in {files}.") from None


def clean(
    root: str, references: Sequence[str], echo: Echo, *, discard_ignored: bool = False
) -> dict[str, str | None]:
    """Remove those named, or every integrated ticket's. Maps each name to why it was kept."""
    places = [_resolve(root, reference) for reference in references]
    if not references:
        rows = {row.name: row for row in all_rows(root)}
        places = [
            (rows.get(tree.name), tree)
            for tree in other_worktrees(root)
            if tree.path == worktree_path(root, tree.name)
            and tree.branch == BRANCH_PREFIX + tree.name
        ]
    outcomes: dict[str, str | None] = {}
    for row, tree in places:
        name = tree.name if tree else row.name if row else ""
        try:
            if row and row.state != "integrated" and not references:
                raise SeamsError(f"its ticket is {row.state}.")
            _clean_one(root, row, tree, echo, discard_ignored)
            outcomes[name] = None
        except SeamsError as error:
            outcomes[name] = str(error)
    return outcomes


def _clean_one(
    root: str, row: Row | None, tree: Worktree | None, echo: Echo, discard_ignored: bool
) -> None:
    if row and row.state == "building" and tree and not tree.missing:
        raise SeamsError(
            "a builder may be at work in it: once it has stopped, run "
            f"`seams -C {row.worktree} worktree report failed --summary TEXT`."
        )
    if tree:
        remove_worktree(root, tree, echo, discard_ignored)
    elif row:
        remove_branch(root, row.branch)
    # An integrated ticket stays in the run until it closes, which a hosted one does elsewhere.
    if row and (row.state != "integrated" or not read_tickets(root, row.feature)[0]):
        with editing(root, row.feature) as page:
            drop_row(page, row.feature, row.ticket)
