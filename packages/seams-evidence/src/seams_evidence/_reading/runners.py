"""What each test runner prints about its failures. A new runner is one class and one row."""

from __future__ import annotations

import re


class Runner:
    """Reads a log one line at a time.

    names: each failure, free of line numbers and durations, which shift between commits.
    counted: how many failures the runner itself reported.
    broken: tests could not be loaded or built, or failed outside any test.
    stopped: the run ended before every test had its turn.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.counted = 0
        self.broken = False
        self.stopped = False

    def read(self, line: str) -> None:
        raise NotImplementedError


class Pytest(Runner):
    _FAILURE = re.compile(
        r"(?:FAILED|ERROR|SUBFAIL(?:ED)?(?P<sub>[(\[].*?[)\]])?) "
        r"(?P<id>[^:\[]+\.\w+::[^\[]+?(?:\[.*?\])?)(?: - .*)?"
    )
    _NOT_COLLECTED = re.compile(r"ERROR \S+\.py(?: - .*)?|_+ ERROR collecting .*|INTERNALERROR>.*")
    _TOTAL = re.compile(r"=* ?((?:\d+ [a-z ]+, )*\d+ [a-z ]+) in [\d.]+s(?: \([\d:]+\))? ?=*")
    _earlier_runs = 0

    def read(self, line: str) -> None:
        if found := self._FAILURE.fullmatch(line):
            self.names.append(" ".join(filter(None, found.group("id", "sub"))))
        elif line.startswith("=") and " short test summary info " in line:
            del self.names[self._earlier_runs :]  # the tests printed those
        elif found := self._TOTAL.fullmatch(line):
            self.counted += sum(map(int, re.findall(r"(\d+) (?:failed|error)", found[1])))
            self._earlier_runs = len(self.names)
        elif self._NOT_COLLECTED.fullmatch(line):
            self.broken = True
        elif line.startswith(("!!!", "Fatal Python error: ")):
            self.stopped |= bool(re.search(r"stopping after|Interrupt|Exit:|Fatal", line))


class Unittest(Runner):
    _FAILURE = re.compile(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)(.*)")
    _TOTAL = re.compile(r"FAILED \((.*)\)")

    def read(self, line: str) -> None:
        if found := self._FAILURE.fullmatch(line):
            method, owner, subtest = found.groups()
            self.broken |= "_FailedTest" in owner
            self.stopped |= method in ("setUpClass", "setUpModule")
            self.names.append(f"{owner.removesuffix('.' + method)}.{method}{subtest}")
        elif found := self._TOTAL.fullmatch(line):
            counts = re.findall(r"(?:^|, )(?:failures|errors)=(\d+)", found[1])
            self.counted += sum(map(int, counts))


class Jest(Runner):
    _FILE = re.compile(r" ?FAIL +((?:\S+ +)*?\S+\.\w+)(?: \([^()]*\))?")
    _TOTAL = re.compile(r"Tests: +(?:(\d+) failed)?.* total")
    _file = ""
    _repeating = False

    def read(self, line: str) -> None:
        if found := self._TOTAL.fullmatch(line):
            self.counted += int(found[1] or 0)
            self._file, self._repeating = "", False
        elif line == "Summary of all failing tests":
            self._repeating = True
        elif found := re.fullmatch(r"Test Suites: .*, (\d+) of (\d+) total", line):
            skipped = re.search(r"(\d+) skipped", line)
            self.stopped |= int(found[1]) + int(skipped[1] if skipped else 0) < int(found[2])
        elif found := self._FILE.fullmatch(line):
            self._file = found[1].removeprefix("./")
        elif line == "  ● Test suite failed to run":
            self.broken = True
        elif line.startswith("  ● ") and line != "  ● Console" and self._file:
            self.names += [] if self._repeating else [f"{self._file} › {line[4:]}"]


class Vitest(Runner):
    _FAILURE = re.compile(r" ?FAIL  +(\S.* > .*)")
    _NOT_LOADED = re.compile(r" ?FAIL  .* \[ .* \]|⎯+ (?:Unhandled Errors?|Failed Suites \d+) ⎯+")
    _TOTAL = re.compile(r" +(?P<of>Tests|Test Files)  (?P<parts>\d+ failed.*) \((?P<all>\d+)\)")

    def read(self, line: str) -> None:
        if self._NOT_LOADED.fullmatch(line):
            self.broken = True
        elif found := self._FAILURE.fullmatch(line):
            self.names.append(found[1])
        elif found := self._TOTAL.fullmatch(line):
            counts = [int(count) for count in re.findall(r"\d+", found["parts"])]
            self.counted += counts[0] if found["of"] == "Tests" else 0
            self.stopped |= sum(counts) < int(found["all"])


class _Node(Runner):
    """Both of node's reporters nest by indenting, and fail a suite after its children."""

    def __init__(self) -> None:
        super().__init__()
        self._suites: dict[int, str] = {}
        self._last_failure_depth = -1

    def _open(self, depth: int, title: str) -> None:
        self._suites = {d: t for d, t in self._suites.items() if d < depth} | {depth: title}
        self._last_failure_depth = min(self._last_failure_depth, depth)

    def _fail(self, depth: int, title: str) -> None:
        if depth == 0 and re.fullmatch(r"\S+\.[cm]?[jt]sx?", title):
            self.broken |= self._last_failure_depth <= 0  # a file that failed as a whole
        elif self._last_failure_depth <= depth:
            outer = [suite for d, suite in self._suites.items() if d < depth]
            self.names.append(" > ".join([*outer, title]))
        self._last_failure_depth = depth


class NodeTap(_Node):
    _SUITE = re.compile(r"( *)# Subtest: (.*)")
    _FAILURE = re.compile(r"( *)not ok \d+ (?:- )?(.*?)( # (?i:TODO|SKIP)\b.*)?")

    def read(self, line: str) -> None:
        if found := self._SUITE.fullmatch(line):
            self._open(len(found[1]), found[2])
        elif (found := self._FAILURE.fullmatch(line)) and not found[3]:
            self._fail(len(found[1]), re.sub(r" # time=[\d.]+m?s$", "", found[2]))
        elif line.lstrip().startswith("Bail out!"):
            self.stopped = True


class NodeSpec(_Node):
    _SUITE = re.compile(r"( *)▶ (.*)")
    _FAILURE = re.compile(r"( *)✖ (.*) \([\d.]+ms\)")
    _repeating = False

    def read(self, line: str) -> None:
        if line == "✖ failing tests:":
            self._repeating = True
        elif re.match(r"ℹ tests \d| *[✔▶] ", line) and self._repeating:
            self._repeating = False  # another run has begun
        if found := self._SUITE.fullmatch(line):
            self._open(len(found[1]), found[2])
        elif not self._repeating and (found := self._FAILURE.fullmatch(line)):
            self._fail(len(found[1]), found[2])


class Go(Runner):
    _FAILURE = re.compile(r" *--- FAIL: (\S+)(?: \(.*\))?")
    _PACKAGE = re.compile(r"FAIL\t(\S+)\s.*")
    _placed = 0

    def read(self, line: str) -> None:
        if found := self._FAILURE.fullmatch(line):
            if self.names[self._placed :] and found[1].startswith(self.names[-1] + "/"):
                self.names.pop()  # it failed because this subtest did
            self.names.append(found[1])
        elif found := self._PACKAGE.fullmatch(line):
            waiting = self.names[self._placed :]
            self.broken |= not waiting
            self.names[self._placed :] = [f"{found[1]} {name}" for name in waiting]
            self._placed = len(self.names)
        elif line.startswith("panic: "):
            self.stopped = True


class Cargo(Runner):
    _TARGET = re.compile(r" +(?:Running .*deps/([\w-]+?)-[0-9a-f]+\)?|Doc-tests (\S+))")
    _FAILURE = re.compile(r"test (.+?)(?: \(line \d+\))?(?: - [a-z ]+)? \.\.\. FAILED")
    _TOTAL = re.compile(r"test result: FAILED\. \d+ passed; (\d+) failed.*")
    _target = ""

    def read(self, line: str) -> None:
        if found := self._TARGET.fullmatch(line):
            self._target = f"{found[1] or found[2]} "
        elif found := self._FAILURE.fullmatch(line):
            self.names.append(self._target + found[1])
        elif found := self._TOTAL.fullmatch(line):
            self.counted += int(found[1])
        elif re.match(r"error: (?:doc)?test failed, to rerun", line):
            self.stopped = True
        elif re.match(r"error: \d+ targets? failed:", line):
            self.stopped = False  # only --no-fail-fast prints this
        elif re.match(r"error: could not compile|  process didn't exit .*\(signal", line):
            self.broken = True


class RSpec(Runner):
    _FAILURE = re.compile(r"rspec '?(?:\./)?(.+?)(?::\d+|\[[\d:,]+\])'? # (.*)")
    _TOTAL = re.compile(r"\d+ examples?, (\d+) failures?(.*)")

    def read(self, line: str) -> None:
        if found := self._FAILURE.fullmatch(line):
            self.names.append(f"{found[1]} {found[2]}")
        elif found := self._TOTAL.fullmatch(line):
            self.counted += int(found[1])
            self.broken |= "outside of examples" in found[2]


class Mocha(Runner):
    _TOTAL = re.compile(r"  (\d+) failing")
    _next = _last = 0
    _title = ""

    def read(self, line: str) -> None:
        if found := self._TOTAL.fullmatch(line):
            self.counted += int(found[1])
            self._next, self._last = 1, int(found[1])
        elif 0 < self._next <= self._last and line.startswith(f"  {self._next}) "):
            self._title = line.partition(") ")[2]
            self._next += 1
        elif self._title:
            self._title = f"{self._title} > {line.strip()}"[:1000]
        if self._title.endswith(":"):
            self.stopped |= bool(re.search(r'"(?:before|after) (?:all|each)" hook', self._title))
            self.names.append(self._title[:-1])
            self._title = ""


RUNNERS = (Pytest, Unittest, Jest, Vitest, NodeTap, NodeSpec, Go, Cargo, RSpec, Mocha)
