"""`cargo test`."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_TARGET = re.compile(
    r" +(?:Running (?:unittests )?(\S+) .*deps/([\w-]+?)-[0-9a-f]+\)?|Doc-tests (\S+))"
)
_NAME = r"(.+?)(?: \(line \d+\))?(?: - [a-z ]+)?"
_RESULT = re.compile(rf"test {_NAME} \.\.\. (ok|FAILED|ignored)(?:, .*)?")
_OUTPUT = re.compile(rf"---- {_NAME} stdout ----")
_PANIC = re.compile(r"thread '.*' (?:\(\d+\) )?panicked at (?:('.*'), )?(\S+?):\d+:\d+:?")
_AFTER_MESSAGE = re.compile(r"stack backtrace:|note: (?:run with|Some details)")


class Reader(Runner):
    name = "cargo"
    _target = _file = ""
    _listing = _cut_short = False

    def __init__(self) -> None:
        super().__init__()
        self._failing: dict[str, Failure] = {}

    def read(self, line: str) -> None:
        if found := _TARGET.fullmatch(line):
            self._target = f"{found[2] or found[3]} "
            self._file = found[1] if found[1] and not found[1].startswith("src/") else ""
        elif re.fullmatch(r"running \d+ tests?", line):
            self.begin()
        elif found := _RESULT.fullmatch(line):
            if found[2] == "FAILED":
                self._failure(found[1], is_result=True)
            else:
                kind = self.passes if found[2] == "ok" else self.skips
                kind.append((self._target + found[1], self._file))
        elif found := _OUTPUT.fullmatch(line):
            self.current, self._listing = self._failure(found[1]), False
        elif line == "failures:":
            self.current, self._listing = None, True
        elif line.startswith("test result: "):
            self.total(count("passed", line), count("failed", line), count("ignored", line))
            self._failing, self._listing = {}, False
        elif self._listing and (found := re.fullmatch(f"    {_NAME}", line)):
            self._failure(found[1])
        elif re.match(r"error: (?:doc)?test failed, to rerun", line):
            self._cut_short = True
        elif re.match(r"error: \d+ targets? failed:", line):
            self._cut_short = False  # only --no-fail-fast prints this
        elif re.match(r"error: could not compile|  process didn't exit .*\(signal", line):
            self.broken = True
        elif self.current and (found := _PANIC.fullmatch(line)):
            self.current.said = [found[1]] if found[1] else []  # drops what the test printed
        else:
            self.explain(line, _AFTER_MESSAGE)

    def _failure(self, test: str, is_result: bool = False) -> Failure:
        if is_result or test not in self._failing:
            self._failing[test] = self.fail(self._target + test, self._file)
            self.current = None
        return self._failing[test]

    def end(self) -> None:
        self.stopped |= self._cut_short
