"""Hands tickets to builders, a few at a time, and keeps what each reports."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from seams_facts.credentials import one_line, refuse_secret
from seams_gate.text import listed
from seams_ledger import SeamsError, WrongUseError
from seams_ledger.files import FileLock, write_atomic
from seams_work._board import Board, split_reference
from seams_work._claims import require_startable
from seams_work._features import PLANS, read_features
from seams_work._page import Page, UnreadableError
from seams_work._progress import editing, note_start, set_field, spec_file
from seams_work._rows import WORKTREES, Row, put_row, read_rows
from seams_work._tickets import number_key
from seams_work._worktrees import (
    Echo,
    commits_ahead,
    current_branch,
    ensure_worktree,
    head_commit,
    uncommitted,
    worktrees_folder,
)

MAX_BUILDERS = 4
MAX_HANDOVER = 50_000


def builder_limit() -> int:
    """Half the cores that this process may use, four at most and one at least."""
    stated = os.environ.get("PYTHON_CPU_COUNT", "")
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return max(1, min(MAX_BUILDERS, (int(stated) if stated.isdecimal() else cores) // 2))


def all_rows(root: str) -> list[Row]:
    return [row for f in read_features(root)[0] for row in read_rows(f.name, f.page)]


def find_row(rows: Sequence[Row], reference: str) -> Row | None:
    """The row meant by a ticket's reference, or by its worktree's name or path."""
    feature, number = split_reference(reference)
    matches = [row for row in rows if row.name == os.path.basename(reference)] or [
        row
        for row in rows
        if feature in ("", row.feature) and number_key(row.ticket) == number_key(number)
    ]
    if len(matches) > 1:
        raise WrongUseError(f"{reference} could be {' or '.join(r.id for r in matches)}: name one.")
    return matches[0] if matches else None


def builder_place(root: str) -> tuple[str, Row] | None:
    """For a ticket's worktree: the checkout that holds the run, and the ticket's row there."""
    home, found, name = root.rpartition(f"/{WORKTREES}/")
    rows = [row for row in all_rows(home) if row.name == name] if found else []
    return (home, rows[0]) if rows else None


def record(root: str, row: Row, state: str, note: str = "") -> None:
    """Write a row's new state, and with it the run's next step."""
    row.state, row.note = state, note
    with editing(root, row.feature, "designed") as page:
        put_row(page, row)
        note_start(page, root)
        if all(other.state == "integrated" for other in read_rows(row.feature, page)):
            step = "Close the parallel run: one definition of done, close its tickets, one handover"
        else:
            step = "Go on with the parallel run: seams worktree list gives each ticket's next move"
        set_field(page, "status", "active")
        set_field(page, "next", step)


def start_tickets(board: Board, references: Sequence[str], echo: Echo) -> list[Row]:
    """Give each ticket a worktree while there is room, or with none named, those waiting."""
    root = board.root
    head_commit(root)
    rows = list({row.id: row for row in (_row_for(board, r) for r in references)}.values())
    rows = rows or [row for row in board.rows_of_open_tickets() if row.state == "waiting"]
    for row in rows:
        if row.state in ("built", "integrated") or not _take_slot(root, row):
            continue
        try:
            path = ensure_worktree(root, row.name, row.branch, echo)
            _copy_ignored_plan(root, path, row.feature)
        except SeamsError as error:
            record(root, row, "failed", failure_note(error))
    return rows


def failure_note(error: SeamsError) -> str:
    try:
        return one_line(str(error)[:400], "The error")
    except WrongUseError:
        return "its error is left out, since it seems to hold a secret"


def _row_for(board: Board, reference: str) -> Row:
    """A ticket's present row or a new one, after every check that could refuse the whole run."""
    feature, number = split_reference(reference)
    if feature and (row := find_row(board.rows_of_open_tickets(), reference)):
        return row
    is_hosted = not board.tickets_of(feature) and not board.unreadable_in(feature)
    if is_hosted and any(f.name == feature for f in board.features):
        if not re.fullmatch(r"[\w.-]{1,40}", number):
            raise WrongUseError(f"{number!r} is not a tracker's id: write it like {feature}/123.")
        return Row(feature, number, "waiting")
    if not feature and not re.search(r"\d", reference):
        raise WrongUseError(f"{reference} is no ticket: for a plain worktree, use --name BRANCH.")
    ticket = board.find(reference)
    if not ticket.closed and (row := board.row_of(ticket)):
        return row
    require_startable(board, ticket)
    plan = filter(None, (ticket.page.name, spec_file(board.root, ticket.feature)))
    if changed := uncommitted(board.root, *plan):
        raise SeamsError(
            f"A worktree starts from HEAD, which lacks {listed(changed)} as it is now: "
            "commit the spec and the tickets first."
        )
    return Row(ticket.feature, ticket.number, "waiting")


def _take_slot(root: str, row: Row) -> bool:
    with FileLock(worktrees_folder(root)):
        building = [other.id for other in all_rows(root) if other.state == "building"]
        has_room = row.id in building or len(building) < builder_limit()
        row.base = row.base or current_branch(root)
        record(root, row, "building" if has_room else "waiting")
    return has_room


def _copy_ignored_plan(root: str, worktree: str, feature: str) -> None:
    """Where git ignores `.scratch`, a checkout does not bring the builder its spec and ticket."""
    copy = Path(worktree, PLANS, feature)
    if not copy.exists():
        run_state = shutil.ignore_patterns("progress.md", "handovers")
        shutil.copytree(Path(root, PLANS, feature), copy, symlinks=True, ignore=run_state)
        if uncommitted(worktree, f"{PLANS}/{feature}"):
            shutil.rmtree(copy)


def report(worktree: str, outcome: str, summary: str, handover: str) -> Row:
    """Keep a builder's outcome and handover in the checkout that holds the run."""
    place = builder_place(worktree)
    if place is None:
        raise WrongUseError(
            f"{worktree} is not the worktree of a ticket in a parallel run: pass -C WORKTREE."
        )
    home, row = place
    summary = one_line(summary, "--summary")
    if len(handover) > MAX_HANDOVER:
        raise WrongUseError(f"The handover is over {MAX_HANDOVER:,} characters: shorten it.")
    refuse_secret(handover, "The handover")
    if row.state == "integrated":
        raise SeamsError(f"{row.id} is already integrated: there is nothing left to report.")
    head = head_commit(worktree)
    if outcome == "built":
        if dirty := uncommitted(worktree):
            raise SeamsError(
                f"{row.id} has uncommitted changes ({listed(dirty)}): commit or remove them."
            )
        if not commits_ahead(home, head):
            raise SeamsError(f"{row.id} has no commit of its own: commit, or report it as failed.")
    file = Path(home, row.handover)
    file.parent.mkdir(exist_ok=True)
    earlier = file.read_bytes() if file.exists() else b""
    parts = (f"# {row.id}: {outcome} at {head[:12]}", summary, handover.strip())
    text = "\n\n".join(filter(None, parts)) + "\n"
    write_atomic(file, text.encode() + (b"\n" + earlier if earlier else b""))
    record(home, row, outcome, summary)
    return row


def reported_built(root: str, row: Row) -> bool:
    """Whether a builder's last word was `built`, even if integration has failed since."""
    if row.state == "failed":
        with suppress(UnreadableError):
            return f"# {row.id}: built " in "".join(Page(root, row.handover).lines[:1])
    return row.state == "built"
