"""Breaks a change's lines one at a time, to see whether its tests notice."""

from seams_evidence._diffs import read_diffs
from seams_evidence._prove.bench import Place
from seams_evidence._prove.commands import budget_option, prove, report_proof, showing_progress
from seams_evidence._prove.lines import DEFAULT_BUDGET, Prover
from seams_evidence._prove.prove import NeedsConsentError, no_sandbox_error, prove_change
from seams_evidence._prove.report import proof_json, proof_lines
from seams_evidence._receipts.proofs import Proof, ProvedLine

__all__ = [
    "DEFAULT_BUDGET",
    "NeedsConsentError",
    "Place",
    "Proof",
    "ProvedLine",
    "Prover",
    "budget_option",
    "no_sandbox_error",
    "proof_json",
    "proof_lines",
    "prove",
    "prove_change",
    "read_diffs",
    "report_proof",
    "showing_progress",
]
