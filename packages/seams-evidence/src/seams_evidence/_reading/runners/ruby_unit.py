"""Ruby's test-unit."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_TOTAL = re.compile(r"\d+ tests, \d+ assertions, \d+ failures, \d+ errors, \d+ pendings, .*")
_FAULT = re.compile(r"(?:Failure|Error): (test.*?)\(([A-Z][^()]*)\)(?::(.*))?")
_SKIP = re.compile(r"(?:Omission|Pending): .*?\[?(test[^\[]*?)\(([A-Z][^()]*)\)\]?(?::.*)?")
_PASS = re.compile(r" +(test.*?):\s+\.: \([\d.]+\)")


class Reader(Runner):
    name = "test-unit"
    _case = ""

    def read(self, line: str) -> None:
        if _TOTAL.fullmatch(line):
            failed, skipped = count("failures|errors", line), count("pendings|omissions", line)
            self.total(count("tests", line) - failed - skipped, failed, skipped)
        elif line.startswith("Loaded suite "):
            self.begin()
        elif found := _FAULT.fullmatch(line):
            self.fail(f"{found[2]}#{found[1]}").hear(found[3] or "")
        elif found := _SKIP.fullmatch(line):
            self.skips.append((f"{found[2]}#{found[1]}", ""))
        elif line.startswith("=" * 20):
            self.current = None
        elif self.current:
            _message(self.current, line)
        elif found := re.fullmatch(r" *([A-Z][\w:]*):", line):
            self._case = found[1]
        elif found := _PASS.fullmatch(line):
            self.passes.append((f"{self._case}#{found[1]}", ""))


def _message(failure: Failure, line: str) -> None:
    if found := re.match(r" *(\S+):\d+:in ", line):
        if re.search(r"_test\.rb$|(?:^|/)test_[^/]*$", found[1]):
            failure.file = found[1]
    elif found := re.match(r" +(=> +)?\d+:(.*)", line):
        failure.statement = found[2].strip() if found[1] else failure.statement
    else:
        failure.hear(line)
