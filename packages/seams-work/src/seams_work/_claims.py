"""Claims and closes tickets. Closing takes evidence, or a reason that stays on record."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence

from seams_evidence.stages import assess_stage
from seams_facts.credentials import secret_in
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_gate.text import as_data
from seams_ledger import SeamsError
from seams_work._board import Board, split_reference
from seams_work._features import header_fields, read_feature
from seams_work._page import Field
from seams_work._progress import editing, locked_feature, set_candidate, set_field
from seams_work._rows import drop_row, read_rows
from seams_work._tickets import Ticket, number_key, read_tickets


def require_startable(board: Board, ticket: Ticket) -> None:
    if ticket.closed:
        raise SeamsError(f"{ticket.id} is closed: `seams ticket next` shows what can start.")
    if blockers := board.blocked_by(ticket):
        raise SeamsError(
            f"{ticket.id} is blocked by {', '.join(blockers)}: close that first, or correct "
            f"the Blocked by line of {ticket.page.name}."
        )


def require_finished(board: Board, feature: str) -> None:
    """A feature marked done leaves the resume note, so nothing of it may still be open."""
    still_open = [ticket.number for ticket in board.tickets_of(feature) if not ticket.closed]
    rows = board.rows_of_open_tickets()
    still_open += [r.ticket for r in rows if r.feature == feature and r.state != "integrated"]
    if still_open:
        raise SeamsError(
            f"{feature} is not done while these tickets are open: "
            f"{', '.join(sorted(set(still_open)))}. Close them, or mark a dropped one wontfix."
        )


def claim(board: Board, ticket: Ticket) -> None:
    """Mark a ticket as being built in this checkout. Claiming it again is how work resumes."""
    require_startable(board, ticket)
    if row := board.row_of(ticket):
        raise SeamsError(
            f"{ticket.id} is {row.state} in a parallel run: see `seams worktree list`."
        )
    with editing(board.root, ticket.feature, "designed") as page:
        _write_status(board.root, ticket, "claimed")
        fields = header_fields(page)
        if "next" not in fields or not _names(fields.get("ticket"), ticket):
            set_field(page, "next", f"Build ticket {_label(ticket)}")
        set_field(page, "status", "active")
        set_field(page, "ticket", ticket.number)


def close(board: Board, tickets: Sequence[Ticket], override: str | None) -> dict[str, list[str]]:
    """Close them all, or none unless overridden. Returns what each one lacks."""
    needs_code = any(not ticket.is_decision for ticket in tickets)
    commit, code_lacks = _evidence(board.root) if needs_code else (None, [])
    lacks = {t.id: _own_lacks(board, t) + ([] if t.is_decision else code_lacks) for t in tickets}
    if any(lacks.values()) and override is None:
        return lacks
    for ticket in tickets:
        comment = f"Closed on {time.strftime('%Y-%m-%d')}"
        comment += f" at {commit[:12]}" if commit and not ticket.is_decision else ""
        if lacks[ticket.id]:
            lacking = " ".join(lack for lack in lacks[ticket.id] if not secret_in(lack))
            comment += f" by override. Reason: {override} — Lacking then: {lacking}"
        status = "resolved" if ticket.is_decision else "done"
        if read_feature(board.root, ticket.feature) is None:
            with locked_feature(board.root, ticket.feature):
                _write_status(board.root, ticket, status, comment)
        else:
            _close_with_progress(board, ticket, status, comment)
    return lacks


def _own_lacks(board: Board, ticket: Ticket) -> list[str]:
    lacks = [
        f'criterion "{as_data(text, 120)}" is unticked. Prove it, then tick it.'
        for ticked, text in ticket.criteria
        if not ticked
    ]
    row = board.row_of(ticket)
    if row and row.state != "integrated":
        lacks.append(f"its worktree is {row.state}, not integrated. See `seams worktree list`.")
    return lacks


def _evidence(root: str) -> tuple[str | None, list[str]]:
    """The commit at hand, and what keeps it short of `built`."""

    repository = find_repository(root)
    if repository is None:
        return None, ["evidence is missing: it is kept by git, and this is not a repository."]
    assessment = assess_stage(repository, load_settings(root).require_valid())
    lacks = [] if assessment.reached("built") else [str(row) for row in assessment.lacks]
    return assessment.commit, lacks


def _close_with_progress(board: Board, ticket: Ticket, status: str, comment: str) -> None:
    with editing(board.root, ticket.feature) as page:
        _write_status(board.root, ticket, status, comment)
        was_current = _names(header_fields(page).get("ticket"), ticket)
        if row := board.row_of(ticket):
            drop_row(page, row.feature, row.ticket)
        if was_current:
            set_field(page, "ticket", "")
            set_candidate(page, board.root, "")
        other_work = read_rows(ticket.feature, page) or "ticket" in header_fields(page)
        if not other_work:
            set_field(page, "next", _step_after(Board(board.root), ticket.feature))


def _step_after(board: Board, feature: str) -> str:
    remaining = [ticket for ticket in board.tickets_of(feature) if not ticket.closed]
    ready = [ticket for ticket in remaining if board.state(ticket) == "ready"]
    if len(ready) == 1:
        return f"Start ticket {_label(ready[0])}"
    if ready:
        return f"Start one of the unblocked tickets: {', '.join(t.number for t in ready)}"
    if remaining:
        return "No open ticket is ready: seams ticket list says why"
    return "Every ticket is closed: finish the branch, then set this file's Status to done"


def _label(ticket: Ticket) -> str:
    return ticket.number if secret_in(ticket.title) else f"{ticket.number}, {as_data(ticket.title)}"


def _names(field: Field | None, ticket: Ticket) -> bool:
    number = split_reference(field.value.strip("*_`"))[1] if field else None
    return number is not None and number_key(number) == number_key(ticket.number)


def _write_status(root: str, stale: Ticket, status: str, comment: str = "") -> None:
    """Set a ticket's Status, reading it again now that its feature is locked."""
    place = (stale.page.name, stale.number)
    present = [t for t in read_tickets(root, stale.feature)[0] if (t.page.name, t.number) == place]
    if not present:
        raise SeamsError(f"{stale.page.name} changed just now: run this again.")
    ticket, page = present[0], present[0].page
    length = len(page.lines)
    heading = page.section("status", span=ticket.span) or range(0)
    written = next((index for index in heading if page.lines[index].strip()), None)
    if ticket.status_field:
        page.set_value(ticket.status_field, status + _remark(ticket.status_field.value))
    elif written is not None:
        page.lines[written] = status + _remark(page.lines[written])
    elif page.lines[0] == "---" and ticket.level == 1:  # front matter
        page.lines.insert(1, f"status: {status}")
    else:
        at, line = ticket.span.start, f"**Status:** {status}"
        page.lines[at:at] = ["", line] if at else [line, ""]
    if comment:
        span = range(ticket.span.start, ticket.span.stop + len(page.lines) - length)
        page.add_entry("Comments", comment, span, ticket.level + 1)
    page.save()


def _remark(status: str) -> str:
    """What a person wrote after the status itself."""
    remark = re.search(r"\s?(?:[(（,;]|\s[—–-]\s).*", status)
    return remark[0] if remark else ""
