"""Which tests failed, by name. What a log does not show in full is unknown, never clean."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from seams_evidence._reading.log import NOTE, log_lines
from seams_evidence._reading.runners import RUNNERS
from seams_facts.checks import FAILS_FAST

_MOST_NAMES = 10_000
_LARGEST_REPORT = 16 << 20
_NO_REPORTS_IN = frozenset((".git", "node_modules", ".venv", "venv", "site-packages"))
_LOAD_ERROR = re.compile(r"collection failure|Test suite failed to run|\[build failed\]")
# How docker compose, turbo and pnpm mark whose line it is.
_TASK_PREFIX = re.compile(r"^(?:[\w.-]+-\d+ +\| |[\w@/.-]+[: ]test[\w:-]*: )")


@dataclass(frozen=True)
class Failures:
    """The names that a run shows. `broken` and `stopped` are as in `runners.Runner`."""

    names: frozenset[str] = frozenset()
    broken: bool = False
    stopped: bool = False

    @property
    def complete(self) -> bool:
        return bool(self.names) and not self.broken and not self.stopped

    def beyond(self, base: Failures) -> list[str] | None:
        """The tests that fail here and not on the base, or None when that cannot be told."""
        # A base that stopped early is a fair yardstick only for a run that stopped there too.
        if not base.names or base.broken or (base.stopped and not base.names <= self.names):
            return None
        return sorted(self.names - base.names) or ([] if self.complete else None)


def read_failures(
    log_path: str | os.PathLike[str], junit_files: Iterable[str | os.PathLike[str]] = ()
) -> Failures:
    """What a run's log shows, or its JUnit reports where the log names too few."""
    runners = [runner() for runner in RUNNERS]
    cut = False
    for line in filter(None, log_lines(log_path)):
        cut = cut or line.startswith(NOTE) or bool(FAILS_FAST.search(line))
        own = _TASK_PREFIX.sub("", line)
        for runner in runners:
            runner.read(own)
            if len(runner.names) > _MOST_NAMES:
                return Failures(broken=True)
    names = [name for runner in runners for name in runner.names]
    broken = any(runner.broken for runner in runners)
    stopped = cut or any(runner.stopped for runner in runners)
    if not names or any(runner.counted > len(runner.names) for runner in runners):
        reported = _read_reports(junit_files)
        broken |= not reported and bool(names or reported is None)
        names = reported or names
    return Failures(_numbered(names), broken, stopped)


def junit_reports(folder: str | os.PathLike[str], since: float) -> list[str]:
    """The JUnit XML files under a folder that were written since a moment."""
    reports = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NO_REPORTS_IN]
        for path in (Path(parent, name) for name in files if name.endswith(".xml")):
            if not path.is_symlink() and path.is_file() and path.stat().st_mtime >= since:
                with path.open("rb") as stream:
                    reports += [str(path)] if b"<testsuite" in stream.read(2048) else []
    return sorted(reports)


def _read_reports(paths: Iterable[str | os.PathLike[str]]) -> list[str] | None:
    """The failures in the reports. None when one is unreadable or shows a load error."""
    from junitparser import JUnitXml, JUnitXmlError, Skipped

    names = []
    for path in paths:
        try:
            if os.path.getsize(path) > _LARGEST_REPORT:
                return None
            cases = [case for suite in JUnitXml.fromfile(os.fspath(path)) for case in suite]
        except (OSError, SyntaxError, ValueError, LookupError, RecursionError, JUnitXmlError):
            return None
        for case in cases:
            if faults := [result for result in case.result if not isinstance(result, Skipped)]:
                said = f"{case.classname} {case.name} {faults[0].message}"
                if _LOAD_ERROR.search(said) or _is_whole_file(case.classname, case.name):
                    return None
                names.append("::".join(filter(None, (case.classname, case.name))))
    return names


def _is_whole_file(classname: str | None, name: str | None) -> bool:
    return not name or (classname in (name, "test") and bool(re.search(r"\.[cm]?[jt]sx?$", name)))


def _numbered(names: list[str]) -> frozenset[str]:
    """Two failures of one name stay two, so that the second cannot hide behind the first."""
    return frozenset(
        f"{name} ({number})" if number > 1 else name
        for name, count in Counter(names).items()
        for number in range(1, count + 1)
    )
