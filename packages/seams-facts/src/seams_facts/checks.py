"""Which checks a repository has, and what a command comes to."""

from seams_facts._checks.check import STANDS_IN, Check
from seams_facts._checks.discover import discover_checks
from seams_facts._checks.fail_fast import FAILS_FAST, fails_fast
from seams_facts._checks.vacuous import cannot_fail

__all__ = ["FAILS_FAST", "STANDS_IN", "Check", "cannot_fail", "discover_checks", "fails_fast"]
