"""Reads what a check printed."""

from seams_evidence._reading.causes import UNKNOWN_CAUSE, same_cause
from seams_evidence._reading.junit import junit_reports
from seams_evidence._reading.log import log_lines
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run, telling_lines
from seams_evidence._reading.read import read_output, read_report
from seams_evidence._reading.report import RunReport

__all__ = [
    "UNKNOWN_CAUSE",
    "Outcome",
    "RunReport",
    "could_not_run",
    "junit_reports",
    "log_lines",
    "read_output",
    "read_report",
    "same_cause",
    "telling_lines",
]
