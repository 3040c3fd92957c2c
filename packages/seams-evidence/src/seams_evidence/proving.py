"""Breaks a change's lines one at a time, to see whether its tests notice."""

from seams_evidence._prove.lines import DEFAULT_BUDGET
from seams_evidence._prove.prove import NeedsConsentError, prove_change
from seams_evidence._prove.report import proof_json, proof_lines
from seams_evidence._receipts.proofs import Proof, ProvedLine

__all__ = [
    "DEFAULT_BUDGET",
    "NeedsConsentError",
    "Proof",
    "ProvedLine",
    "proof_json",
    "proof_lines",
    "prove_change",
]
