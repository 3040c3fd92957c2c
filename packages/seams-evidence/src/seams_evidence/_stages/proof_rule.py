"""What `seams prove` adds to the stage. It blocks nothing unless the team requires it."""

from __future__ import annotations

from collections.abc import Iterator

from seams_evidence._receipts.proofs import HELD, NOT_REACHED, Proof
from seams_evidence._stages.rows import Row
from seams_gate.text import listed


def proof_rows(
    proof: Proof | None, start: str | None, is_required: bool, command: str
) -> Iterator[Row]:
    """`start` is where the change began, and `command` proves it."""
    if proof is None:
        if is_required:
            yield Row(
                "built", "prove", "", "missing", "it has not run on this code", f"Run {command}."
            )
        return
    detail = proof.summary
    if proof.start != start:
        detail += f", counting from {str(proof.start)[:12]}"
    if proof.survivors:
        detail += f": {listed([f'{line.path}:{line.line}' for line in proof.survivors])}"
    if not is_required:
        is_whole = len(proof.having(HELD)) == len(proof.lines)
        yield Row("built", "prove", "", "met" if is_whole else "partial", detail)
    elif proof.survivors:
        yield Row("built", "prove", "", "failed", detail, f"Write the tests that {command} names.")
    elif proof.problem or proof.having(NOT_REACHED) or proof.start != start:
        yield Row("built", "prove", "", "missing", detail, f"Run {command} again.")
    else:
        yield Row("built", "prove", "", "met", detail)
