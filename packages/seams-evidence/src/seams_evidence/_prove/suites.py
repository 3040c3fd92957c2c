"""The test commands that judge a file's breaks, and what a run of one shows."""

from __future__ import annotations

import re
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from seams_evidence._prove.source import Source
from seams_evidence._reading.log import log_lines
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.read import read_report
from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.weighing import is_suite
from seams_evidence._related.narrowing import related_check
from seams_evidence._related.search import Related
from seams_facts.checks import Check
from seams_facts.globs import matches_any

HANG, UNNAMED = "a hang", "a test without a name"
_NEAREST = 3
# A result from Go's cache is no run, and what vet dislikes in a broken line is no test's doing.
_ALWAYS = {"go test": ["-count=1", "-vet=off"]}
_STOP_EARLY = {
    "pytest": ["-x"],
    **{tool: ["--failfast"] for tool in ("unittest", "manage.py test")},
    **{tool: ["--bail"] for tool in ("jest", "mocha", "tap", "bun test")},
    **{tool: ["--fail-fast"] for tool in ("rspec", "rails test", "ava", "jasmine", "gradle")},
    "vitest": ["--bail=1"],
    "go test": [*_ALWAYS["go test"], "-failfast"],
    "mvn": ["-Dsurefire.skipAfterFailureCount=1"],
}
# A compiler's or a linter's complaint about the file.
_COMPLAINT = r"^\S*FILE:\d+(?::\d+: (?!warning|note)|: error)|FILE\n\s+\d+:\d+ +error "


@dataclass(eq=False)
class Suite:
    """One command. `quick` stops at the first failure, and `whole` is the check it was cut from.

    passes: how often it has passed. names_tests: its runner is one whose output Seams reads.
    problem: why it cannot be used.
    """

    quick: Check
    thorough: Check
    whole: Check
    passes: int = 0
    names_tests: bool = False
    problem: str = ""
    first_run: threading.Lock = field(default_factory=threading.Lock)

    def widen(self) -> bool:
        """Run the whole check from now on, which may build what the tests need."""
        was_narrow = self.quick is not self.whole
        self.quick = self.thorough = self.whole
        return was_narrow


class Suites:
    """For each changed file and each check, the commands to run in turn, nearest tests first."""

    def __init__(
        self, root: str, checks: Sequence[Check], related: Related, changed: Collection[str]
    ) -> None:
        self._root, self._related, self._changed = root, related, changed
        self._checks = [check for check in checks if check.kind == "check" and is_suite(check)]
        self._by_command: dict[tuple[str, str], Suite] = {}

    def of(self, path: str) -> list[list[Suite]]:
        """A suite that needs services or a browser is used only when no other will do."""
        covering = [c for c in self._checks if not c.covers or matches_any(c.covers, [path])]
        light = [check for check in covering if not (check.needs_services or check.end_to_end)]
        tests = sorted(self._related.by_file[path], key=lambda test: test not in self._changed)
        for checks in (light, covering):
            ladders = [ladder for check in checks if (ladder := self._cut(check, path, tests))]
            if ladders:
                distinct = {tuple(ladder): ladder for ladder in ladders}.values()
                return sorted(distinct, key=lambda ladder: ladder[0].quick is ladder[0].whole)
        # A test can reach a file in ways that no search finds, such as by starting the program.
        return [[self._suite(check, check, check)] for check in light or covering]

    def _cut(self, check: Check, path: str, tests: list[str]) -> list[Suite]:
        near, rest = tests[:_NEAREST], tests[_NEAREST:]
        # A runner that follows imports itself finds the rest when it is given the changed file.
        steps = [{near[0]: tuple(near)}, {path: tuple(rest)}] if rest else [{path: tuple(near)}]
        ladder = []
        for related in map(Related, steps):
            if quick := related_check(check, self._root, related, _STOP_EARLY):
                thorough = related_check(check, self._root, related, _ALWAYS) or quick
                ladder.append(self._suite(quick, thorough, check))
        return list(dict.fromkeys(ladder))

    def _suite(self, quick: Check, thorough: Check, whole: Check) -> Suite:
        key = (quick.directory, quick.command)
        return self._by_command.setdefault(key, Suite(quick, thorough, whole))


class Run(NamedTuple):
    """failed: the tests that failed. With none, and no pass either, the run proves nothing."""

    outcome: Outcome
    report: RunReport
    passed: bool
    failed: frozenset[str] = frozenset()


def read_run(outcome: Outcome, suite: Suite, root: str, broken: Source | None) -> Run:
    report = read_report(outcome.log_path, root=root)
    if outcome.timed_out:
        return Run(outcome, report, False, frozenset([HANG]))
    # A coverage floor or a linter after the tests is not a test that failed.
    is_green = report.finished and not report.failed and not report.no_test_ran
    if outcome.passed or (is_green and report.error_beside == "a coverage floor"):
        return Run(outcome, report, True)
    if broken and _did_not_load(outcome.log_path, root, broken):
        return Run(outcome, report, False)
    if report.broken or is_green:
        return Run(outcome, report, False)
    has_begun = bool(report.runners) or not suite.names_tests
    return Run(outcome, report, False, frozenset(report.failures or [UNNAMED] * has_begun))


def for_a_trial(check: Check) -> Check:
    """Broken code may eat all memory, and should then be the first that Linux ends."""
    first_to_go = "{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null || :"
    # Bootsnap would miss a file that is replaced within the second.
    env = {**check.env, "DISABLE_BOOTSNAP_COMPILE_CACHE": "1"}
    return replace(check, command=f"{first_to_go}; {check.command}", env=env)


def _did_not_load(log_path: str, root: str, broken: Source) -> bool:
    # A tool names the file from the root of the disk, or from whichever folder it started in.
    parts = broken.path.split("/")
    names = [f"{root}/{broken.path}", *("/".join(parts[n:]) for n in range(len(parts)))]
    name = rf"(?<![\w.-])(?<![\w.-]/)(?:\.\.?/)*(?:{'|'.join(map(re.escape, names))})"
    pattern = f"{_COMPLAINT}|{broken.language.not_loaded}".replace("FILE", name)
    return bool(re.search(pattern, "\n".join(log_lines(log_path)), re.MULTILINE))
