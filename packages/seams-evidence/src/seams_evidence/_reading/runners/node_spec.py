"""`node --test` with its spec reporter."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure
from seams_evidence._reading.runners.node import A_FILE, Node

_SUITE = re.compile(r"( *)▶ (.*)")
_RESULT = re.compile(r"( *)([✖✔﹣⚠]) (.*) \([\d.]+ms\)( # .*)?")
_STACK = re.compile(r" +at .*(?::\d+:\d+\)?|\(<anonymous>\)|\(index \d+\))(?: \{)?$|\S")


class Reader(Node):
    """Newer versions explain a failure only in the list that follows the totals."""

    _file = ""
    _repeating = False

    def __init__(self) -> None:
        super().__init__()
        self._not_repeated: dict[str, list[Failure]] = {}

    def read(self, line: str) -> None:
        if line == "✖ failing tests:":
            self._repeating, self.current = True, None
        elif line.startswith("ℹ "):
            self._repeating = False
            self.counted(line[2:])
        elif found := re.fullmatch(r"test at (.*):\d+:\d+", line):
            self._file, self.current = found[1], None
        elif found := _SUITE.fullmatch(line):
            self._repeating = False  # another run has begun
            self.open(len(found[1]), found[2])
        elif not (found := _RESULT.fullmatch(line)):
            self.explain(line, _STACK)
        elif self._repeating and found[2] == "✖":
            self._repeat(found[3], is_todo=bool(found[4]))
        else:
            self._repeating, self.under_way = False, True
            how = "skip" if found[4] else {"✖": "fail", "✔": "pass"}.get(found[2], "skip")
            self.result(len(found[1]), found[3], how)
            if self.current:
                self._not_repeated.setdefault(found[3], []).append(self.current)

    def _repeat(self, title: str, is_todo: bool) -> None:
        self.current = None
        if waiting := self._not_repeated.get(title):
            self.current = waiting.pop(0)
            self.current.file, self.current.said = self._file, []
        elif not is_todo and not A_FILE.fullmatch(title) and not self.failed_parents:
            # Only the log's tail is here, so the test's suites are not known.
            self.fail(title, self._file)
            self.under_way = not self.summaries
