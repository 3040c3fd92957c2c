"""Reads what a check printed."""

from seams_evidence._reading.failures import Failures, junit_reports, read_failures
from seams_evidence._reading.log import log_lines
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run, telling_lines

__all__ = [
    "Failures",
    "Outcome",
    "could_not_run",
    "junit_reports",
    "log_lines",
    "read_failures",
    "telling_lines",
]
