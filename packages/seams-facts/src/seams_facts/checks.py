"""Which checks a repository has, and what a command comes to."""

from seams_facts._checks.check import STANDS_IN, Check
from seams_facts._checks.discover import discover_checks
from seams_facts._checks.fail_fast import fails_fast
from seams_facts._checks.runner_calls import RunnerCall, runner_calls, steps_of
from seams_facts._checks.vacuous import cannot_fail

__all__ = [
    "STANDS_IN",
    "Check",
    "RunnerCall",
    "cannot_fail",
    "discover_checks",
    "fails_fast",
    "runner_calls",
    "steps_of",
]
