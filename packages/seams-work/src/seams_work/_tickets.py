"""Reads local tickets: `.scratch/<feature>/issues/<NN>-<slug>.md`, or an older `tickets.md`."""

from __future__ import annotations

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from seams_work._features import DONE_WORDS, PLANS, leading_word, miscased
from seams_work._page import BULLET, Field, Page, UnreadableError, field_on, heading_on

# 03, 03a, 3.1, T03 or WEB-3.
NUMBER = r"(?-i:[A-Z]{1,5}-?)?\d{1,9}(?:\.\d+|[a-z])?(?![^\W_])"
CLOSED = ("done", "wontfix")
OVERRIDDEN = " by override. Reason: "
HELD = ("needs-triage", "needs-info", "ready-for-human", "on-hold", "deferred", "blocked")

_MEANINGS = {
    **dict.fromkeys(DONE_WORDS, "done"),
    **dict.fromkeys(("wontfix", "won-t-fix", "wont-fix", "cancelled", "canceled"), "wontfix"),
    **dict.fromkeys(("claimed", "in-progress", "in-review"), "claimed"),
    **dict.fromkeys(("waiting", "paused", "postponed", "parked"), "on-hold"),
    **{status: status for status in (*HELD, "ready-for-agent")},
}
_LONGEST_COMMAND = 4000
_BLOCKER_KEYS = ("blocked by", "blockers", "depends on")
_NUMBERED_TITLE = re.compile(
    rf"(?:(?:ticket|issue|task)[\s-]*)?#?({NUMBER})\s*[-–—:：.)]*\s*", re.I
)
_CRITERION = re.compile(
    rf"[\s>]*(?:{BULLET}|[-*+])?\[\s?([xX✓✔✅~/?-]?)\ufe0f?\s*\](?![(\[:])\s*(.*)"
)


@dataclass(frozen=True, eq=False)
class Ticket:
    """One ticket. `status` is upstream's name for it where there is one, else as written."""

    feature: str
    number: str
    title: str
    status: str
    blockers: str
    criteria: list[tuple[bool, str]]
    verify: str
    verify_is_code: bool  # whether it was written as code and nothing else
    is_decision: bool
    page: Page
    span: range  # the lines under its title, or all of them when it has none on top
    level: int
    status_field: Field | None

    @property
    def id(self) -> str:
        return f"{self.feature}/{self.number}"

    @property
    def closed(self) -> bool:
        return self.status in CLOSED

    @property
    def is_built(self) -> bool:
        """Closed as done, and not over a lack of evidence."""
        overridden = any(OVERRIDDEN in self.page.lines[index] for index in self.span)
        return self.status == "done" and not self.is_decision and not overridden

    @property
    def command(self) -> str:
        """What verifies it, when that is a command and not directions for a person."""
        program = "".join(self.verify.split()[:1])
        is_prose = re.search(r"\b(?:the|an?|and|that|then) |\w\.$", self.verify)
        could_run = not is_prose and ("/" in program or shutil.which(program))
        return self.verify if self.verify_is_code or could_run else ""


def number_key(number: str) -> str:
    """The same for 3, 03 and #003."""
    return re.sub(r"^#|(?<![\d.])0+(?=\d)", "", number.lower())


def read_tickets(root: str, feature: str) -> tuple[list[Ticket], list[UnreadableError]]:
    """A feature's tickets in order, and the files that could not be read."""
    folder = Path(root, PLANS, feature)
    files = [*sorted(folder.glob("issues/[!.]*.[mM][dD]")), folder / "tickets.md"]
    files = [file for file in files if os.path.lexists(file) and file.stem.lower() != "readme"]
    meanings = {**_renamed_statuses(root), **_MEANINGS} if files else {}
    tickets, unreadable = [], miscased(root, feature, "issues", "tickets.md")
    for file in files:
        try:
            page = Page(root, str(file.relative_to(root)))
            page.require_merged()
            if file.parent != folder:
                tickets.append(_only_ticket(feature, page, meanings))
            elif len(files) == 1:  # beside an issues folder it is only an index
                tickets += _listed_tickets(feature, page, meanings)
        except UnreadableError as error:
            unreadable.append(error)
    tickets.sort(key=lambda ticket: int(re.findall(r"\d+", ticket.number)[0]))
    return tickets, unreadable


def tick_criteria(ticket: Ticket) -> None:
    """Tick each box in the ticket's page, which is not saved here."""
    page, span = ticket.page, ticket.span
    skipped = [page.section(*titles, span=span) or () for titles in (["comments"], _BLOCKER_KEYS)]
    for index, line in page.prose(span):
        match = _CRITERION.match(line)
        if match and match[1] in "~/?-" and not any(index in lines for lines in skipped):
            page.lines[index] = re.sub(r"\[[^\]]*\]", "[x]", line, count=1)


def _renamed_statuses(root: str) -> dict[str, str]:
    """A repository's own names for the statuses, from the table that upstream's setup writes."""
    renamed = {}
    with suppress(UnreadableError):
        for line in Page(root, "docs/agents/triage-labels.md").lines:
            cells = ["-".join(re.findall(r"[^\W_]+", cell.lower())) for cell in line.split("|")]
            if len(cells) > 3 and cells[1] in _MEANINGS and cells[2]:
                renamed[cells[2]] = _MEANINGS[cells[1]]
    return renamed


def _only_ticket(feature: str, page: Page, meanings: dict[str, str]) -> Ticket:
    stem = Path(page.name).stem
    in_name = _NUMBERED_TITLE.match(stem)
    headings = [
        text for _, line in page.prose() for level, text in [heading_on(line)] if level == 1
    ]
    numbered = next(filter(None, (_NUMBERED_TITLE.match(h.strip("*_")) for h in headings)), None)
    if not (source := in_name or numbered):
        raise UnreadableError(page.name, "has no ticket number: name it like 01-first-step.md.")
    if not any(line.strip() for line in page.lines):
        raise UnreadableError(page.name, "is empty: write the ticket, or delete the file.")
    if numbered and number_key(numbered[1]) == number_key(source[1]):
        title = numbered.string[numbered.end() :]
    else:
        title = headings[0] if headings else stem[source.end() :].replace("-", " ")
    start = 1 if heading_on(page.lines[0])[0] == 1 else 0
    return _ticket(feature, source[1], title, page, range(start, len(page.lines)), 1, meanings)


def _listed_tickets(feature: str, page: Page, meanings: dict[str, str]) -> list[Ticket]:
    """The sections of one file that hold a blocker or a criterion."""
    headings = [(index, *heading_on(line)) for index, line in page.prose()]
    starts = [(index, text) for index, level, text in headings if level == 2]
    ends = [index for index, _ in starts[1:]] + [len(page.lines)]
    tickets: list[Ticket] = []
    for (start, text), end in zip(starts, ends):
        numbered = _NUMBERED_TITLE.match(text)
        number = numbered[1] if numbered else f"{len(tickets) + 1:02}"
        title = text[numbered.end() :] if numbered else text
        ticket = _ticket(feature, number, title, page, range(start + 1, end), 2, meanings)
        if ticket.blockers or ticket.criteria:
            tickets.append(ticket)
    if not tickets:
        raise UnreadableError(page.name, "holds no ticket: give each a `## NN — title` heading.")
    return tickets


def _ticket(
    feature: str,
    number: str,
    title: str,
    page: Page,
    span: range,
    level: int,
    meanings: dict[str, str],
) -> Ticket:
    comments = page.section("comments", span=span) or range(0)
    body = [(index, line) for index, line in page.prose(span) if index not in comments]
    fields: dict[str, Field] = {}
    for index, line in body:
        if field := field_on(line, index):
            fields.setdefault(field.key, field)

    def lines_of(*keys: str) -> range:
        """Where a field's value goes on under it, or else the section of that name."""
        field = next((fields[key] for key in keys if key in fields), None)
        return _under(page, field, span) if field else page.section(*keys, span=span) or range(0)

    def text_of(*keys: str) -> str:
        inline = next((fields[key].value for key in keys if key in fields), "")
        return "\n".join([inline, *(page.lines[index] for index in lines_of(*keys))]).strip()

    blockers = page.section(*_BLOCKER_KEYS, span=span) or range(0)
    ticks = [_CRITERION.match(line) for index, line in body if index not in blockers]
    written = text_of("status").partition("\n")[0]
    how = text_of("how to verify", "verify")[:_LONGEST_COMMAND]
    known = leading_word(written, tuple(sorted(meanings, key=len, reverse=True)))
    return Ticket(
        feature,
        number,
        title.strip("*_ "),
        status=meanings.get(known, written),
        blockers=text_of(*_BLOCKER_KEYS),
        criteria=[(m[1] not in "~/?-", m[2].strip()) for m in ticks if m],
        verify=_command(how),
        verify_is_code=bool(re.fullmatch(r"(?s)`[^`]+`\.?|.*(?:```|~~~).*", how)),
        is_decision="type" in fields and Path(page.path).parents[1].joinpath("map.md").exists(),
        page=page,
        span=span,
        level=level,
        status_field=fields.get("status"),
    )


def _under(page: Page, field: Field, span: range) -> range:
    """The rest of a field's paragraph; or, when nothing follows its key, the next block."""
    start = field.index + 1
    has_text, fenced = bool(field.value), False
    for end in range(start, span.stop):
        line = page.lines[end].strip()
        is_fence = line.startswith(("```", "~~~"))
        if not fenced and (
            (has_text and not line)
            or (is_fence and field.value)
            or line == "---"
            or heading_on(line)[0]
            or field_on(line)
            or _CRITERION.match(line)
        ):
            return range(start, end)
        has_text, fenced = has_text or bool(line), fenced != is_fence
    return range(start, span.stop)


def _command(text: str) -> str:
    """The command in a "How to verify" text: its code block, its one code span, or all of it."""
    if block := re.search(r"(?ms)^ *(```|~~~)[^\n`]*\n(.*?)^ *\1", text):
        return block[2].strip()
    spans = re.findall(r"`([^`]+)`", text)
    return spans[0] if len(spans) == 1 else text
