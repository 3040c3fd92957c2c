"""What a run's output says about its tests. What it does not show is unknown, never clean."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from seams_evidence._reading.causes import same_cause

TASK_ERROR = "the task's own error"


class RunReport(NamedTuple):
    """Several runs in one log are summed. With no `runners`, the output could not be read.

    failures: each failing test's cause. Compare causes with `same_cause`.
    passed_names, skipped_names: only those that the output shows.
    files: a test's file as far as the output tells, which may be only the end of its path.
    uncounted: more tests passed than `passed` says, as with `go test` without -v.
    summarised: every run that began has its runner's closing summary.
    broken: tests could not be loaded or built, or failed outside any test.
    stopped: the run ended before every test had its turn.
    cut: part of the output was left out.
    error_beside: the kind of error that stands beside the summary, such as `a coverage floor`.
    """

    runners: tuple[str, ...] = ()
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    failures: Mapping[str, str] = MappingProxyType({})
    passed_names: frozenset[str] = frozenset()
    skipped_names: frozenset[str] = frozenset()
    files: Mapping[str, str] = MappingProxyType({})
    uncounted: bool = False
    summarised: bool = False
    broken: bool = False
    stopped: bool = False
    cut: bool = False
    error_beside: str = ""

    @property
    def finished(self) -> bool:
        return self.summarised and not (self.broken or self.stopped or self.cut)

    @property
    def no_test_ran(self) -> bool:
        """Every test was skipped, or there was none."""
        return self.finished and not (self.passed or self.failed or self.uncounted)

    @property
    def green(self) -> bool:
        """The output alone shows a pass, for when a pipe hides the exit status."""
        return self.finished and not (self.failed or self.error_beside or self.no_test_ran)

    @property
    def complete(self) -> bool:
        """It finished with failures, names them all, and shows nothing else wrong."""
        is_all = 0 < self.failed <= len(self.failures)
        return self.finished and is_all and self.error_beside in ("", TASK_ERROR)

    def beyond(self, base: RunReport) -> list[str] | None:
        """The tests that fail here and not on the base, or there for another cause.

        Empty only for the same tests with the same causes in two finished runs. None when that
        cannot be told.
        """
        if not base.failures or base.broken or base.cut or base.failed > len(base.failures):
            return None
        # A base that stopped early is a fair yardstick only for a run that stopped there too.
        if not base.finished and not base.failures.keys() <= self.failures.keys():
            return None
        same = {
            name: name in base.failures
            and (None if self.cut else same_cause(cause, base.failures[name]))
            for name, cause in self.failures.items()
        }
        if new := sorted(name for name, is_same in same.items() if is_same is False):
            return new
        return [] if self.complete and base.finished and all(same.values()) else None
