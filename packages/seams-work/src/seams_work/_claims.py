"""Writes a ticket's claim or its close into the ticket and the progress file."""

from __future__ import annotations

import re

from seams_ledger import SeamsError
from seams_work._board import Board, split_reference
from seams_work._built import built_so_far
from seams_work._features import header_fields, read_feature
from seams_work._page import Field
from seams_work._place import label, next_for_tickets
from seams_work._progress import editing, locked_feature, note_start, set_candidate, set_field
from seams_work._rows import drop_row, read_rows
from seams_work._tickets import Ticket, number_key, read_tickets, tick_criteria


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
            set_field(page, "next", f"Build ticket {label(ticket)}")
        set_field(page, "status", "active")
        set_field(page, "ticket", ticket.number)
        if "stage" in fields and fields["stage"].value == "designing":
            set_field(page, "stage", "designed")
        note_start(page, board.root)


def mark_closed(board: Board, ticket: Ticket, comment: str, tick: bool) -> None:
    status = "resolved" if ticket.is_decision else "done"
    if read_feature(board.root, ticket.feature) is None:
        with locked_feature(board.root, ticket.feature):
            _write_status(board.root, ticket, status, comment, tick)
    else:
        _close_with_progress(board, ticket, status, comment, tick)


def _close_with_progress(
    board: Board, ticket: Ticket, status: str, comment: str, tick: bool
) -> None:
    with editing(board.root, ticket.feature) as page:
        _write_status(board.root, ticket, status, comment, tick)
        was_current = _names(header_fields(page).get("ticket"), ticket)
        if row := board.row_of(ticket):
            drop_row(page, row.feature, row.ticket)
        if was_current:
            set_field(page, "ticket", "")
            set_candidate(page, board.root, "")
        other_work = read_rows(ticket.feature, page) or "ticket" in header_fields(page)
        if not other_work:
            values = {key: field.value for key, field in header_fields(page).items()}
            earlier, start = values.get("built so far", ""), values.get("start commit", "")
            if start:
                set_field(page, "built so far", built_so_far(board.root, earlier, start))
            set_field(page, "start commit", "")
            set_field(page, "next", next_for_tickets(Board(board.root), ticket.feature))


def _names(field: Field | None, ticket: Ticket) -> bool:
    number = split_reference(field.value.strip("*_`"))[1] if field else None
    return number is not None and number_key(number) == number_key(ticket.number)


def _write_status(
    root: str, stale: Ticket, status: str, comment: str = "", tick: bool = False
) -> None:
    """Set a ticket's Status, reading it again now that its feature is locked."""
    place = (stale.page.name, stale.number)
    present = [t for t in read_tickets(root, stale.feature)[0] if (t.page.name, t.number) == place]
    if not present:
        raise SeamsError(f"{stale.page.name} changed just now: run this again.")
    ticket, page = present[0], present[0].page
    if tick:
        tick_criteria(ticket)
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
