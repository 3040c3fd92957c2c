"""The recorded findings, and whether the guards against them still stand."""

from seams_evidence._findings.commands import findings
from seams_evidence._findings.report import recurrence, vanished_guards
from seams_evidence._findings.store import read_findings

__all__ = ["findings", "read_findings", "recurrence", "vanished_guards"]
