"""`go test`, plain or with -json. It counts nothing itself, and names passes only with -v."""

from __future__ import annotations

import json
import re

from seams_evidence._reading.runners.base import Failure, Runner

_RESULT = re.compile(r" *--- (FAIL|PASS|SKIP): (\S+)(?: \(.*\))?")
_RUNNING = re.compile(r"=== (?:RUN|CONT|NAME) +(\S+)")
_PACKAGE = re.compile(r"(FAIL|ok  |\?   )\t(\S+)(.*)")


class Reader(Runner):
    name = "go"

    def __init__(self) -> None:
        super().__init__()
        self._events: dict[str, list[str]] = {}
        self._start_package()

    def _start_package(self) -> None:
        self._tests: dict[str, Failure] = {}
        self._results: dict[str, str] = {}
        self._said_fail = self._said_pass = self._is_empty = False

    def read(self, line: str) -> None:
        if line.startswith(('{"Time":', '{"Action":', '{"ImportPath":')):
            self._event(line)
        elif found := _RESULT.fullmatch(line):
            self._close_unnamed()
            if self._results.get(found[2]) != "FAIL":  # with -count, one failure is enough
                self._results[found[2]] = found[1]
            self._attend(found[2])
        elif found := _RUNNING.fullmatch(line):
            self._close_unnamed()
            self._attend(found[1])
        elif found := _PACKAGE.fullmatch(line):
            self._close_package(found[1].strip(), found[2], found[3])
        elif line == "PASS":
            self._said_pass = True
        elif line == "FAIL":
            self._said_fail = True
        elif line == "testing: warning: no tests to run":
            self._is_empty = True
        elif line.startswith(("panic: ", "fatal error: ")) and self.under_way:
            self.stopped = True
            if self.current:
                self.current.hear(line)
            self.current = None
        elif self.current and line.startswith("    "):
            if found := re.match(r" +(\S+_test\.go):\d+: ", line):
                self.current.file = self.current.file or found[1]
            self.current.hear(line)

    def _close_unnamed(self) -> None:
        """A package says PASS only when all went well. A filter may drop the `ok` that follows."""
        if self._said_pass and self._results:
            self._close_package("ok", "", "")
        self._said_pass = False

    def _attend(self, test: str) -> None:
        self.current = self._tests.setdefault(test, Failure(test))
        self.under_way, self._said_fail = True, False

    def _event(self, line: str) -> None:
        """Packages run side by side, so each one's lines are read when it ends."""
        try:
            event = json.loads(line)
        except ValueError:
            return
        package = str(event.get("Package"))
        self._events.setdefault(package, []).extend(str(event.get("Output", "")).splitlines())
        if "Test" not in event and event.get("Action") in ("pass", "fail", "skip"):
            for each in self._events.pop(package):
                self.read(each)

    def _close_package(self, verdict: str, package: str, rest: str) -> None:
        passed, failed, skipped = self._place(f"{package} ".lstrip())
        if verdict == "FAIL":
            self.broken |= not failed
            # A test binary that reaches its end says FAIL. One dead in log.Fatal does not.
            self.stopped |= not self._said_fail
        elif verdict == "ok" and not (self._results or self._is_empty or "[no tests" in rest):
            self.uncounted = True
        self.total(passed, failed, skipped)
        self._start_package()

    def _place(self, prefix: str) -> tuple[int, int, int]:
        parents = {(test.rpartition("/")[0], how) for test, how in self._results.items()}
        counts = dict.fromkeys(("PASS", "FAIL", "SKIP"), 0)
        for test, how in self._results.items():
            told = self._tests[test]
            told.name = prefix + test
            if how == "FAIL" and (test, how) in parents and not told.said:
                continue  # it failed because a subtest did
            ran_nothing = how == "PASS" and (test, "SKIP") in parents and (test, how) not in parents
            counts["SKIP" if ran_nothing else how] += 1
            if how == "FAIL":
                self.failures.append(told)
            else:
                kind = self.passes if how == "PASS" and not ran_nothing else self.skips
                kind.append((told.name, told.file))
        return counts["PASS"], counts["FAIL"], counts["SKIP"]

    def end(self) -> None:
        for package, lines in list(self._events.items()):
            for line in lines:
                self.read(line)
            self.under_way |= package != "None"
        self._close_unnamed()
        self._place("")
        # The last word of a run whose failing package is not in this part of the log.
        self.broken |= self._said_fail and bool(self.summaries) and not self.failures
