"""Where a feature stands, going by its tickets and files more than by what was written down."""

from __future__ import annotations

from typing import NamedTuple

from seams_facts.credentials import secret_in
from seams_gate.text import as_data
from seams_work._board import Board
from seams_work._built import works_on_base_branch
from seams_work._features import STAGES, Feature
from seams_work._progress import open_questions, spec_file
from seams_work._tickets import Ticket

# How the steps begin that a command wrote. They are worked out afresh, as tickets are hand-edited.
_OUR_STEPS = ("Build ticket ", "Start ticket ", "Start one of ", "No open ticket ", "Every ticket ")


class Place(NamedTuple):
    stage: str
    ticket: str
    tickets: str  # how many are closed, or nothing when it has none
    next: str


def place_of(board: Board, feature: Feature) -> Place:
    tickets = board.tickets_of(feature.name)
    closed = [ticket for ticket in tickets if ticket.closed]
    stage, step = feature.stage, feature.next
    if feature.done:
        return Place(stage, feature.ticket, "", step)
    is_early = stage not in STAGES[STAGES.index("built") :]
    if len(closed) < len(tickets):
        stage = "designed"
    elif is_early and any(ticket.is_built for ticket in tickets):
        stage = "built"
    elif stage == "designing" and spec_file(board.root, feature.name):
        stage = "designed"
    if not step or (tickets and step.startswith(_OUR_STEPS)):
        step = next_for_tickets(board, feature.name) if tickets else _next_alone(board, feature)
    claimed = [t.number for t in tickets if t.status == "claimed"]
    count = f"{len(closed)} of {len(tickets)} closed" if tickets else ""
    return Place(stage, feature.ticket or "".join(claimed[:1]), count, step)


def next_for_tickets(board: Board, feature: str) -> str:
    remaining = [ticket for ticket in board.tickets_of(feature) if not ticket.closed]
    ready = [ticket for ticket in remaining if board.state(ticket) == "ready"]
    if claimed := [ticket for ticket in remaining if board.state(ticket) == "claimed"]:
        return f"Build ticket {label(claimed[0])}"
    if len(ready) == 1:
        return f"Start ticket {label(ready[0])}"
    if ready:
        return f"Start one of the unblocked tickets: {', '.join(t.number for t in ready)}"
    if remaining:
        return "No open ticket is ready: seams ticket list says why"
    left = "ship" if works_on_base_branch(board.root) else "merge or ship"
    closing = f"seams progress set {as_data(feature)} --status done"
    return f"Every ticket is closed. With nothing left to {left}, run: {closing}"


def _next_alone(board: Board, feature: Feature) -> str:
    if questions := open_questions(feature.page):
        return f"Settle the open question: {questions[0]}"
    if spec_file(board.root, feature.name):
        return "Split the spec into tickets (seams:to-tickets)"
    if feature.stage == "designing":
        return "Agree the design (seams:grill)"
    return "Build what was agreed (seams:implement); seams stage says what is lacking"


def label(ticket: Ticket) -> str:
    return ticket.number if secret_in(ticket.title) else f"{ticket.number}, {as_data(ticket.title)}"
