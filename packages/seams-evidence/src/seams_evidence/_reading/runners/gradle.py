"""Gradle. It counts tests only when one fails, and keeps most messages for its XML reports."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Runner, count

_RESULT = re.compile(r"([\w.$]+ > .+) (PASSED|FAILED|SKIPPED)")
_TASK = re.compile(r"(?:> Task )?(\S*):(test|\w+Test)(?: ([A-Z-]+)|WARNING: .*)?")
_NOT_A_TEST_TASK = re.compile(r"(?:compile|process|generate|lint|ktlint|checkstyle|pmd|spotbugs)")
_TOTAL = re.compile(r"\d+ tests? completed, \d+ failed.*")
_NO_MESSAGE = re.compile(r"\S| +at [\w.$/<>]+\(| +[\w.$]+ at \w+\.\w+:\d+$")


class Reader(Runner):
    name = "gradle"
    _has_test_task = _ran_tests = _in_module = _went_on = False

    def read(self, line: str) -> None:
        if found := _RESULT.fullmatch(line):
            self.current, self._has_test_task, self.under_way = None, True, True
            file = found[1].partition(" ")[0].partition("$")[0].replace(".", "/") + ".java"
            if found[2] == "FAILED":
                self.fail(found[1], file)
            else:
                (self.passes if found[2] == "PASSED" else self.skips).append((found[1], file))
        elif (found := _TASK.fullmatch(line)) and not _NOT_A_TEST_TASK.match(found[2]):
            self._has_test_task, self.under_way, self.current = True, True, None
            self._ran_tests |= found[3] not in ("NO-SOURCE", "SKIPPED")
            self._in_module |= bool(found[1]) and found[3] == "FAILED"
        elif _TOTAL.fullmatch(line):
            failed, skipped = count("failed", line), count("skipped", line)
            self.total(count("tests? completed", line) - failed - skipped, failed, skipped)
        elif line.startswith("BUILD SUCCESSFUL") and self._has_test_task:
            self.total(len(self.passes) - self.passed, 0, max(len(self.skips) - self.skipped, 0))
            self.uncounted |= self._ran_tests and not self.passes and not self.skips
        elif line.startswith("BUILD FAILED"):
            self.broken |= not self.failed
            # Without --continue, the other modules' tests never start.
            self.stopped |= self._in_module and not self._went_on
            self.under_way = False
        elif line.startswith("FAILURE: Build completed with "):
            self._went_on = True
        elif found := re.match(r"Execution failed for task '\S*:(\w+)'", line):
            self.broken |= not _TASK.fullmatch(f":{found[1]}") or bool(
                _NOT_A_TEST_TASK.match(found[1])
            )
        else:
            self.explain(line, _NO_MESSAGE)
