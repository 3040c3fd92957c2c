"""pytest."""

from __future__ import annotations

import re

from seams_evidence._reading.runners.base import Failure, Runner, count

_ID = r"(?P<id>[^:\[ ][^:\[]*\.\w+::[^\[]+?(?:\[.*?\])?)"
_LISTED = re.compile(
    r"(?P<worker>\[gw\d+\] (?:\[[ \d%/]+\] )?)?"
    r"(?P<how>FAILED|ERROR|PASSED|SKIPPED|XFAIL|XPASS|SUBFAIL(?:ED)?)(?P<sub>[(\[].*?[)\]])? "
    rf"{_ID}(?: - (?P<why>.*))?"
)
_VERBOSE = re.compile(rf"{_ID}(?: <- \S+)? (?P<how>FAILED|ERROR|PASSED|SKIPPED|XFAIL|XPASS)\b")
_NOT_COLLECTED = re.compile(
    r"ERROR \S+\.py(?: - .*)?$|_+ ERROR collecting |INTERNALERROR>|ImportError while loading conft"
    r"|ERROR: (?:file or directory )?not found: "
)
_TOTAL = re.compile(
    r"=* ?(no tests ran|\d+ (?:passed|failed|skipped|deselected|x[a-z]+|errors?|warnings?)"
    r"(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))? ?=*"
)
_HEADING = re.compile(r"_+ (?:ERROR at \w+ of )?([^_ ].*|_\w.*) _+")
_PROGRESS = re.compile(r"(?:\S+\.py )?[.FEsxX]+ +\[ *\d+%\]")
# How much of an assertion's explanation follows depends on -v.
_BY_VERBOSITY = re.compile(
    r"\s*(?:Use -v|Full diff|Omitting|Common items|Matching attr|\.\.\.|\+ +(?:where|and) )"
)


class Reader(Runner):
    name = "pytest"

    def __init__(self) -> None:
        super().__init__()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._listed: list[Failure] = []
        self._as_they_ran: list[Failure] = []
        self._explained: dict[str, list[Failure]] = {}
        self._others: dict[str, str] = {}
        self._previous = self._statement = ""
        self._hearing = False

    def read(self, line: str) -> None:
        if found := _TOTAL.fullmatch(line):
            self.end()
            said = found[1]
            self.total(
                count("x?passed", said), count("failed|error", said), count("skipped|xfailed", said)
            )
        elif line.startswith("=") and " test session starts " in line:
            self.end()
            self.begin()
        elif line.startswith("=") and " short test summary info " in line:
            self._listed, self.current = [], None  # the tests printed those
        elif "::" in line and (found := _LISTED.fullmatch(line) or _VERBOSE.match(line)):
            self._result(found.groupdict())
        elif _NOT_COLLECTED.match(line):
            self.broken = True
        elif line.startswith(("!!!", "Fatal Python error: ")):
            self.stopped |= bool(re.search(r"stopping after|Interrupt|Exit:|Fatal", line))
        elif found := _HEADING.fullmatch(line):
            self.current = Failure()
            self._explained.setdefault(found[1], []).append(self.current)
        elif _PROGRESS.fullmatch(line):
            self.under_way = True
        elif line.startswith(("---", "===")):
            self.current = None
        elif self.current:
            self._traceback(self.current, line)
        self._previous = line

    def _result(self, found: dict[str, str]) -> None:
        self.under_way = True
        if found["how"] in ("PASSED", "XPASS", "SKIPPED", "XFAIL"):
            self._others[found["id"]] = found["how"]
            return
        name = " ".join(filter(None, (found["id"], found.get("sub"))))
        failure = Failure(name, name.partition("::")[0])
        if (why := found.get("why")) and not why.endswith("..."):
            failure.said, failure.is_brief = [why], True
        is_listed = "why" in found and not found["worker"]
        (self._listed if is_listed else self._as_they_ran).append(failure)

    def _traceback(self, failure: Failure, line: str) -> None:
        if line.startswith(">") or re.fullmatch(r"\S+:\d+: in \S+", self._previous):
            self._statement = line.lstrip("> ")
        if line != "E" and not line.startswith("E  "):
            return
        if self._previous != "E" and not self._previous.startswith("E  "):
            # Of a chain of exceptions, the last one is the cause.
            failure.said, failure.statement, self._hearing = [], self._statement, True
        self._hearing &= not _BY_VERBOSITY.match(line[1:])
        if self._hearing:
            failure.hear(line[1:])

    def end(self) -> None:
        listed = {failure.name for failure in self._listed}
        unlisted = [each for each in self._as_they_ran if each.name not in listed]
        for failure in self._listed + unlisted:
            heading = re.sub(r"::(?![^\[]*\]$)", ".", failure.name.partition("::")[2])
            if (shown := self._explained.get(heading)) and (told := shown.pop(0)).said:
                failure.said, failure.statement, failure.is_brief = told.said, told.statement, False
            self.failures.append(failure)
        for name, how in self._others.items():
            (self.passes if "PASS" in how else self.skips).append((name, name.partition("::")[0]))
        self._start_afresh()
