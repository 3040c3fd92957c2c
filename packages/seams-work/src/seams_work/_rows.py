"""The progress file's Parallel section: one row for each ticket of a run."""

from __future__ import annotations

import re

from seams_work._page import Page

SECTION = "Parallel"
WORKTREES = ".claude/worktrees"
BRANCH_PREFIX = "seams/"

_STATE = "(waiting|building|built|failed|integrated)(?![a-z])"
_ROW = (
    r"(?i)[*_`]*(?:ticket )?#?([\w.-]{1,40}?)[*_`]*:[*_`\s]*"
    rf"{_STATE}[*_`]*(?: in \S+ on \S+(?: from (\S+))?)?[\s:—–-]*(.*)"
)


class Row:
    """A ticket's place in a run. Its worktree and branch follow from its feature and number.

    `base` is the branch that it left, and so the one that it goes back into.
    """

    __slots__ = ("base", "feature", "note", "state", "ticket")

    def __init__(self, feature: str, ticket: str, state: str, base: str = "", note: str = ""):
        self.feature = feature
        self.ticket = ticket
        self.state = state
        self.base = base
        self.note = note

    @property
    def id(self) -> str:
        return f"{self.feature}/{self.ticket}"

    @property
    def name(self) -> str:
        return folder_name(self.id)

    @property
    def worktree(self) -> str:
        return f"{WORKTREES}/{self.name}"

    @property
    def branch(self) -> str:
        return BRANCH_PREFIX + self.name

    @property
    def handover(self) -> str:
        return f".scratch/{self.feature}/handovers/{self.ticket}.md"

    def __str__(self) -> str:
        text = f"{self.ticket}: {self.state}"
        if self.state not in ("waiting", "integrated"):
            text += f" in {self.worktree} on {self.branch}"
            text += f" from {self.base}" if self.base else ""
        return f"{text} — {self.note}" if self.note else text


def folder_name(text: str) -> str:
    """A worktree's folder for a ticket's id or a branch's name."""
    return re.sub(r"\W+", "-", text).strip("-")


def read_rows(feature: str, page: Page) -> list[Row]:
    return [row for _, row in _placed_rows(feature, page)]


def garbled_rows(page: Page) -> list[int]:
    """The numbers of the lines that look meant as rows, and could not be read as such."""
    read = {index for lines, _ in _placed_rows("", page) for index in lines}
    return [
        index + 1
        for index, line in page.prose(page.section(SECTION) or range(0))
        if index not in read and re.search(rf"(?i)\d\W+{_STATE}", line)
    ]


def put_row(page: Page, row: Row) -> None:
    for lines, present in _placed_rows(row.feature, page):
        if present.ticket == row.ticket:
            page.lines[lines.start] = f"- {row}"
            return
    page.add_entry(SECTION, str(row))


def drop_row(page: Page, feature: str, ticket: str) -> None:
    for lines, present in _placed_rows(feature, page):
        if present.ticket == ticket:
            page.remove_entry(SECTION, lines[:1])
            return


def _placed_rows(feature: str, page: Page) -> list[tuple[range, Row]]:
    matches = ((lines, re.match(_ROW, text)) for lines, text in page.entries(SECTION))
    return [(at, Row(feature, m[1], m[2].lower(), m[3] or "", m[4])) for at, m in matches if m]
