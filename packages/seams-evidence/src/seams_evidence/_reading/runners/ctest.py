"""CTest. A test's own output is its cause, and shows only with -V or --output-on-failure."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner

_RESULT = re.compile(r" *\d+/(\d+) +Test +#(\d+): (.+?) \.* *(?:\*\*\*| )([A-Z].*?) +[\d.]+ sec")
_TOTAL = re.compile(r"\d+% tests passed(?:, (\d+) tests failed)? out of (\d+)")
_LISTED = re.compile(r"\t *\d+ - (.+?) \((.+?)\)(?: +\S.*)?")
_PREAMBLE = ("Test command: ", "Working Directory: ", "Test timeout computed")
_NEXT_TEST = re.compile(r" +Start +\d+: |test \d+$")


class Reader(Runner):
    name = "ctest"
    _planned = 0

    def __init__(self) -> None:
        super().__init__()
        self._output: dict[str, Failure] = {}
        self._seen: set[str] = set()

    def read(self, line: str) -> None:
        if found := _RESULT.fullmatch(line):
            self._planned, self.current = int(found[1]), None
            self._result(found[3], found[4], self._output.pop(found[2], Failure()).said)
        elif found := _TOTAL.fullmatch(line):
            failed, ran = int(found[1] or 0), int(found[2])
            self.stopped |= failed > 0 and len(self._seen) < self._planned > ran
            self.total(ran - failed, failed)
        elif line.startswith("Test project "):
            self.begin()
            self._seen = set()
        elif line.startswith("No tests were found"):
            self.total()
        elif self.summaries and (found := _LISTED.fullmatch(line)):
            if found[1] not in self._seen:
                self._result(found[1], found[2], [])
                self.under_way, self.current = False, None
            if found[2] in ("Skipped", "Disabled"):
                self.skipped += 1
                self.passed -= found[2] == "Skipped"  # its total counts that as a pass
        elif not self.current and (found := re.fullmatch(r"(\d+): (.*)", line)):
            if not found[2].startswith(_PREAMBLE):
                self._output.setdefault(found[1], Failure()).hear(found[2])
        else:
            self.explain(line, _NEXT_TEST)

    def _result(self, test: str, how: str, said: list[str]) -> None:
        self._seen.add(test)
        if how == "Passed":
            self.passes.append((test, ""))
        elif "Skipped" in how or "Disabled" in how:
            self.skips.append((test, ""))
        else:
            self.fail(test).said = said
            self.broken |= how == "Not Run"  # its program was not built
            self.current = None if said else self.current
