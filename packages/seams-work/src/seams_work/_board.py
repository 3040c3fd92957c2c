"""A checkout's tickets together: which wait for which, and which can start."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from seams_gate.text import as_data
from seams_ledger import WrongUseError
from seams_work._blockers import read_blockers
from seams_work._features import PLANS, Feature, feature_names, read_features
from seams_work._page import UnreadableError
from seams_work._rows import Row, read_rows
from seams_work._tickets import HELD, NUMBER, Ticket, number_key, read_tickets


class Board:
    """The features, tickets and parallel runs under one `.scratch`, as they are now."""

    def __init__(self, root: str, features: list[Feature] | None = None) -> None:
        self.root = root
        self.features, self.unreadable = read_features(root) if features is None else (features, [])
        self.rows = [row for f in self.features for row in read_rows(f.name, f.page)]
        self._rows = {_key(row.feature, row.ticket): row for row in self.rows}
        self.tickets: list[Ticket] = []
        self._numbered: dict[tuple[str, str], list[Ticket]] = defaultdict(list)
        for feature in feature_names(root):
            tickets, unreadable = read_tickets(root, feature)
            self.tickets += tickets
            self.unreadable += unreadable
            for ticket in tickets:
                self._numbered[_key(feature, ticket.number)].append(ticket)
        self.waits_for: dict[Ticket, list[Ticket]] = defaultdict(list)
        self.unknown_blockers: dict[Ticket, list[str]] = defaultdict(list)
        for ticket in self.tickets:
            if not ticket.closed:
                self._link(ticket)

    def _link(self, ticket: Ticket) -> None:
        for feature, number in read_blockers(ticket, self.tickets_of(ticket.feature)):
            if blockers := self._numbered.get(_key(feature, number)):
                self.waits_for[ticket] += [blocker for blocker in blockers if not blocker.closed]
            else:
                local = feature in ("", ticket.feature)
                self.unknown_blockers[ticket].append(number if local else f"{feature}/{number}")

    def tickets_of(self, feature: str | None) -> list[Ticket]:
        return [ticket for ticket in self.tickets if feature in (None, ticket.feature)]

    def commands_of(self, tickets: list[Ticket]) -> list[str]:
        """What closing these tickets runs."""
        to_build = (ticket for ticket in tickets if not ticket.closed and not ticket.is_decision)
        return list(dict.fromkeys(ticket.command for ticket in to_build if ticket.command))

    def row_of(self, ticket: Ticket) -> Row | None:
        return self._rows.get(_key(ticket.feature, ticket.number))

    def rows_of_open_tickets(self) -> list[Row]:
        """A ticket that was dropped by hand may have left its row behind."""
        closed = {self.row_of(ticket) for ticket in self.tickets if ticket.closed}
        return [row for row in self.rows if row not in closed]

    def blocked_by(self, ticket: Ticket) -> list[str]:
        """What a ticket still waits for. A blocker that names no ticket blocks too."""
        known = [t.number if t.feature == ticket.feature else t.id for t in self.waits_for[ticket]]
        return [as_data(name, 60) for name in known + self.unknown_blockers[ticket]]

    def state(self, ticket: Ticket) -> str:
        if ticket.closed:
            return "closed"
        if ticket.status == "claimed" or self.row_of(ticket):
            return "claimed"
        if self.blocked_by(ticket):
            return "blocked"
        return "held" if ticket.status in HELD or ticket.is_decision else "ready"

    def faults(self, feature: str | None = None) -> list[str]:
        """Cycles, unknown blockers and doubled numbers, each with its remedy."""
        tickets = dict.fromkeys(self.tickets_of(feature))
        faults = [
            f"Cycle: {' waits for '.join(as_data(t.id) for t in cycle)}. Remove one blocker."
            for cycle in self._cycles()
            if any(ticket in tickets for ticket in cycle)
        ]
        for ticket in tickets:
            faults += [
                f'Unknown blocker: {as_data(ticket.page.name)} is blocked by "{as_data(name, 60)}"'
                ", which is no ticket here. Write a ticket's number, or None."
                for name in self.unknown_blockers[ticket]
            ]
            first = self._numbered[_key(ticket.feature, ticket.number)][0]
            if first is not ticket:
                faults.append(
                    f"Doubled number: {as_data(first.page.name)} and {as_data(ticket.page.name)} "
                    f"are both {ticket.number}. Renumber one."
                )
        return faults

    def _cycles(self) -> list[list[Ticket]]:
        graph = {ticket: dict.fromkeys(blockers) for ticket, blockers in self.waits_for.items()}
        cycles = []
        while True:
            try:
                TopologicalSorter(graph).prepare()
            except CycleError as error:
                cycle = error.args[1][::-1]
                cycles.append(cycle)
                for ticket in cycle:
                    graph.pop(ticket, None)
            else:
                return cycles

    def unreadable_in(self, feature: str | None) -> list[UnreadableError]:
        return [error for error in self.unreadable if feature in (None, error.path.split("/")[1])]

    def find(self, reference: str) -> Ticket:
        """The ticket meant by `checkout/03`, by its file's path, or by `03` alone."""
        feature, number = split_reference(reference)
        file = reference[max(reference.rfind(f"{PLANS}/"), 0) :]
        matches = [ticket for ticket in self.tickets if ticket.page.name == file] or [
            ticket
            for ticket in self.tickets_of(feature or None)
            if number_key(ticket.number) == number_key(number)
        ]
        matches = [ticket for ticket in matches if not ticket.closed] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            ids = list(dict.fromkeys(ticket.id for ticket in matches))
            choices = ids if len(ids) > 1 else [ticket.page.name for ticket in matches]
            raise WrongUseError(f"{reference} could be {' or '.join(choices[:5])}: name one.")
        for error in self.unreadable_in(feature or None):
            if number_key(split_reference(error.path)[1]) == number_key(number):
                raise error
        raise WrongUseError(f"There is no ticket {reference}: `seams ticket list` shows them all.")


def split_reference(reference: str) -> tuple[str, str]:
    """A reference's feature, which may be empty, and its number."""
    folder, name = os.path.split(reference.rpartition(f"{PLANS}/")[2])
    number = re.match(NUMBER, name)
    return folder.removesuffix("/issues"), number[0] if number else name.lstrip("#")


def _key(feature: str, number: str) -> tuple[str, str]:
    return feature.casefold(), number_key(number)
