"""Spends a budget on a change's lines, in as many checkouts as are worth opening."""

from __future__ import annotations

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from seams_evidence._prove.bench import Bench, DamagedError, Place
from seams_evidence._prove.judging import Catch, Judge, OutOfTimeError
from seams_evidence._prove.targets import Target
from seams_evidence._receipts.proofs import NOT_REACHED, NOT_TRIED, ProvedLine
from seams_ledger import SeamsError

Opener = Callable[[], AbstractContextManager[Place]]
Progress = Callable[[int, int], object]

_ROUNDS = 4
# A test that fails at random must then fail twice and pass this often, to hold a line by luck.
_PASSES_TO_TRUST = 5


class Session:
    def __init__(
        self,
        judge: Judge,
        open_place: Opener,
        jobs: int,
        progress: Progress,
    ) -> None:
        self._judge, self._total = judge, 0
        self._open_place, self._jobs, self._progress = open_place, jobs, progress
        self._found: dict[Target, ProvedLine | Catch] = {}
        self._waiting: deque[Target] = deque()
        self._benches: list[Bench] = []
        self._places = contextlib.ExitStack()
        self._opening_seconds = 0.0
        self._is_careful = False
        self._threads: list[threading.Thread] = []
        self._errors: list[BaseException] = []

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self._judge.deadline = 0  # which stops the other threads
        self._places.close()

    def run(self, targets: Sequence[Target]) -> list[ProvedLine]:
        """A later round tries again what a flaky test or a damaged checkout put in doubt."""
        self._total = max(self._total, len(targets))
        for _ in range(_ROUNDS):
            self._waiting = deque(target for target in targets if not self._result(target))
            if self._waiting and time.monotonic() < self._judge.deadline:
                self._round()
        return [self._result(target) or self._undecided(target) for target in targets]

    def _round(self) -> None:
        self._is_careful |= any(bench.is_damaged for bench in self._benches)
        self._benches = [bench for bench in self._benches if not bench.is_damaged]
        for target in self._waiting:
            self._found.pop(target, None)
        if not self._benches:
            self._places.close()
        first, *others = self._benches or [self._open()]
        for bench in others:
            self._in_thread(bench)
        self._work(first, is_first=True)
        while self._threads:
            self._threads.pop().join()
        if self._errors:
            raise self._errors[0]

    def _open(self) -> Bench:
        started = time.monotonic()
        bench = Bench(self._places.enter_context(self._open_place()))
        self._opening_seconds = time.monotonic() - started
        self._benches.append(bench)
        return bench

    def _in_thread(self, bench: Bench | None) -> None:
        def work() -> None:
            try:
                # The first checkout goes on alone if a second cannot be had.
                with contextlib.suppress(SeamsError):
                    self._work(bench or self._open())
            except BaseException as error:
                self._errors.append(error)

        # On Ctrl-C nobody waits for it: its run's supervisor ends the tests when we are gone.
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    def _work(self, bench: Bench, *, is_first: bool = False) -> None:
        try:
            with contextlib.suppress(OutOfTimeError):
                while target := self._next():
                    self._try(bench, target)
                    if is_first:
                        self._add_checkouts(bench)
            self._judge.confirm(bench)
            self._build_trust(bench)
        except DamagedError:
            bench.is_damaged = True

    def _next(self) -> Target | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

    def _try(self, bench: Bench, target: Target) -> None:
        try:
            self._found[target] = self._judge.try_line(bench, target)
            if self._is_careful:
                self._judge.confirm(bench)
        except DamagedError:
            if self._is_careful:
                why = "After its break, the tests no longer passed on the real code."
                self._found[target] = target.result(NOT_TRIED, why=why)
            raise
        self._progress(min(len(self._found), self._total), self._total)

    def _add_checkouts(self, bench: Bench) -> None:
        """Each costs its opening and a control run, so it needs more work than that to do."""
        run = max(bench.seconds.values(), default=0)
        left = self._judge.deadline - time.monotonic()
        while run and (count := len(self._threads) + 1) < self._jobs:
            share = min(len(self._waiting) * 2 * run / (count + 1), left)
            if share < self._opening_seconds + 2 * run:
                return
            self._in_thread(None)

    def _build_trust(self, bench: Bench) -> None:
        catches = [found for found in list(self._found.values()) if isinstance(found, Catch)]
        for suite in {catch.suite for catch in catches}.intersection(bench.seconds):
            while suite.passes < _PASSES_TO_TRUST:
                if time.monotonic() + bench.seconds[suite] > self._judge.deadline:
                    break
                self._judge.control_again(bench, suite)

    def _result(self, target: Target) -> ProvedLine | None:
        found = self._found.get(target)
        if isinstance(found, Catch):
            return found.line if self._judge.stands(found) else None
        return found

    def _undecided(self, target: Target) -> ProvedLine:
        if target in self._found:
            return target.result(
                NOT_TRIED, why="The tests that failed on its break proved unsteady."
            )
        return target.result(NOT_REACHED)
