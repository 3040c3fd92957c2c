"""minitest, and Rails' runner on top of it."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner, count

_TOTAL = re.compile(r"\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips")
_HEADING = re.compile(r"(?: +\d+\) )?(?:Failure|Error):")
_TEST = re.compile(r"(.+#.+?)(?: \[(.+):\d+\])?:")
_VERBOSE = re.compile(r"(.+#.+) = [\d.]+ s = ([.S])")
_FRAME = re.compile(r" +(\S+):\d+:in ")
_AFTER_MESSAGE = re.compile(r" +\d+\) Skipped:|(?:bin/)?rails test |Finished in |[.EFS]+$")


class Reader(Runner):
    name = "minitest"
    _after_heading = _in_stack = False

    def read(self, line: str) -> None:
        if _TOTAL.fullmatch(line):
            failed, skipped = count("failures|errors", line), count("skips", line)
            self.total(count("runs|tests", line) - failed - skipped, failed, skipped)
        elif line.startswith("# Running"):
            self.begin()
        elif line.startswith("Interrupted"):
            self.stopped = True
        elif self._after_heading and (found := _TEST.fullmatch(line)):
            self.fail(found[1], found[2] or "")
            self._in_stack = False
        elif found := _VERBOSE.fullmatch(line):
            (self.passes if found[2] == "." else self.skips).append((found[1], ""))
        elif self.current and (found := _FRAME.match(line)):
            self._in_stack = True
            if re.search(r"_(?:test|spec)\.rb$|/test_[^/]*$", found[1]):
                self.current.file = found[1]
        elif not self._in_stack and not _HEADING.fullmatch(line):
            self.explain(line, _AFTER_MESSAGE)
        self._after_heading = bool(_HEADING.fullmatch(line))
