"""What every runner's reader keeps while it reads a log one line at a time."""

from __future__ import annotations

import re

_MOST_LINES_OF_A_CAUSE = 40


class Failure:
    """A failing test and what was said about it.

    statement: the line of source that failed, where the runner shows it.
    is_brief: the runner showed only the first line of the message.
    """

    def __init__(self, name: str = "", file: str = "") -> None:
        self.name = name
        self.file = file
        self.said: list[str] = []
        self.statement = ""
        self.is_brief = False

    def hear(self, line: str) -> None:
        if line.strip() and len(self.said) < _MOST_LINES_OF_A_CAUSE:
            self.said.append(line.strip()[:500])


class Runner:
    """Names are free of line numbers and durations, which shift between commits.

    passed, failed, skipped: the sums of the runner's own totals.
    under_way: a run has begun and its closing summary has not come.
    uncounted: tests passed, and the runner did not say how many.
    broken: tests could not be loaded or built, or failed outside any test.
    stopped: the run ended before every test had its turn.
    current: the failure that the coming lines explain.
    """

    name = ""

    def __init__(self) -> None:
        self.failures: list[Failure] = []
        self.passes: list[tuple[str, str]] = []  # each a name and a file
        self.skips: list[tuple[str, str]] = []
        self.passed = self.failed = self.skipped = self.summaries = 0
        self.under_way = self.uncounted = self.broken = self.stopped = False
        self.current: Failure | None = None

    def read(self, line: str) -> None:
        raise NotImplementedError

    def end(self) -> None:
        """Called after the last line."""

    def begin(self) -> None:
        """A run starts. If another was under way, that one never finished."""
        self.stopped |= self.under_way
        self.under_way = True

    def fail(self, name: str, file: str = "") -> Failure:
        self.current = Failure(name, file)
        self.failures.append(self.current)
        self.under_way = True
        return self.current

    def total(self, passed: int = 0, failed: int = 0, skipped: int = 0) -> None:
        self.passed += max(passed, 0)
        self.failed += failed
        self.skipped += skipped
        self.summaries += 1
        self.under_way, self.current = False, None

    def explain(self, line: str, until: re.Pattern[str]) -> None:
        """Add a line to the current failure's message, which ends where `until` matches."""
        if self.current and until.match(line):
            self.current = None
        elif self.current:
            self.current.hear(line)


def count(words: str, text: str) -> int:
    """The sum of the numbers that stand before any of these words, as in `3 passed`."""
    return sum(map(int, re.findall(rf"(\d{{1,9}}) (?:{words})", text)))
