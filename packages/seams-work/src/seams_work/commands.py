"""`seams init` and `seams status`, and the groups that change what it shows."""

from __future__ import annotations

import click

from seams_facts.command_line import emit, json_option
from seams_facts.git import GitError
from seams_facts.repository import find_repository, project_root
from seams_gate.text import as_data
from seams_ledger import SeamsError
from seams_work import overview
from seams_work._board import Board
from seams_work._command_support import titled
from seams_work._init.command import init
from seams_work._progress import open_questions
from seams_work._progress_commands import progress
from seams_work._standing import standing
from seams_work._ticket_commands import ticket
from seams_work._worktree_commands import worktree
from seams_work.resume import shown

__all__ = ["init", "progress", "status", "ticket", "worktree"]


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show unfinished work, and which checks have passed on this code.

    \b
    Example:
      seams status
    """

    board = Board(project_root())
    features = [overview.feature_data(board, feature) for feature in board.features]
    tickets = [overview.ticket_data(board, each) for each in board.tickets]
    problems, faults = overview.problems(board), board.faults()
    try:
        trees = overview.worktree_data(board) if find_repository(board.root) else []
    except GitError as error:
        trees = []
        faults.append(f"The worktrees are unknown: {error}")
    evidence: dict[str, object] = {"stage": None, "checks": []}
    evidence_lines: list[str] = []
    if repository := find_repository(board.root):
        try:
            evidence, evidence_lines = standing(repository)
        except SeamsError as error:
            faults.append(f"The checks and the stage are unknown: {error}")
    unfinished = [feature for feature in features if feature["status"] == "active"]
    still_open = [each for each in tickets if each["state"] != "closed"]
    lines = [
        *(
            titled("Unfinished features", map(overview.feature_line, unfinished))
            or ["No feature is unfinished."]
        ),
        *titled("Open tickets", map(overview.ticket_line, still_open)),
        *titled("Worktrees", (line for tree in trees for line in overview.worktree_lines(tree))),
        *evidence_lines,
        *titled("Problems", [*overview.problem_lines(problems), *faults]),
    ]
    for feature in (each for each in board.features if each.done):
        title = f"{as_data(feature.name)} is done, with open questions"
        lines += titled(title, map(shown, open_questions(feature.page)))
    finished, closed = len(features) - len(unfinished), len(tickets) - len(still_open)
    if finished or closed:
        lines.append(f"Finished features: {finished}. Closed tickets: {closed}.")
    data: dict[str, object] = {
        "features": features,
        "tickets": tickets,
        "worktrees": trees,
        "problems": [problem._asdict() for problem in problems],
        "faults": faults,
        **evidence,
    }
    emit(as_json, data, lines)
