"""Delivers the pending events, oldest first."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from seams_evidence.stages import Assessment, evidence_table
from seams_facts.git import git_text
from seams_forge.sync import Change, ForgeDestination, RefusedError, hand_over
from seams_ledger.events import Event, EventLog
from seams_ledger.files import FileLock
from seams_work._board import Board
from seams_work._events.issue import feature_issue, why_not_from_here
from seams_work._events.recording import feature_in_hand


@dataclass
class Outcome:
    """`held` says of each feature that still waits, why."""

    events: list[Event] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    held: dict[str, str] = field(default_factory=dict)
    was_refused: bool = False


@dataclass(frozen=True)
class Sending:
    """With `features`, only theirs. A dry run goes the same way, and writes nothing."""

    log: EventLog
    board: Board
    assessment: Assessment | None
    features: Sequence[str]
    is_dry: bool

    def pending(self) -> list[Event]:
        return [e for e in self.log.pending() if not self.features or e["feature"] in self.features]

    def to_command(self, command: str) -> Outcome:
        with FileLock(os.path.join(self.log.folder, "sync.lock"), math.inf):
            events = self.pending()
            for event in [] if self.is_dry else events:
                hand_over(event, command, self.board.root)
                self.log.settle([event], "delivered")
        return Outcome(events)

    def to_forge(self, forge: ForgeDestination) -> Outcome:
        """A feature's events make one write between them, of the state that they add up to."""
        outcome, pending, logged = Outcome(), self.pending(), self.log.read()
        for name in dict.fromkeys(event["feature"] for event in pending if event["feature"]):
            events = [event for event in logged if event["feature"] == name]
            if why := why_not_from_here(self.board, name, events):
                outcome.held[name] = why
                continue
            try:
                outcome.changes.append(forge.update_issue(feature_issue(self.board, name, events)))
            except RefusedError as refusal:  # such as one issue that is locked
                outcome.held[name], outcome.was_refused = str(refusal).rstrip("."), True
                continue
            self._settle([e for e in pending if e["feature"] == name], "delivered", outcome)
        if not self.features or feature_in_hand(self.board) in self.features:
            try:
                comments = self._evidence_comments(forge, logged)
            except RefusedError as refusal:  # on GitLab, a teammate's comment
                outcome.held["The evidence comment"] = str(refusal).rstrip(".")
                outcome.was_refused = True
                return outcome
            outcome.changes += comments
            loose = [event for event in pending if not event["feature"]]
            self._settle(loose, "delivered" if comments else "skipped", outcome)
        return outcome

    def _evidence_comments(self, forge: ForgeDestination, logged: list[Event]) -> list[Change]:
        """Receipts stay in their clone, so one that proved nothing here replaces no table."""
        branch = git_text(self.board.root, "branch", "--show-current")
        has_proved = any(event.get("branch") == branch for event in logged)
        if self.assessment is None or not (has_proved or feature_in_hand(self.board)):
            return []
        table = evidence_table(self.assessment)
        return [forge.update_evidence(p, table, may_replace=has_proved) for p in forge.open_pulls()]

    def _settle(self, events: list[Event], state: str, outcome: Outcome) -> None:
        if not self.is_dry:
            self.log.settle(events, state)
        if state == "delivered":
            outcome.events += events
