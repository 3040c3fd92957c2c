"""An assessment as text, as JSON and as a Markdown table."""

from __future__ import annotations

import re
from dataclasses import asdict, replace

from seams_evidence._stages.rows import Row
from seams_evidence._stages.rule import Assessment
from seams_facts.credentials import without_secrets


def stage_words(assessment: Assessment) -> str:
    """Alone, "integrated" reads as if something had been merged and pushed."""
    if assessment.stage == "integrated":
        return f"integrated, meaning only: {assessment.on_base}"
    return assessment.stage or "not built yet"


def stage_text(assessment: Assessment) -> str:
    lines = [f"Stage: {stage_words(assessment)} (fingerprint {assessment.fingerprint})"]
    shown = [row for row in assessment.rows if not row.blocks]
    width = max((len(row.title) for row in shown), default=0)
    for row in shown:
        state = "" if row.state == "met" else f"{row.state.replace('left-to-ci', 'left to CI')}: "
        lines.append(f"  {row.title:<{width}}  {state}{row.detail}")
    if assessment.next:
        lines.append(f"To be {assessment.next}:")
        lines += [f"  - {row}" for row in _lacks_together(assessment)]
    return "\n".join([*lines, not_checked_line(assessment)])


def _lacks_together(assessment: Assessment) -> list[Row]:
    """Axes that one reviewer takes are one line."""
    names: dict[Row, list[str]] = {}
    for row in assessment.lacks:
        key = replace(row, name="") if row.kind == "review" else row
        names.setdefault(key, []).append(row.name)
    return [replace(row, name=", ".join(each)) for row, each in names.items()]


def not_checked_line(assessment: Assessment) -> str:
    return f"Not checked: {'; '.join(assessment.not_checked) or 'nothing that Seams knows of'}."


def stage_json(assessment: Assessment) -> dict[str, object]:
    return {**asdict(assessment), "lacks": list(map(asdict, assessment.lacks))}


def evidence_table(assessment: Assessment) -> str:
    """Markdown for a handover or a pull request."""
    commit = f"commit {assessment.commit[:12]}" if assessment.commit else "no commit"
    lines = [
        f"**Stage: {_cell(stage_words(assessment))}** ({commit}, "
        f"fingerprint `{assessment.fingerprint}`)",
        "",
        "| For | Evidence | State | Detail |",
        "|---|---|---|---|",
        *(
            f"| {row.stage} | {_cell(row.title)} | {row.state} | {_cell(row.detail)} |"
            for row in assessment.rows
        ),
        "",
        "These are local receipts, not a replacement for CI.",
        "",
        _cell(not_checked_line(assessment)),
    ]
    return "\n".join(lines)


def _cell(text: str) -> str:
    """Text that stays text on a forge: no new column, markup, mention or closing keyword."""
    escaped = re.sub(r"[\\|*_\[\]~&$<>]", r"\\\g<0>", without_secrets(text))
    return re.sub(r"[@#!](?=\w)", "\\g<0>&#8203;", escaped)
