"""What node's two reporters share: both nest by indenting, and end a suite after its children."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner

A_FILE = re.compile(r"(?:/.*|\S+)\.[cm]?[jt]sx?")
_COUNT = re.compile(r"(tests|pass|fail|cancelled|skip|skipped|todo) +(\d+)")


class Node(Runner):
    name = "node"

    def __init__(self) -> None:
        super().__init__()
        self.failed_parents = 0
        self._counts: list[str] = []
        self._suites: dict[int, str] = {}
        self._last_depth = self._last_failure_depth = -1

    def open(self, depth: int, title: str) -> None:
        self._suites = {d: t for d, t in self._suites.items() if d < depth} | {depth: title}
        self._last_failure_depth = min(self._last_failure_depth, depth)
        self._last_depth = min(self._last_depth, depth)
        self.current = None

    def result(self, depth: int, title: str, how: str) -> None:
        """`how` is `pass`, `fail` or `skip`."""
        name = " > ".join([*(suite for d, suite in self._suites.items() if d < depth), title])
        is_suite, self._last_depth = self._last_depth > depth, depth
        self.current = None
        if how != "fail":
            if not is_suite:
                (self.passes if how == "pass" else self.skips).append((name, ""))
            return
        if depth == 0 and A_FILE.fullmatch(title):
            self.broken |= self._last_failure_depth <= 0  # a file that failed as a whole
        elif self._last_failure_depth <= depth:
            self.fail(name)
        else:
            self.failed_parents += 1
        self._last_failure_depth = depth

    def counted(self, text: str) -> None:
        """Take in one line of the closing summary."""
        if found := _COUNT.fullmatch(text):
            kind, number = found[1], int(found[2])
            self.stopped |= kind == "cancelled" and number > 0
            if kind in self._counts or self.under_way:
                self._counts = []
            self.summaries -= bool(self._counts)  # its lines are one summary together
            self._counts.append(kind)
            self.total(
                passed=number if kind == "pass" else 0,
                failed=number if kind == "fail" else 0,
                skipped=number if kind in ("skip", "skipped", "todo") else 0,
            )

    def end(self) -> None:
        # A filter may keep the count of failures and drop that of passes.
        self.uncounted = "fail" in self._counts and "pass" not in self._counts and not self.skipped
        self.under_way |= bool(self._counts) and not {"pass", "fail"} & set(self._counts)
        # node counts a test that failed only because its subtest did, though not such a suite.
        if self.failed <= len(self.failures) + self.failed_parents:
            self.failed = min(self.failed, len(self.failures))
