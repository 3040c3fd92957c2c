"""The summary's table, and a note for each author who has work to do."""

from __future__ import annotations

from typing import Any

from seams_forge.markdown import code_span
from seams_gate.text import clipped, listed
from seams_prreview._evidence.results import CheckResult
from seams_prreview._summary.standing import Standing

_COLUMNS = (
    "Pull request",
    "Author",
    "Head",
    "Ready to merge",
    "Blocking findings",
    "Checks broken",
)


def table(standings: list[Standing]) -> str:
    rows = [_COLUMNS, *map(_row, standings)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, tuple("-" * width for width in widths))
    return "\n".join(
        f"| {' | '.join(cell.ljust(width) for cell, width in zip(row, widths))} |" for row in rows
    )


def author_notes(standings: list[Standing]) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    for standing in standings:
        if standing.has_work:
            parts.setdefault(standing.review.author, []).append(_note(standing))
    return {author: "\n\n".join(notes) for author, notes in parts.items()}


def standing_json(standing: Standing) -> dict[str, Any]:
    review = standing.review
    return {
        "pull": review.label,
        "url": review.url,
        "author": review.author,
        "head": review.head,
        "finished": standing.finished,
        "ready": standing.ready,
        "reasons": standing.reasons,
        "blocking": standing.blocking,
        "checks_ran": standing.checks_ran,
        "checks_broken": [check.name for check in standing.broken],
        "posted": standing.posted,
        "folder": str(review.folder),
    }


def _row(standing: Standing) -> tuple[str, ...]:
    review = standing.review
    why = f": {', '.join(standing.reasons)}" if standing.reasons else ""
    broken = listed([check.name for check in standing.broken], show=_literal) or "none"
    cells = (
        review.label,
        _literal(review.author),
        review.head[:12],
        f"{standing.ready}{why}",
        str(len(standing.blocking)) if standing.finished else "-",
        broken if standing.checks_ran else "not run",
    )
    return tuple(cell.replace("|", "\\|") for cell in cells)


def _note(standing: Standing) -> str:
    review = standing.review
    items = (
        [f"Resolve the conflicts in {listed(review.conflicts, show=_literal)}."]
        if review.conflicts
        else []
    )
    items += map(_broken_check, standing.broken)
    for heading, titles in (
        ("Must fix", standing.blocking),
        ("Should fix", standing.to_fix),
        ("Question", standing.questions),
    ):
        items += [f"{heading}: {_literal(title)}" for title in titles]
    if not standing.checks_ran:
        items.append("The checks did not run for this review.")
    if standing.posted:
        items.append(f"The review: {standing.posted}")
    return "\n".join([f"{review.url} at {review.head[:12]}:", *(f"- {item}" for item in items)])


def _broken_check(check: CheckResult) -> str:
    tests = f" ({listed(check.new_failures, show=_literal)})" if check.new_failures else ""
    return f"The check {_literal(check.name)} fails because of this change{tests}."


def _literal(text: str, limit: int = 200) -> str:
    """Wherever the note is pasted, this mentions nobody and links to nothing."""
    return code_span(clipped(text, limit))
