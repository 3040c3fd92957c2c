"""The breaks that no test noticed, as findings on their lines."""

from __future__ import annotations

from seams_evidence.proving import Proof
from seams_prreview._draft.findings import Finding

_MOST_RAISED = 10


def survivor_findings(proof: Proof | None, written: list[Finding]) -> list[Finding]:
    """As nits they hold no approval back. A reviewer's finding on the line replaces one."""
    taken = {(finding.path, finding.line) for finding in written if finding.side == "new"}
    survivors = [s for s in proof.survivors if (s.path, s.line) not in taken] if proof else []
    return [
        Finding(
            f"the survivor at line {each.line}",
            "nit",
            "No test holds this line",
            "tests",
            f"The tests still passed when {each.unnoticed}. {each.advice}",
            each.path,
            start_line=each.line,
            line=each.line,
        )
        for each in survivors[:_MOST_RAISED]
    ]


def proof_section(proof: Proof | None) -> list[str]:
    if proof is None or not proof.lines:
        return []
    return [f"Changed lines were broken one at a time: {proof.summary}."]
