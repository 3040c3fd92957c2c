"""TAP, as `node --test` prints it into a pipe, and as bats and tape do."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure
from seams_evidence._reading.runners.node import Node

_SUITE = re.compile(r"( *)# Subtest: (.*)")
_RESULT = re.compile(r"( *)(not )?ok \d+ (?:- )?(.*?)(?: # time=\S+)?( # (?i:TODO|SKIP)\b.*)?")
_KEY = re.compile(r" +([a-zA-Z_]+):(?: (.*))?")
_NO_PART_OF_THE_CAUSE = ("duration_ms", "type", "location", "stack", "at")


class Reader(Node):
    _key = ""
    _key_depth = 0
    _planned = _results = 0

    def read(self, line: str) -> None:
        if found := _SUITE.fullmatch(line):
            self.open(len(found[1]), found[2])
        elif found := _RESULT.fullmatch(line):
            self.result(
                len(found[1]), found[3], "skip" if found[4] else "fail" if found[2] else "pass"
            )
            self._key, self._key_depth = "", len(found[1]) + 2
            self._results += not found[1]
        elif line.startswith("TAP version"):
            self.begin()
        elif found := re.fullmatch(r"1\.\.(\d+)", line):
            self._planned, self.current = int(found[1]), None
        elif line.lstrip().startswith("Bail out!"):
            self.stopped = True
        elif re.fullmatch(r"# [a-z]+ +\d+", line):
            self.counted(line[2:])
        elif self.current:
            self._diagnostic(self.current, line)

    def _diagnostic(self, failure: Failure, line: str) -> None:
        is_key = len(line) - len(line.lstrip()) == self._key_depth
        if is_key and (found := _KEY.fullmatch(line)):
            self._key = found[1]
            if self._key == "location":
                failure.file = re.sub(r":\d+:\d+$", "", (found[2] or "").strip("'"))
        if is_key and line.strip() == "...":
            self.current = None
        elif self._key not in _NO_PART_OF_THE_CAUSE and line.strip() != "---":
            failure.hear(line)

    def end(self) -> None:
        if not self.summaries and self._planned:  # plain TAP has its plan and no totals
            self.total(len(self.passes), len(self.failures), len(self.skips))
            self.under_way = self._results != self._planned
        super().end()
