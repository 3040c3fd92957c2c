"""Turns a log, and any JUnit files beside it, into a report."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from seams_evidence._reading.causes import cause_of, without_root
from seams_evidence._reading.junit import read_junit
from seams_evidence._reading.log import NOTE, log_lines, text_lines
from seams_evidence._reading.report import TASK_ERROR, RunReport
from seams_evidence._reading.runners.base import Runner
from seams_evidence._reading.runners.table import readers_for
from seams_facts.stopping import FAILS_FAST

LATE_ERROR = "an error after the summary"

_MOST_FAILURES = 10_000
# How docker compose, turbo and pnpm mark whose line it is.
_TASK_PREFIX = re.compile(r"^(?:[\w.-]+-\d+ +\| ?|[\w@/.-]+[: ]test(?!s: \d)[\w:-]*:(?: |$))")
_CUT = re.compile(
    r"\[\d+ (?:characters|lines) truncated\]|…\d+ (?:tokens|chars) truncated…|^<persisted-output>"
    r"|^\[Showing (?:lines|last) \d|\.\.\. ?\d+ (?:lines|bytes) truncated ?\.\.\."
    r"|^\.\.\.output truncated"
)
_ERRORS = {
    "a coverage floor": re.compile(
        r"FAIL Required test coverage|(?:ERROR: )?Coverage failure: |Jest: .*threshold.* not met"
        r"|ERROR: Coverage for |SimpleCov failed|\w+ coverage \(.*\) is below|.*Rule violated for "
        r"|[#ℹ] Error: .* coverage does not meet"
    ),
    "unhandled errors": re.compile(
        r"⎯+ Unhandled | +Errors  \d+ error|[#ℹ] Error: .*asynchronous activity"
        r"|Segmentation fault|Aborted \(core|Killed$"
    ),
    TASK_ERROR: re.compile(
        r"g?make(?:\[\d+\])?: \*\*\* |npm (?:ERR!|error) |\s*ELIFECYCLE|error Command failed"
        r"|error: (?:[Rr]ecipe .* failed|script .* exited)|rake aborted!|\s+\S+: FAIL code "
        r"|\s+evaluation failed|nox > .* failed|(?:\[\w+\] )?BUILD FAIL|\s*ERROR +run failed"
    ),
}
_AFTERWORD = re.compile(r"FAIL$|[#ℹ] (?:suites|pass|fail|cancelled|skipped|todo|duration_ms) \d")
_LOOKS_WRONG = re.compile(
    r"Traceback \(most|\w*(?:Error|Exception): |(?:error|ERROR|FAIL(?:ED)?|fatal)\b|\[ERROR\]"
    r"|Found \d+ errors?|✖ \d+ problems? \([1-9]|\S+: error\b"
)


def read_report(
    log_path: str | os.PathLike[str],
    junit_files: Sequence[str | os.PathLike[str]] = (),
    *,
    root: str | os.PathLike[str] = "",
    command: str = "",
) -> RunReport:
    """What a log shows, filled in from JUnit files where it shows too little.

    root: the checkout in which it ran, so that names and causes are the same in any other.
    command: what was run. Most runners do not say that they were told to stop early.
    """
    return _read(lambda: log_lines(log_path), junit_files, os.fspath(root), command)


def read_output(output: str, *, root: str | os.PathLike[str] = "", command: str = "") -> RunReport:
    """As `read_report`, for output that is already in memory."""
    return _read(lambda: text_lines(output), (), os.fspath(root), command)


def read_runs(
    output: str, *, root: str = "", command: str = "", joins_packages: bool = False
) -> list[RunReport]:
    """A report for each closing summary, in an output that holds several runs.

    joins_packages: Go sums up each package, so take a run to last until one comes again.
    """
    lines = list(text_lines(output))
    readers, ends, summaries = readers_for(iter(lines)), [0], 0
    packages: set[str] = set()
    for number, line in enumerate(lines, 1):
        for reader in readers if line else ():
            reader.read(line)
        is_summary = summaries < (summaries := sum(reader.summaries for reader in readers))
        package = "".join(line.split("\t")[1:2]).partition(" ")[0] if is_summary else ""
        if joins_packages and package and packages and package not in packages:
            ends[-1] = number
        elif is_summary:
            ends.append(number)
            packages = set()
        elif ends[1:] and (_AFTERWORD.match(line) or _ERRORS[TASK_ERROR].match(line)):
            # Until the next run prints anything, these lines are about the last one.
            ends[-1] = number if not any(lines[ends[-1] : number - 1]) else ends[-1]
        packages.update(filter(None, [package]))
    ends[-1] = len(lines) if ends[1:] else 0
    parts = ("\n".join(lines[start:end]) for start, end in zip(ends, ends[1:]))
    return [read_output(part, root=root, command=command) for part in parts]


def _read(
    lines: Callable[[], Iterator[str]],
    junit_files: Sequence[str | os.PathLike[str]],
    root: str,
    command: str,
) -> RunReport:
    def own_lines() -> Iterator[str]:
        return filter(None, (_TASK_PREFIX.sub("", line) for line in lines()))

    readers, margin = readers_for(own_lines()), _Margin(command)
    for line in own_lines():
        margin.read(line)
        for reader in readers:
            summaries = reader.summaries
            reader.read(line)
            margin.has_late_error &= reader.summaries == summaries
    for reader in readers:
        reader.end()
    runs = [run for run in readers if run.summaries or run.under_way or run.failures or run.broken]
    if sum(len(run.failures) for run in runs) > _MOST_FAILURES:
        return RunReport(_names_of(runs), failed=_MOST_FAILURES, cut=True)
    if junit_files:
        runs = _with_junit(runs, read_junit(junit_files))
    return margin.applied_to(_summed(runs, root))


class _Margin:
    """What a log says around its runners' own lines."""

    def __init__(self, command: str) -> None:
        self.fails_fast = bool(FAILS_FAST.search(command))
        self.is_filtered = bool(re.search(r"--test-(?:name|skip)-pattern", command))
        self.is_cut = self.has_late_error = False
        self.errors: set[str] = set()

    def read(self, line: str) -> None:
        if line.startswith(NOTE) and "first failure" in line:
            self.fails_fast = True
        elif line.startswith(NOTE) or _CUT.search(line):
            self.is_cut = True
        self.fails_fast |= " -" in line and bool(FAILS_FAST.search(line))
        self.is_filtered |= line == "1..0"
        self.has_late_error |= bool(_LOOKS_WRONG.match(line))
        self.errors.update(kind for kind, sign in _ERRORS.items() if sign.match(line))

    def applied_to(self, report: RunReport) -> RunReport:
        error = next((kind for kind in _ERRORS if kind in self.errors), "")
        if not error and self.has_late_error and report.summarised and not report.failed:
            error = LATE_ERROR
        # node counts a file in which its filter chose no test as one test that passed.
        is_files = all(re.search(r"^\S+\.[cm]?[jt]s$", name) for name in report.passed_names)
        if self.is_filtered and is_files and report.passed == len(report.passed_names):
            report = report._replace(passed=0, passed_names=frozenset())
        if self.is_filtered and report.runners == ("node",):
            report = report._replace(uncounted=False)
        stopped = report.stopped or (self.fails_fast and report.failed > 0)
        return report._replace(stopped=stopped, cut=self.is_cut, error_beside=error)


def _with_junit(runs: list[Runner], junit: Runner) -> list[Runner]:
    """The log's names come first, so that a test has one name with and without reports."""
    named = [failure for run in runs for failure in run.failures]
    counted = sum(run.failed for run in runs)
    is_uncounted = not named and any(run.uncounted for run in runs)
    if not runs or is_uncounted or len(named) < max(counted, junit.failed):
        junit.failed = max(counted, junit.failed)
        junit.broken |= any(run.broken for run in runs)
        junit.stopped |= any(run.stopped or run.under_way for run in runs)
        junit.name = runs[0].name if runs else junit.name
        return [junit] if len(junit.failures) >= len(named) else runs
    by_ending = {_ending(failure.name): failure for failure in junit.failures}
    if len(by_ending) == len(junit.failures):
        for failure in named:
            if not failure.said and (told := by_ending.get(_ending(failure.name))):
                failure.said = told.said
    return runs


def _ending(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", name.replace(".py::", "::"))[-2:])


def _summed(runs: list[Runner], root: str) -> RunReport:
    failures = [failure for run in runs for failure in run.failures]
    failing = _numbered([(each.name, each.file) for each in failures], root)
    passing = _numbered([each for run in runs for each in run.passes], root)
    skipping = _numbered([each for run in runs for each in run.skips], root)
    return RunReport(
        runners=_names_of(runs),
        passed=sum(run.passed if run.summaries else len(run.passes) for run in runs),
        failed=sum(max(run.failed, len(run.failures)) for run in runs),
        skipped=sum(run.skipped if run.summaries else len(run.skips) for run in runs),
        failures={name: cause_of(each, root) for name, each in zip(failing, failures)},
        passed_names=frozenset(passing),
        skipped_names=frozenset(skipping),
        files={name: file for name, file in {**passing, **skipping, **failing}.items() if file},
        uncounted=any(run.uncounted for run in runs),
        summarised=bool(runs) and all(run.summaries and not run.under_way for run in runs),
        broken=any(run.broken for run in runs),
        stopped=any(run.stopped for run in runs),
    )


def _names_of(runs: list[Runner]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(run.name for run in runs))


def _numbered(tests: Iterable[tuple[str, str]], root: str) -> dict[str, str]:
    """Each test's file. Two of one name stay two, so that neither can hide behind the other."""
    seen: Counter[str] = Counter()
    files: dict[str, str] = {}
    for printed, file in tests:
        numbered = name = without_root(printed, root) if "/" in printed else printed
        while numbered in files:
            seen[name] += 1
            numbered = f"{name} ({seen[name] + 1})"
        files[numbered] = (without_root(file, root) if file[:1] == "/" else file).removeprefix("./")
    return files
