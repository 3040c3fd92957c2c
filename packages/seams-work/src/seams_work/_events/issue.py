"""What a feature's issue should show, from its files and its events."""

from __future__ import annotations

import calendar
import time
from collections.abc import Sequence

from seams_forge.markdown import code_span
from seams_forge.sync import FeatureIssue, Part, Task, Version
from seams_ledger.events import Event, History
from seams_work._board import Board
from seams_work._events.copies import written_at
from seams_work._events.facts import (
    distinct_tickets,
    feature_fact,
    plan_facts,
    read_spec,
    ticket_subject,
    unreadable_tickets,
)
from seams_work._features import PLANS, feature_names
from seams_work._page import heading_on
from seams_work._progress import spec_file


def why_not_from_here(board: Board, name: str, events: Sequence[Event]) -> str | None:
    """The text comes from this checkout, so it must be the one that the events speak of."""
    if name not in feature_names(board.root):
        return "its folder is not in this checkout"
    if unreadable_tickets(board, name):
        return "one of its tickets cannot be read, as `seams status` shows"
    states = {event["subject"]: event["state"] for event in events}
    facts = plan_facts(board, name) + [feature_fact(f) for f in board.features if f.name == name]
    if not all(fact.is_logged(History(states.get(fact.subject), {})) for fact in facts):
        return "another branch or worktree has a newer copy of its files"
    if f"{name}/spec" in states and spec_file(board.root, name) and not read_spec(board.root, name):
        return "its spec cannot be read"
    return None


def feature_issue(board: Board, name: str, events: Sequence[Event]) -> FeatureIssue:
    """`events` are all of the feature's, oldest first."""
    latest = {event["subject"]: event for event in events}

    def version(subject: str) -> Version:
        if subject not in latest:
            return Version()
        files = [file["path"] for file in latest[subject]["files"]]
        return Version(latest[subject]["id"], written_at(board.root, files))

    ever_closed = {event["subject"] for event in events if event["type"] == "ticket.closed"}
    tasks = [
        Task(
            subject := ticket_subject(ticket),
            f"{ticket.number} — {ticket.title}" + " (dropped)" * (ticket.status == "wontfix"),
            ticket.closed,
            version(subject) if subject in ever_closed else Version(),
        )
        for ticket in distinct_tickets(board, name)
    ]
    spec = read_spec(board.root, name) if f"{name}/spec" in latest else None
    headings = (heading_on(line) for _, line in spec.prose()) if spec else ()
    news = {}
    if ending := latest.get(f"{name}/feature"):
        word = "done" if ending["state"] == "done" else "under way again"
        news["status"] = Part(f"**This feature is {word}.**", version(ending["subject"]))
    for event in events:
        if event["type"] == "stage.reached":
            news["stage"] = _dated(f"**Latest evidence:** the code is {event['stage']}", event)
        elif event["type"].startswith("release."):
            places = ", ".join(map(code_span, event["environments"]))
            said = f"**Release {event['state']}:** {event['stage']}" + f", {places}" * bool(places)
            news[f"release:{event['id']}"] = _dated(said, event)
    return FeatureIssue(
        name,
        f"{PLANS}/{name}",
        next((text for level, text in headings if level == 1), name),
        Part("\n".join(spec.lines), version(f"{name}/spec")) if spec else None,
        tasks,
        version(f"{name}/tickets"),
        news,
        logged={event["id"] for event in events},
    )


def _dated(text: str, event: Event) -> Part:
    seconds = calendar.timegm(time.strptime(event["time"], "%Y-%m-%dT%H:%M:%SZ"))
    commit = f" at {event['commit'][:12]}" if event["commit"] else ""
    return Part(f"{text}{commit} ({event['time'][:10]})", Version(event["id"], seconds * 1000))
