"""`dotnet test`."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner

_RESULT = re.compile(r"  (Passed|Failed|Skipped) (.+?)(?: \[[<\d][^\[\]]*s\])?")
_TOTAL = re.compile(r"(?:Passed|Failed|Skipped)! +- Failed: +\d|Test summary: total: \d")
_COUNT = re.compile(r" +(Passed|Failed|Skipped): (\d+)")
_AFTER_MESSAGE = re.compile(r"  (?:Stack Trace|Standard Output Messages):|\[xUnit|Test Run ")


class Reader(Runner):
    name = "dotnet"
    _in_totals = False

    def read(self, line: str) -> None:
        if _TOTAL.match(line):
            counts = dict(re.findall(r"(\w+): +(\d+)", line.lower().replace("succeeded", "passed")))
            self.total(*(int(counts.get(kind, 0)) for kind in ("passed", "failed", "skipped")))
        elif line.startswith(("Total tests: ", "No test is available", "No test matches")):
            self._in_totals = True
            self.total()
        elif self._in_totals and (found := _COUNT.fullmatch(line)):
            number, kind = int(found[2]), found[1]
            self.total(*(number if kind == k else 0 for k in ("Passed", "Failed", "Skipped")))
        elif line.startswith("Test run for "):
            self.under_way = True
        elif (found := _RESULT.fullmatch(line)) and (line.endswith("]") or found[1] == "Skipped"):
            self.current = None
            if found[1] == "Failed":
                self.fail(found[2])
            else:
                (self.passes if found[1] == "Passed" else self.skips).append((found[2], ""))
        elif line.startswith(("Test Run Aborted", "The active test run was aborted")):
            self.stopped = True
        elif re.search(r": error (?:CS|FS|BC|MSB|NU|NETSDK)\d+", line):
            self.broken = True
        elif self.failures and (found := re.fullmatch(r" +at .* in (.+):line \d+", line)):
            self.failures[-1].file = found[1]  # the outermost frame is the test's own
        elif line != "  Error Message:":
            self.explain(line, _AFTER_MESSAGE)
