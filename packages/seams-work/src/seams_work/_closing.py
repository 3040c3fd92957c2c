"""Closes tickets on evidence, or on a reason that stays on record."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from seams_evidence.stages import assess_stage, not_checked_line
from seams_evidence.verification import try_command
from seams_facts.checks import cannot_fail
from seams_facts.credentials import secret_in
from seams_facts.git import resolve_commit
from seams_facts.repository import Repository, find_repository
from seams_facts.settings import Settings, load_settings
from seams_gate.text import as_data
from seams_work._board import Board
from seams_work._claims import mark_closed
from seams_work._standing import stage_line
from seams_work._tickets import OVERRIDDEN, Ticket

Echo = Callable[[str], None]


@dataclass
class Closing:
    """By ticket: what keeps it open, and what was shown of it and on whose word."""

    lacks: dict[str, list[str]]
    shown: dict[str, list[str]]
    commit: str | None = None
    standing: list[str] = field(default_factory=list)


def close(
    board: Board, tickets: Sequence[Ticket], override: str | None, tick: bool, echo: Echo
) -> Closing:
    """Close them all, or none unless overridden."""
    closing = Closing(
        {t.id: _own_lacks(board, t, tick) for t in tickets}, {t.id: [] for t in tickets}
    )
    if built := [ticket for ticket in tickets if not ticket.is_decision]:
        _add_evidence(closing, board, built, echo)
    if any(closing.lacks.values()) and override is None:
        return closing
    for ticket in tickets:
        if count := sum(tick or ticked for ticked, _ in ticket.criteria):
            criteria = "1 criterion is" if count == 1 else f"{count} criteria are"
            closing.shown[ticket.id].append(f"{criteria} ticked on the builder's own word.")
        mark_closed(board, ticket, _comment(closing, ticket, override), tick)
    return closing


def _comment(closing: Closing, ticket: Ticket, override: str | None) -> str:
    def without_secrets(sentences: list[str]) -> str:
        return " ".join(sentence for sentence in sentences if not secret_in(sentence))

    comment = f"Closed on {time.strftime('%Y-%m-%d')}"
    comment += f" at {closing.commit[:12]}" if closing.commit and not ticket.is_decision else ""
    if lacks := closing.lacks[ticket.id]:
        return f"{comment}{OVERRIDDEN}{override} — Lacking then: {without_secrets(lacks)}"
    return f"{comment}. {without_secrets(closing.shown[ticket.id])}".rstrip()


def _own_lacks(board: Board, ticket: Ticket, tick: bool) -> list[str]:
    lacks = [
        f'criterion "{as_data(text, 120)}" is unticked. Prove it, then tick it or add --tick.'
        for ticked, text in ticket.criteria
        if not ticked and not tick
    ]
    row = board.row_of(ticket)
    if row and row.state != "integrated":
        lacks.append(f"its worktree is {row.state}, not integrated. See `seams worktree list`.")
    return lacks


def _add_evidence(closing: Closing, board: Board, tickets: list[Ticket], echo: Echo) -> None:
    repository = find_repository(board.root)
    if repository is None:
        for ticket in tickets:
            lack = "evidence is missing: it is kept by git, and this is not a repository."
            closing.lacks[ticket.id].append(lack)
        return
    settings = load_settings(board.root).require_valid()
    passed = [t for t in tickets if _passes_its_command(closing, repository, settings, t, echo)]
    assessment = assess_stage(repository, settings)
    closing.commit = assessment.commit
    closing.standing = [stage_line(assessment), not_checked_line(assessment)]
    for ticket in () if assessment.reached("built") else tickets:
        closing.lacks[ticket.id] += map(str, assessment.lacks)
    starts = {feature.name: feature.start for feature in board.features if feature.start}
    for ticket in () if any(closing.lacks.values()) else passed:
        start = (
            resolve_commit(board.root, starts[ticket.feature]) if ticket.feature in starts else None
        )
        if base := start or assessment.start:
            # The failures are the proof, so they are worth reading only when it falls short.
            output: list[str] = []
            red = try_command(repository, settings, ticket.command, output.append, red_on=base).red
            for text in output if red else ():
                echo(text)
        else:
            red = "there is no earlier commit."
        closing.shown[ticket.id].append(
            f"Red proof not shown: {red}"
            if red
            else f"It fails on {str(base)[:12]}, before the work."
        )


def _passes_its_command(
    closing: Closing, repository: Repository, settings: Settings, ticket: Ticket, echo: Echo
) -> bool:
    shown = closing.shown[ticket.id]
    if not ticket.command or cannot_fail(ticket.command, repository.root):
        shown.append("It names no command that could fail, so none was run.")
        return False
    tried, command = (
        try_command(repository, settings, ticket.command, echo),
        as_data(ticket.command),
    )
    if tried.failure:
        closing.lacks[ticket.id].append(f"its command `{command}` did not pass: {tried.failure}")
    else:
        shown.append(f"Its command `{command}` passed.")
    return not tried.failure
