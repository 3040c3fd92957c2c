"""Some test programs count their failures and exit 0 all the same."""

from __future__ import annotations

import re

from seams_evidence._reading.read import read_runs

END_LENGTH = 2000
_CLOSING_LINES = 4
_FAILURES = re.compile(
    r"(?i)(?:tests? )?fail(?:ed|ures): *[1-9]\d*|(?:\d+ passed, )?[1-9]\d* (?:tests? )?failed\.?"
)
_SUMMARY = re.compile(r"(?i)\b(?:passed|passing|ok|failed|failures)\b")


def closing_failures(output: str) -> str:
    """The line that counts failures at the very end of the output, if no later verdict follows."""
    lines = [line for line in map(str.strip, output[-END_LENGTH:].splitlines()) if line]
    for line in reversed(lines[-_CLOSING_LINES:]):
        if _FAILURES.fullmatch(line):
            return line
        if _SUMMARY.search(line) and not re.fullmatch(r"(?i)(?:tests? )?passed: *\d+", line):
            break
    # As when a recipe says `pytest || true`.
    runs = read_runs(output[-END_LENGTH:])
    return f"{runs[-1].failed} failed" if runs and runs[-1].summarised and runs[-1].failed else ""
