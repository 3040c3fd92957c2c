"""A proof as text and as JSON."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from seams_evidence._findings.text import as_quoted
from seams_evidence._receipts.proofs import HELD, NOT_REACHED, NOT_TRIED, Proof, ProvedLine
from seams_gate.text import as_data, listed

_SURVIVORS_SHOWN = 40


def _unnoticed(line: ProvedLine) -> str:
    return line._replace(code=as_quoted(line.code), broken=as_quoted(line.broken)).unnoticed


def proof_lines(proof: Proof) -> Iterator[str]:
    for line in proof.survivors[:_SURVIVORS_SHOWN]:
        yield f"{_where(line)}: no test failed when {_unnoticed(line)}."
        yield f"  {line.advice}"
    if more := proof.survivors[_SURVIVORS_SHOWN:]:
        yield f"{len(more)} more survived: --json lists them all."
    not_tried = sorted(proof.having(NOT_TRIED), key=lambda line: line.advice)
    for why, lines in itertools.groupby(not_tried, lambda line: line.advice):
        yield f"Not tried: {listed([_where(line) for line in lines])}. {why}"
    yield from proof.notes
    if proof.having(NOT_REACHED):
        yield "To go on with the lines that were not reached, run this again, or raise --budget."
    since = f" since {proof.start[:12]}" if proof.start else ""
    yield f"{proof.summary.capitalize()}, for the change{since}."


def proof_json(proof: Proof) -> dict[str, object]:
    return {
        "survivors": [line._asdict() for line in proof.survivors],
        "changed": len(proof.lines),
        "held": len(proof.having(HELD)),
        "not_reached": len(proof.having(NOT_REACHED)),
        "not_tried": len(proof.having(NOT_TRIED)),
        "summary": proof.summary,
        **proof.as_stored(),
    }


def _where(line: ProvedLine) -> str:
    return f"{as_data(line.path)}:{line.line}"
