"""The parts of a review's body that come from the evidence and not from the reviewer."""

from __future__ import annotations

import os
from functools import partial

from seams_gate.text import listed
from seams_prreview._draft.logs import log_block, log_span
from seams_prreview._evidence.results import CheckResult, Results
from seams_prreview._evidence.review import Review, ci_by_state

_MOST_CHARACTERS = 30_000
_MOST_ROWS = 25
_MOST_LOGS = 5
_some = partial(listed, most=10, show=log_span)


def evidence_sections(review: Review, results: Results | None) -> list[str]:
    sections = []
    if review.conflicts:
        sections.append(
            f"This branch conflicts with {log_span(review.base_branch)} "
            f"in {_some(review.conflicts)}."
        )
    if results and results.checks:
        checks = sorted(results.checks, key=lambda c: (not c.is_heads_fault, c.verdict == "ok"))
        sections += ["### Checks", _table(checks)]
        if lost := [phrase for check in checks for phrase in check.lost_tests]:
            sections.append(f"Of the baseline's tests, this change {_some(lost)}.")
        sections += [_failure(check) for check in checks[:_MOST_LOGS] if check.is_heads_fault]
        while sum(map(len, sections)) > _MOST_CHARACTERS:
            sections.pop()
    if review.ci:
        sections.append(_forge_ci(review.ci))
    return sections


def footer(review: Review, results: Results | None) -> str:
    head = f"`{review.head[:12]}`"
    if not results or not results.ran:
        return f"_Drafted by {_drafter()} from reading {head}. No checks were run._"
    missed = sum(check.verdict == "could-not-run" for check in results.checks)
    but = f"; {missed} of {len(results.checks)} could not run" if missed else ""
    both = f"{head} and its baseline `{review.baseline[:12]}`"
    return f"_Drafted by {_drafter()}. Checks ran on {both}{but}._"


def _table(checks: list[CheckResult]) -> str:
    rows = ["| Check | Result | Note |", "| --- | --- | --- |"]
    for check in checks[:_MOST_ROWS]:
        cells = (
            log_span(check.name, 80),
            _verdict(check),
            check.note and log_span(check.note, 160),
        )
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    if rest := checks[_MOST_ROWS:]:
        verdicts = ", ".join(dict.fromkeys(map(_verdict, rest)))
        rows.append(f"| {len(rest)} more | {verdicts} | |")
    return "\n".join(rows)


def _verdict(check: CheckResult) -> str:
    if not check.is_heads_fault:
        return check.verdict
    verdict = "broken" if check.verdict == "broken" else "new, and failing"
    return f"**{verdict}**" if check.blocks else f"{verdict} (not yet confirmed alone)"


def _failure(check: CheckResult) -> str:
    names = f" Failing only here: {_some(check.new_failures)}." if check.new_failures else ""
    lead = f"{log_span(check.name, 80)} runs {log_span(check.command)}.{names}"
    return f"{lead}\n\n{log_block(check.excerpt)}".rstrip()


def _forge_ci(ci: list[dict[str, str]]) -> str:
    parts = [
        f"{len(names)} {state}" + (f" ({_some(names)})" if state == "failed" else "")
        for state, names in ci_by_state(ci).items()
    ]
    return f"This repository's own CI: {', '.join(parts)}."


def _drafter() -> str:
    return os.environ.get("SEAMS_HOST_NAME", "Claude Code")
