"""Brings the log up to the state on disk.

No command appends an event of its own. This one comparison finds a transition, what a crash left
unlogged, an edit by hand and work from before there was a log.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path

from seams_evidence.stages import Assessment, Releases, assess_stage
from seams_facts.credentials import without_secrets_in
from seams_facts.git import git_text
from seams_facts.repository import Repository
from seams_facts.settings import load_settings
from seams_ledger import SeamsError
from seams_ledger.events import EventLog, EventWriter, History
from seams_work._board import Board
from seams_work._events.copies import is_newest_here
from seams_work._events.facts import Fact, feature_fact, plan_facts, release_fact, stage_facts
from seams_work._features import feature_names
from seams_work._parallel import builder_place

_FINISHED = {"done", "wontfix"}


def assess(repository: Repository) -> Assessment | None:
    """None when the stage is unknown, which `seams stage` explains."""
    with suppress(SeamsError):
        return assess_stage(repository, load_settings(repository.root).require_valid())
    return None


def reconcile(repository: Repository, assessment: Assessment | None) -> Board:
    """Append what the log lacks. Returns the work that was compared with it."""
    branch = git_text(repository.root, "branch", "--show-current") if assessment else ""
    with EventLog(repository.common_dir).writing() as log:
        # Read under the lock, or an older sight could be logged after a newer one.
        board = Board(repository.root)
        in_hand = feature_in_hand(board)
        facts = [
            *(fact for name in feature_names(board.root) for fact in plan_facts(board, name)),
            *(release_fact(record, in_hand) for record in Releases(repository.common_dir).all()),
            *stage_facts(assessment, in_hand, branch),
            *map(feature_fact, board.features),
        ]
        # A builder's copy of the plan is behind the run's, however new its edits are.
        for fact in () if builder_place(repository.root) else facts:
            history = log.history(fact.subject)
            if not fact.is_logged(history) and _is_news(repository, fact, history):
                _append(log, repository.root, fact, history)
    return board


def feature_in_hand(board: Board) -> str | None:
    """The newest one that is being built or shipped. Other code says nothing of a feature."""
    for feature in board.features:
        states = {board.state(ticket) for ticket in board.tickets_of(feature.name)}
        is_begun = states & {"claimed", "closed"} or (not states and feature.stage != "designing")
        if is_begun and not feature.done:
            return feature.name
    return None


def _is_news(repository: Repository, fact: Fact, history: History) -> bool:
    """Switching to a branch from before a ticket was closed does not reopen it."""
    is_first_finish = fact.state in _FINISHED and not _FINISHED & history.entered.keys()
    return history.state is None or is_first_finish or is_newest_here(repository, fact.files)


def _append(log: EventWriter, root: str, fact: Fact, history: History) -> None:
    try:
        files = [
            {"path": file, "sha256": hashlib.sha256(Path(root, file).read_bytes()).hexdigest()}
            for file in fact.files
        ]
    except FileNotFoundError:  # a checkout is under way
        return
    kind = fact.again if fact.again and history.state else fact.kind
    details = without_secrets_in(fact.details)
    log.append(kind, fact.subject, fact.state, {"feature": fact.feature, **details, "files": files})
