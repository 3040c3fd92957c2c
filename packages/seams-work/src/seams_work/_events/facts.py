"""What stands true now, in the terms of the event log."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from seams_evidence.stages import Assessment, ReleaseRecord
from seams_ledger.events import History
from seams_work._board import Board
from seams_work._features import Feature
from seams_work._page import Page, UnreadableError
from seams_work._progress import spec_file
from seams_work._tickets import Ticket, number_key

_AT_REST = ("open", "active")


@dataclass(frozen=True)
class Fact:
    """A subject's state. `kind` is its event's type, and `again` that of any later event."""

    kind: str
    subject: str
    state: str
    feature: str | None
    files: tuple[str, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)
    again: str = ""

    def is_logged(self, history: History) -> bool:
        """A ticket starts open and a feature active, which takes no event."""
        return history.state == self.state or (history.state is None and self.state in _AT_REST)


def plan_facts(board: Board, name: str) -> list[Fact]:
    """A feature's spec and tickets. A file that cannot be read says nothing."""
    feature = next((each for each in board.features if each.name == name), None)
    tickets = distinct_tickets(board, name)
    facts = []
    is_designed = feature is not None and (feature.done or feature.stage != "designing")
    if (is_designed or tickets) and (spec := read_spec(board.root, name)):
        state = _digest("\n".join(spec.lines).strip())
        facts.append(
            Fact("spec.agreed", f"{name}/spec", state, name, (spec.name,), again="spec.changed")
        )
    if tickets and not unreadable_tickets(board, name):
        state = _digest(repr([(ticket.number, ticket.title) for ticket in tickets]))
        files = tuple(dict.fromkeys(ticket.page.name for ticket in tickets))
        numbers = {"tickets": [ticket.number for ticket in tickets]}
        facts.append(Fact("tickets.written", f"{name}/tickets", state, name, files, numbers))
    return [*facts, *(_ticket_fact(board, ticket) for ticket in tickets)]


def feature_fact(feature: Feature) -> Fact:
    kind, state = ("feature.done", "done") if feature.done else ("feature.reopened", "active")
    return Fact(kind, f"{feature.name}/feature", state, feature.name, (feature.page.name,))


def stage_facts(assessment: Assessment | None, feature: str | None, branch: str) -> Iterator[Fact]:
    """A stage is reached once by each version of the code. An edit that lowers it is no event."""
    if assessment and assessment.stage:
        stage, code = assessment.stage, assessment.fingerprint
        details = {"stage": stage, "commit": assessment.commit, "fingerprint": code}
        details["branch"] = branch or None
        yield Fact("stage.reached", f"/stage/{code}/{stage}", "reached", feature, details=details)


def release_fact(record: ReleaseRecord, feature: str | None) -> Fact:
    state = "withdrawn" if record.withdrawn else "recorded"
    details = {
        "stage": record.stage,
        "environments": record.environments,
        "commit": record.commit,
        "fingerprint": record.fingerprint,
    }
    subject = f"/release/{record.fingerprint}/{record.time}"
    return Fact(f"release.{state}", subject, state, feature, details=details)


def read_spec(root: str, feature: str) -> Page | None:
    """Never through a link out of the repository, since a spec gets posted."""
    file = spec_file(root, feature)
    if file is None or not is_inside(root, file):
        return None
    try:
        page = Page(root, file)
        page.require_merged()
    except UnreadableError:
        return None
    return page if any(line.strip() for line in page.lines) else None


def is_inside(root: str, file: str) -> bool:
    return os.path.realpath(os.path.join(root, file)).startswith(os.path.join(root, ""))


def distinct_tickets(board: Board, feature: str) -> list[Ticket]:
    """Of two tickets with one number, the first."""
    by_subject: dict[str, Ticket] = {}
    for ticket in board.tickets_of(feature):
        if is_inside(board.root, ticket.page.name):
            by_subject.setdefault(ticket_subject(ticket), ticket)
    return list(by_subject.values())


def unreadable_tickets(board: Board, feature: str) -> list[UnreadableError]:
    return [each for each in board.unreadable_in(feature) if not each.path.endswith("/progress.md")]


def ticket_subject(ticket: Ticket) -> str:
    return f"{ticket.feature}/ticket/{number_key(ticket.number)}"


def _ticket_fact(board: Board, ticket: Ticket) -> Fact:
    if ticket.closed:
        kind, state = "ticket.closed", ticket.status
    elif board.state(ticket) == "claimed":
        kind, state = "ticket.claimed", "claimed"
    else:
        kind, state = "ticket.reopened", "open"
    files, details = (ticket.page.name,), {"ticket": ticket.number}
    return Fact(kind, ticket_subject(ticket), state, ticket.feature, files, details)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
