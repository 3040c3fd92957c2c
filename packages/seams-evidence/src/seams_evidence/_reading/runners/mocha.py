"""mocha."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner

_TOTAL = re.compile(r"  (\d+) (passing|pending|failing)(?: \(\w+\))?")
_RESULT = re.compile(r"  +([✔✓-]|\d+\)) (.*?)(?: \(\d+ms\))?")
_FRAME = re.compile(r" +at (?:.*\()?(?:file://)?([^()]+):\d+:\d+\)?")


class Reader(Runner):
    name = "mocha"
    _next = _last = 0
    _title = ""
    _in_stack = False

    def __init__(self) -> None:
        super().__init__()
        self._suites: dict[int, str] = {}

    def read(self, line: str) -> None:
        if found := _TOTAL.fullmatch(line):
            number, kind = int(found[1]), found[2]
            self.total(*(number if kind == k else 0 for k in ("passing", "failing", "pending")))
            self._next, self._last = 1, number if kind == "failing" else 0
        elif 0 < self._next <= self._last and line.startswith(f"  {self._next}) "):
            self._title = line.partition(") ")[2]
            self._next += 1
        elif self._title:
            self._title = f"{self._title} > {line.strip()}"[:1000]
        elif self.current and (found := _FRAME.fullmatch(line)):
            self._in_stack = True
            if not re.match(r"node:|.*node_modules/", found[1]):
                self.current.file = found[1]  # the outermost frame is the test's own
        elif self.current and not self._in_stack and line.startswith(" "):
            self.current.hear(line)
        elif self._next > self._last or not self._next:
            self.current = None
            self._tree(line)
        if self._title.endswith(":"):
            self.stopped |= bool(re.search(r'"(?:before|after) (?:all|each)" hook', self._title))
            self.fail(self._title[:-1])
            self._title, self._in_stack, self.under_way = "", False, False

    def _tree(self, line: str) -> None:
        if not (depth := len(line) - len(line.lstrip())):
            return
        self._suites = {d: title for d, title in self._suites.items() if d < depth}
        if not (found := _RESULT.fullmatch(line)):
            self._suites[depth] = line.strip()
        elif found[1] in "✔✓-":
            name = " > ".join([*self._suites.values(), found[2]])
            (self.skips if found[1] == "-" else self.passes).append((name, ""))
