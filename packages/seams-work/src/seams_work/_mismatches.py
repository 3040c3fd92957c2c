"""Where a progress file disagrees with git and with the tickets."""

from __future__ import annotations

from seams_facts.git import git_text, resolve_commit
from seams_facts.repository import find_repository
from seams_gate.text import as_data, listed
from seams_ledger import SeamsError
from seams_work._board import Board, split_reference
from seams_work._features import PLANS, Feature
from seams_work._progress import read_candidate
from seams_work._worktrees import commits_ahead, current_branch, find_worktree


def mismatches(board: Board, feature: Feature) -> list[str]:
    found = _ticket_mismatches(board, feature)
    if find_repository(board.root):
        found += _candidate_mismatches(board.root, feature)
        found += _run_mismatches(board, feature)
    return found


def _ticket_mismatches(board: Board, feature: Feature) -> list[str]:
    tickets = board.tickets_of(feature.name)
    still_open = [ticket.number for ticket in tickets if not ticket.closed]
    if feature.done and still_open:
        return [f"It says done, but these tickets are open: {listed(still_open)}."]
    if not tickets or not feature.ticket or feature.done:
        return []
    try:
        ticket = board.find(f"{feature.name}/{split_reference(feature.ticket)[1]}")
    except SeamsError:
        return [f"It names ticket {as_data(feature.ticket, 60)}, which is not among its tickets."]
    return [f"It names ticket {ticket.number}, which is closed."] if ticket.closed else []


def _candidate_mismatches(root: str, feature: Feature) -> list[str]:
    candidate = read_candidate(feature.page)
    if candidate is None:
        return []
    written, branch = candidate
    name = f"Its candidate {written[:12]}"
    commit = resolve_commit(root, written)
    if commit is None:
        return [f"{name} is not in this repository."]
    found = []
    if branch and branch != (present := current_branch(root)):
        where = as_data(present) or "a detached HEAD"
        found.append(f"{name} was made on {as_data(branch)}, and this checkout is on {where}.")
    if commits_ahead(root, commit):
        found.append(f"{name} is not in HEAD's history.")
    elif git_text(root, "diff", "--name-only", commit, "HEAD", "--", f":(exclude){PLANS}"):
        found.append(f"{name} is behind HEAD, where files have changed since.")
    return found


def _run_mismatches(board: Board, feature: Feature) -> list[str]:
    found = []
    for row in board.rows:
        if row.feature == feature.name and row.state in ("building", "built", "failed"):
            tree = find_worktree(board.root, row.name)
            if tree is None or tree.missing:
                found.append(f"Ticket {row.ticket} is {row.state}, but {row.worktree} is gone.")
            elif row.base and row.base != current_branch(board.root):
                found.append(f"Ticket {row.ticket} left {as_data(row.base)}, not this branch.")
    return found
