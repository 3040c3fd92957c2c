"""Decides whether the tests notice a line's break, trusting neither them nor the checkout."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from seams_evidence._prove.bench import Bench, DamagedError
from seams_evidence._prove.breaks import Break
from seams_evidence._prove.source import Source
from seams_evidence._prove.suites import HANG, UNNAMED, Run, Suite
from seams_evidence._prove.targets import Target
from seams_evidence._reading.output import could_not_run, first_trouble
from seams_evidence._receipts.proofs import HELD, NOT_TRIED, SURVIVED, ProvedLine
from seams_gate.text import as_data, listed

_FAILURES_TO_CATCH = 2
_RUNS_OF_A_BREAK = 5
_RUNS_OF_A_CONTROL = 3
_GARBAGE = b")]} seams prove: this file must not load {[(\n"
_NOT_LOADED = "No test loads this file."


class OutOfTimeError(Exception):
    pass


class _UndecidedError(Exception):
    """No break of this line can prove anything, for the reason given."""


@dataclass
class Catch:
    """It stands once its suite has passed in that checkout again, unless its tests prove flaky."""

    line: ProvedLine
    suite: Suite
    tests: frozenset[str]
    is_confirmed: bool = False


class Judge:
    """Its methods are called from one thread for each bench.

    ladders: gives a file's suites, as `Suites.of` does.
    neighbours: gives the other source files in a file's folder. None for a file with no tests.
    """

    def __init__(
        self,
        ladders: Callable[[str], Sequence[Sequence[Suite]]],
        neighbours: Callable[[str], list[str] | None],
        deadline: float,
    ) -> None:
        self.deadline = deadline
        self.flaky: set[str] = set()
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._ladders, self._neighbours = ladders, neighbours
        self._unconfirmed: dict[Bench, list[Catch]] = defaultdict(list)
        self._is_loaded: dict[str, bool] = {}
        self._elsewhere: set[str] = set()

    def try_line(self, bench: Bench, target: Target) -> ProvedLine | Catch:
        source = target.source
        try:
            if source.path in self._elsewhere:
                raise _UndecidedError("The tests do not run the checkout's copy of this file.")
            if self._is_loaded.get(source.path) is False:
                return target.result(SURVIVED, target.breaks[0], _NOT_LOADED)
            for tried in target.breaks:
                if found := self._judge_break(bench, target, tried):
                    return found
        except _UndecidedError as why:
            return target.result(NOT_TRIED, why=str(why))
        return target.result(NOT_TRIED, why="No break of it compiles and loads.")

    def stands(self, catch: Catch) -> bool:
        return catch.is_confirmed and not catch.tests <= self.flaky

    def confirm(self, bench: Bench) -> None:
        """Show that the tests which failed in this checkout pass there on the real code."""
        for suite in dict.fromkeys(catch.suite for catch in self._unconfirmed[bench]):
            self.control_again(bench, suite)

    def control_again(self, bench: Bench, suite: Suite) -> None:
        if not self._control(bench, suite, lambda: 2 * bench.hang_limit(suite)).passed:
            raise DamagedError

    def is_usable(self, bench: Bench, suite: Suite) -> bool:
        """Whether the suite passes here before anything is broken."""
        with suite.first_run:
            if not suite.passes and not suite.problem:
                self._first_control(bench, suite)
        is_new_here = suite not in bench.seconds and not suite.problem
        if is_new_here and not self._control(bench, suite).passed:
            raise DamagedError
        return not suite.problem

    def _judge_break(self, bench: Bench, target: Target, tried: Break) -> ProvedLine | Catch | None:
        """None for a break that does not compile or load."""
        source, edits = target.source, target.edits(tried)
        if source.is_known_not_to_parse(edits[source.path]):
            return None
        asked: list[Suite] = []
        unusable = []
        for ladder in dict.fromkeys(tuple(each) for path in edits for each in self._ladders(path)):
            for suite in ladder:
                if not self.is_usable(bench, suite):
                    unusable.append(suite.problem)
                    break
                if (tests := self._failing_tests(bench, suite, source, edits)) is None:
                    return None
                if tests:
                    self._is_loaded[source.path] = True
                    catch = Catch(target.result(HELD, tried), suite, tests)
                    self._unconfirmed[bench].append(catch)
                    return catch
            else:
                asked += ladder
        if not asked:
            self.problems += unusable
            raise _UndecidedError("Its tests do not pass in a trial checkout.")
        self.notes += [f"One suite was left out. {problem}" for problem in unusable]
        is_loaded = self._loads(bench, asked, source.path)
        return target.result(SURVIVED, tried, "" if is_loaded else _NOT_LOADED)

    def _failing_tests(
        self, bench: Bench, suite: Suite, source: Source, edits: Mapping[str, bytes]
    ) -> frozenset[str] | None:
        """The tests that fail on a break again and again. Empty if it passes, even once."""
        failures: Counter[str] = Counter()
        for number in range(_RUNS_OF_A_BREAK):
            # Stopping at a flaky test would hide the others.
            thorough = bool(self.flaky) or number >= _FAILURES_TO_CATCH
            run = self._run(bench, suite, edits, source, thorough=thorough)
            if run.passed:
                self.flaky.update(failures.keys() - {HANG})
                return frozenset()
            if not run.failed:
                return None
            failures.update(run.failed)
            again = {test for test, count in failures.items() if count >= _FAILURES_TO_CATCH}
            if again - self.flaky:
                return frozenset(again - self.flaky)
            if HANG in run.failed:  # The machine may only have become slower.
                self.control_again(bench, suite)
        raise _UndecidedError("Only flaky tests failed on its break.")

    def _loads(self, bench: Bench, suites: list[Suite], path: str) -> bool:
        """A break that went unnoticed says nothing if the tests run some other copy of the code."""

        def is_noticed(paths: list[str]) -> bool:
            edits = dict.fromkeys(paths, _GARBAGE)
            return any(
                all(not self._run(bench, suite, edits).passed for _ in range(1 + bool(self.flaky)))
                for suite in suites
            )

        if path not in self._is_loaded:
            is_loaded, near = is_noticed([path]), self._neighbours(path)
            if not is_loaded and near is not None and not (near and is_noticed(near)):
                self._elsewhere.add(path)
                self.problems.append(
                    f"The tests still pass with {as_data(path)} and the code beside it destroyed, "
                    "so they run another copy of it, or none. Have them load it from the "
                    "checkout, as an editable install does."
                )
                raise _UndecidedError("The tests do not run the checkout's copy of this file.")
            self._is_loaded[path] = is_loaded
        return self._is_loaded[path]

    def _run(
        self,
        bench: Bench,
        suite: Suite,
        edits: Mapping[str, bytes],
        broken: Source | None = None,
        *,
        thorough: bool = False,
    ) -> Run:
        owed = {suite, *(catch.suite for catch in self._unconfirmed[bench])}
        left = self._time_left(sum(bench.seconds[each] for each in owed))
        limit = bench.hang_limit(suite)
        run = bench.run(suite, min(left, limit), edits, broken, thorough=thorough)
        if run.outcome.timed_out and left < limit:
            raise OutOfTimeError
        if run.passed:
            self._passed(bench, suite)
        return run

    def _first_control(self, bench: Bench, suite: Suite) -> None:
        run = self._control(bench, suite)
        if not _has_tested(run) and not run.failed - {UNNAMED} and suite.widen():
            run = self._control(bench, suite)
        suite.names_tests = bool(run.report.runners)
        if not _has_tested(run):
            suite.problem = _control_problem(bench, suite, run)

    def _control(self, bench: Bench, suite: Suite, limit: Callable[[], float] | None = None) -> Run:
        """A run on the real code. A test that fails and then passes is flaky."""
        failed: set[str] = set()
        for _ in range(_RUNS_OF_A_CONTROL):
            run = bench.run(suite, limit() if limit else self._time_left(), thorough=bool(failed))
            if run.passed:
                self.flaky.update(failed)
                self._passed(bench, suite)
            elif run.outcome.timed_out and not limit:
                raise OutOfTimeError
            failed |= run.failed
            if not run.failed or run.outcome.timed_out or could_not_run(run.outcome):
                break
        return run

    def _passed(self, bench: Bench, suite: Suite) -> None:
        for catch in self._unconfirmed[bench]:
            catch.is_confirmed |= catch.suite is suite
        self._unconfirmed[bench] = [c for c in self._unconfirmed[bench] if not c.is_confirmed]

    def _time_left(self, kept_back: float = 0) -> float:
        if (left := self.deadline - time.monotonic() - kept_back) <= 0:
            raise OutOfTimeError
        return left


def _has_tested(run: Run) -> bool:
    return run.passed and not run.report.no_test_ran


def _control_problem(bench: Bench, suite: Suite, run: Run) -> str:
    log = run.outcome.log_path
    if run.passed:
        why = "it ran no test"
    elif run.report.failures:
        why = f"{listed(sorted(run.report.failures), 3)} failed"
    else:
        why = could_not_run(run.outcome) or first_trouble(log)
    move = bench.place.lacks(log) or "It must pass there, with no network and no credentials."
    return (
        f"The control run of `{as_data(suite.quick.command, 120)}` did not pass in a trial "
        f"checkout, before anything was broken ({as_data(why, 240)}). {move} Log: {log}"
    )
