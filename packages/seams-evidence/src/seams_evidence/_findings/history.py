"""What a repository's findings add up to: which classes recur, and which guards have held."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from seams_evidence._findings.lines import FINDINGS_FILE, RUNGS, NewerLineError, covers, parse_line
from seams_ledger import NewerFormatError

Entry = dict[str, Any]

# Seams prints angle quotes for angle brackets, and a finding may be quoted from that.
_AS_TYPED = str.maketrans("‹›", "<>")

BUILT_IN_CLASSES = {
    "logic": "a wrong condition, calculation or order",
    "edge-case": "empty, missing, duplicate or boundary input",
    "error-handling": "a failure that is swallowed, misreported or not cleaned up",
    "concurrency": "a race, a deadlock or a lost update",
    "resource-leak": "a file, connection, process or memory that is never freed",
    "input-validation": "outside input that is trusted unchecked",
    "injection": "data that becomes code, a query, markup or a path",
    "access-control": "a missing or wrong check of who may do what",
    "secret-exposure": "a credential or personal data where it should not be",
    "data-loss": "stored data that is destroyed or corrupted",
    "compatibility": "a broken API, format, migration or platform",
    "performance": "needless work, or work that grows without limit",
    "missing-test": "behaviour that no test would notice breaking",
    "spec-gap": "a requirement that is unmet or misread",
    "convention": "a departure from the repository's standards",
}


@dataclass
class ClassHistory:
    """One class's findings, and its guards that nothing has replaced."""

    name: str
    findings: list[Entry] = field(default_factory=list)
    holding: list[Entry] = field(default_factory=list)
    not_enough: list[Entry] = field(default_factory=list)

    @property
    def guards(self) -> list[Entry]:
        return self.holding + self.not_enough

    @property
    def next_rung(self) -> str | None:
        """The rung that would answer the class's recurrence, or None when none is owed."""
        if self.holding or (len(self.findings) < 2 and not self.not_enough):
            return None
        climbed = max((RUNGS.index(guard["rung"]) + 1 for guard in self.not_enough), default=0)
        return RUNGS[min(climbed, len(RUNGS) - 1)]


class Findings:
    """The content of a findings file. The order of its lines, and repeats, change nothing."""

    def __init__(self, content: bytes) -> None:
        self.damaged: list[str] = []
        entries: dict[str, Entry] = {}
        for number, line in enumerate(content.splitlines(), 1):
            if not line.strip():
                continue
            try:
                entry = parse_line(line)
            except NewerLineError:
                raise NewerFormatError(FINDINGS_FILE) from None
            except ValueError as error:
                self.damaged.append(f"line {number}: {error}")
            else:
                entries[entry["id"]] = entry
        void = _named_in(entries.values(), "withdraws") | _named_in(entries.values(), "replaces")
        live = sorted(
            (entry for entry in entries.values() if entry["id"] not in void),
            key=lambda entry: (entry["date"], entry["id"]),
        )
        self.confirmed = [entry for entry in live if entry["kind"] == "finding"]
        self.rejections = [entry for entry in live if entry["kind"] == "rejection"]
        self.classes: dict[str, ClassHistory] = {}
        for finding in self.confirmed:
            self._entered(finding["class"]).findings.append(finding)
        outrun = _named_in(self.confirmed, "despite")
        for guard in (entry for entry in live if entry["kind"] == "guard"):
            history = self._entered(guard["class"])
            (history.not_enough if guard["id"] in outrun else history.holding).append(guard)

    def history(self, name: str) -> ClassHistory:
        return self.classes.get(name) or ClassHistory(name)

    def rejected_on(self, work: str) -> list[Entry]:
        return [rejection for rejection in self.rejections if rejection["work"] == work]

    def _entered(self, name: str) -> ClassHistory:
        return self.classes.setdefault(name, ClassHistory(name))


def split_location(text: str) -> tuple[str | None, str]:
    """The path and the summary of a finding written as `path:line: summary` or `path: summary`."""
    # Reviewers write Markdown: a bullet, the place in backticks or bold, a dash for the colon.
    plain = re.sub(r"^(?:[-*] +)?(?:[`*]+([^`*]+)[`*]+)?", r"\1", text)
    located = re.fullmatch(r"([^:]+):\d+(?:[-:]\d+)?(?::| [-–—]) +(.+)", plain) or re.fullmatch(
        r"([^\s:]*[./][^\s:]+)(?::\d+(?:[-:]\d+)?|:| [-–—]) +(.+)", plain
    )
    return (located[1], located[2]) if located else (None, text)


def saying_the_same(entries: Iterable[Entry], summary: str, paths: Sequence[str]) -> list[Entry]:
    """The entries with this wording about these paths.

    Case, spacing and sentence punctuation aside, the wording must agree: a looser match would
    let one rejection hide a different fault.
    """
    wording = _wording(summary)
    return [
        entry
        for entry in entries
        if _wording(entry["summary"]) == wording
        and (not paths or not entry["paths"] or overlap(entry["paths"], paths))
    ]


def overlap(these: Sequence[str], those: Sequence[str]) -> bool:
    return any(covers(this, that) or covers(that, this) for this in these for that in those)


def _wording(summary: str) -> list[str]:
    plain = summary.translate(_AS_TYPED)
    return re.sub(r"[`'\".,;:‘’“”]|\*\*", " ", plain).casefold().split()


def _named_in(entries: Iterable[Entry], name: str) -> set[str]:
    return {target for entry in entries for target in entry.get(name, ())}
