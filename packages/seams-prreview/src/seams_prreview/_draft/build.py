"""Builds the one review from the findings and the evidence."""

from __future__ import annotations

from dataclasses import dataclass, replace

from seams_facts.credentials import LEFT_OUT
from seams_forge.markdown import fenced, prose, suggestion
from seams_forge.model import Event, InlineComment
from seams_prreview._draft.findings import SEVERITIES, Finding, Severity
from seams_prreview._draft.places import Place, locate
from seams_prreview._draft.proofs import Proof, prove
from seams_prreview._draft.sections import evidence_sections, footer
from seams_prreview._draft.stored import Draft
from seams_prreview._draft.survivors import proof_section, survivor_findings
from seams_prreview._evidence.hunks import read_diff
from seams_prreview._evidence.proof import read_proof
from seams_prreview._evidence.results import Results, read_results
from seams_prreview._evidence.review import Review

MOST_INLINE = 30
# GitHub takes 65,536 characters. The rest is room for the marker and a count of what was left out.
LONGEST_BODY = 65_000
_LABELS = {"blocking": "Blocking", "should-fix": "Should fix", "question": "Question", "nit": "Nit"}


@dataclass(frozen=True)
class _Item:
    """A finding that has been checked, with the severity that its proof allows."""

    finding: Finding
    severity: Severity
    place: Place
    proof: Proof

    @property
    def heading(self) -> str:
        return f"**{_LABELS[self.severity]}:** {prose(self.finding.title)}"

    @property
    def one_line(self) -> str:
        return f"{self.heading} ({self.place.link})" if self.place.link else self.heading

    def text(self, heading: str, suggestion_block: str = "") -> str:
        suggested = self.finding.suggestion or ""
        if suggested.strip() and not suggestion_block:
            suggestion_block = f"Suggested:\n\n{fenced(suggested)}"
        parts = (heading, prose(self.finding.body), self.proof.shown, suggestion_block)
        return "\n\n".join(filter(None, parts))


def build_draft(review: Review, summary: str, findings: list[Finding]) -> tuple[Draft, list[str]]:
    """The draft, and a line for each way in which it differs from what the findings asked."""
    results, diff = read_results(review.folder), read_diff(review.folder)
    items = []
    for finding in findings:
        place = locate(finding, review, diff)
        proof = prove(finding, place.cited, review, results)
        items.append(
            _Item(finding, "question" if proof.lacking else finding.severity, place, proof)
        )
    held = read_proof(review.folder)
    for finding in survivor_findings(held, findings):
        items.append(_Item(finding, finding.severity, locate(finding, review, diff), Proof()))
    items.sort(key=lambda item: SEVERITIES.index(item.severity))
    inline = [item for item in items if item.place.anchor][:MOST_INLINE]
    rest = [item for item in items if item not in inline]
    opening, closing = (
        [prose(summary), *evidence_sections(review, results), *proof_section(held)],
        footer(review, results),
    )
    body, shortened = _fit(opening, rest, closing)
    draft = Draft(
        event=_event(review, results, items),
        body=body,
        comments=tuple(_comment(review, item) for item in inline),
        body_alone=_fit(opening, items, closing)[0],
        blocking=_titles(items, "blocking"),
        to_fix=_titles(items, "should-fix"),
        questions=_titles(items, "question"),
    )
    notices = [
        f"{item.finding.where}: {change}."
        for item in items
        for change in _changes(item, is_inline=item in inline)
    ]
    if shortened:
        notices.append(f"The body is full, so its last {shortened} findings are cut or left out.")
    return draft, notices


def _titles(items: list[_Item], severity: Severity) -> list[str]:
    return [item.finding.title for item in items if item.severity == severity]


def _event(review: Review, results: Results | None, items: list[_Item]) -> Event:
    if review.is_own or review.state != "open":
        return "comment"
    checks = results.checks if results else []
    if _titles(items, "blocking") or any(check.blocks for check in checks):
        return "request-changes"
    is_proven_sound = checks and not any(c.is_heads_fault or c.new_failures is None for c in checks)
    is_ready = not (review.conflicts or review.is_draft or review.ci_fails)
    only_nits = all(item.severity == "nit" for item in items)
    return "approve" if is_proven_sound and is_ready and only_nits else "comment"


def _comment(review: Review, item: _Item) -> InlineComment:
    anchor, suggested = item.place.anchor, item.finding.suggestion or ""
    assert anchor
    # An empty block would delete the lines, and a block on the old side has none to replace.
    # Nor is code from which a secret was taken out fit to apply.
    applies = suggested.strip() and item.finding.side == "new" and LEFT_OUT not in suggested
    block = suggestion(review.forge, suggested, anchor.start_line, anchor.line) if applies else ""
    return replace(anchor, body=item.text(item.heading, block))


def _changes(item: _Item, is_inline: bool) -> list[str]:
    finding, changes = item.finding, []
    if item.severity != finding.severity:
        changes.append(f"it is now a question, as {item.proof.lacking}")
    if finding.line and not is_inline:
        why = f"{MOST_INLINE} comments are inline" if item.place.anchor else "no one hunk shows it"
        changes.append(f"it moved to the body, as {why}")
    if finding.suggestion is not None and not finding.suggestion.strip():
        changes.append("its empty suggestion is left out")
    return changes


def _fit(opening: list[str], items: list[_Item], closing: str) -> tuple[str, int]:
    """The body within the limit, and how many of the least severe findings were cut for that."""
    texts = [item.text(item.one_line) for item in items]
    opening = [*opening, "### Findings"] if items else opening
    room = LONGEST_BODY - sum(len(part) + 2 for part in (*opening, closing))
    excess = sum(len(text) + 2 for text in texts) - room
    whole = len(items)
    while excess > 0 and whole:
        whole -= 1
        excess -= len(texts[whole]) - len(items[whole].one_line)
        texts[whole] = items[whole].one_line
    while excess > 0 and texts:
        excess -= len(texts.pop()) + 2
    if left_out := len(items) - len(texts):
        texts.append(f"{left_out} more did not fit.")
    return "\n\n".join([*opening, *texts, closing]), len(items) - whole
