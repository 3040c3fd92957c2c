"""jest."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_FILE = re.compile(r" ?(?:FAIL|PASS) +((?:\S+ +)*?\S+\.[a-zA-Z]\w*)(?: \([^()]*\))?")
_TOTAL = re.compile(r"Tests: +((?:\d+ \w+, )*\d+ total)")
_RESULT = re.compile(r"( +)(✓|√|✕|×|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?")
_SOURCE = re.compile(r" +(>)? *\d* \|(.*)")


class Reader(Runner):
    name = "jest"
    _file = ""
    _repeating = _in_tree = False

    def __init__(self) -> None:
        super().__init__()
        self._suites: dict[int, str] = {}

    def read(self, line: str) -> None:
        if found := _TOTAL.fullmatch(line):
            said = found[1]
            self.total(count("passed", said), count("failed", said), count("skipped|todo", said))
            self._file, self._repeating, self._in_tree = "", False, False
        elif line.startswith("No tests found, exiting"):
            self.total()
        elif line == "Summary of all failing tests":
            self._repeating, self.current = True, None
        elif line.startswith("Test Suites: "):
            self.current, self.under_way = None, True
            if found := re.search(r"(\d+) of (\d+) total", line):
                self.stopped |= int(found[1]) + count("skipped", line) < int(found[2])
        elif " > " not in line and (found := _FILE.fullmatch(line)):
            self._file, self._suites = found[1].removeprefix("./"), {}
            self.current, self._in_tree = None, True
            self.under_way |= bool(re.search(r"\.[cm]?[jt]sx?$", self._file))
        elif line.startswith("  ● "):
            self.current, self._in_tree = None, False
            if line == "  ● Test suite failed to run":
                self.broken = True
            elif line != "  ● Console" and self._file and not self._repeating:
                self.fail(f"{self._file} › {line[4:]}", self._file)
        elif self.current:
            self._message(self.current, line)
        elif self._in_tree:
            self._tree(line)

    def _message(self, failure: Failure, line: str) -> None:
        if found := _SOURCE.fullmatch(line):
            failure.statement = found[2].strip() if found[1] else failure.statement
        elif re.match(r"\S| +at .*:\d+", line):
            self.current = None
        else:
            failure.hear(line)

    def _tree(self, line: str) -> None:
        depth = len(line) - len(line.lstrip())
        self._suites = {d: title for d, title in self._suites.items() if d < depth}
        if not (found := _RESULT.fullmatch(line)):
            self._suites[depth] = line.strip()
        elif found[2] not in "✕×":
            name = " › ".join([self._file, *self._suites.values(), found[3]])
            (self.passes if found[2] in "✓√" else self.skips).append((name, self._file))
