"""An assessment as text, as JSON and as a Markdown table."""

from __future__ import annotations

import re
from dataclasses import asdict

from seams_evidence._stages.rule import Assessment

_NOT_BUILT = "not built yet"


def stage_text(assessment: Assessment) -> str:
    lines = [f"Stage: {assessment.stage or _NOT_BUILT} (fingerprint {assessment.fingerprint})"]
    shown = [row for row in assessment.rows if not row.blocks]
    width = max((len(row.title) for row in shown), default=0)
    for row in shown:
        state = "" if row.state == "met" else f"{row.state.replace('left-to-ci', 'left to CI')}: "
        lines.append(f"  {row.title:<{width}}  {state}{row.detail}")
    if assessment.next:
        lines.append(f"To be {assessment.next}:")
        lines += [f"  - {row}" for row in assessment.lacks]
    return "\n".join(lines)


def stage_json(assessment: Assessment) -> dict[str, object]:
    return {**asdict(assessment), "lacks": list(map(asdict, assessment.lacks))}


def evidence_table(assessment: Assessment) -> str:
    """Markdown for a handover or a pull request."""
    commit = f"commit {assessment.commit[:12]}" if assessment.commit else "no commit"
    lines = [
        f"**Stage: {assessment.stage or _NOT_BUILT}** ({commit}, "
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
    ]
    return "\n".join(lines)


def _cell(text: str) -> str:
    """Text that stays text on a forge: no new column, markup, mention or closing keyword."""
    escaped = re.sub(r"[\\|*_\[\]~&$<>]", r"\\\g<0>", text)
    return re.sub(r"[@#!](?=\w)", "\\g<0>&#8203;", escaped)
