"""vitest."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_FAILURE = re.compile(r" ?FAIL  +(\S.* > .*)")
_NOT_LOADED = re.compile(r" ?FAIL  .* \[ .* \]|⎯+ (?:Failed Suites \d+|Startup Error) ⎯+")
_TOTAL = re.compile(r" *(Tests|Test Files)  (?:no tests|(\d+ [a-z].*) \((\d+)\))")
_RESULT = re.compile(r" ([✓↓□]) (\S.* > .*?)(?: \d+ms)?(?: \[.*\])?")


class Reader(Runner):
    name = "vitest"
    _line_number = ""
    _in_message = False

    def read(self, line: str) -> None:
        if _NOT_LOADED.fullmatch(line):
            self.broken, self.current = True, None
        elif found := _FAILURE.fullmatch(line):
            above = self.current
            failure = self.fail(found[1], _file_of(found[1]))
            if above and not above.said:
                failure.said = above.said  # tests with one error are listed over it together
            self._line_number, self._in_message = "", True
        elif found := _TOTAL.fullmatch(line):
            said, self.under_way = found[2] or "", True
            self.stopped |= count(r"\w", said) < int(found[3] or 0)
            if found[1] == "Tests":
                self.total(
                    count("passed", said),
                    count("failed", said),
                    count("skipped|todo|expected", said),
                )
        elif line.startswith(" RUN  v"):
            self.begin()
        elif line.startswith("No test files found"):
            self.total()
        elif found := _RESULT.fullmatch(line):
            (self.passes if found[1] == "✓" else self.skips).append((found[2], _file_of(found[2])))
        elif line.startswith("⎯"):
            self.current = None
        elif self.current:
            self._message(self.current, line)

    def _message(self, failure: Failure, line: str) -> None:
        if found := re.fullmatch(r" ❯ .*:(\d+):\d+", line):
            self._line_number, self._in_message = found[1], False
        elif self._in_message:
            failure.hear(line)
        elif line.lstrip().startswith(f"{self._line_number}|") and not failure.statement:
            failure.statement = line.partition("|")[2].strip()


def _file_of(name: str) -> str:
    return name.partition(" > ")[0].split()[-1]
