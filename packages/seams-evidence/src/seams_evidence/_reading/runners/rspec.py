"""RSpec. No format of its own marks a passing example, so only the others are named."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_RERUN = re.compile(r"rspec '?(?:\./)?(.+?)(?::\d+|\[[\d:,]+\])'? # (.*)")
_TOTAL = re.compile(r"\d+ examples?, \d+ failures?.*")
_FRAME = re.compile(r" +# \S+:\d+|\S")


class Reader(Runner):
    name = "rspec"
    _section = _pending = ""

    def __init__(self) -> None:
        super().__init__()
        self._explained: dict[str, list[Failure]] = {}

    def read(self, line: str) -> None:
        if found := _RERUN.fullmatch(line):
            failure = (self._explained.get(found[2]) or [Failure()]).pop(0)
            failure.name, failure.file = f"{found[1]} {found[2]}", found[1]
            self.failures.append(failure)
        elif _TOTAL.fullmatch(line):
            failed, pending = count("failure", line), count("pending", line)
            self.total(count("example", line) - failed - pending, failed, pending)
            self.broken |= "outside of examples" in line
            self._section = ""
        elif line == "Failures:" or line.startswith("Pending: "):
            self._section = line.partition(":")[0]
        elif self._section and (found := re.fullmatch(r"  \d+\) (.*)", line)):
            if self._section == "Pending":
                self._pending = found[1]
            else:
                self.current = Failure()
                self._explained.setdefault(found[1], []).append(self.current)
        elif self._pending and (found := re.match(r" +# \./(\S+_spec\.rb):\d+", line)):
            self.skips.append((f"{found[1]} {self._pending}", found[1]))
            self._pending = ""
        else:
            self.under_way |= bool(self.current) and "Failure/Error" in line
            self.explain(line, _FRAME)
