"""Runs checks on the work tree's code, and stores a receipt as each one ends."""

from __future__ import annotations

import contextlib
import math
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass

from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run, first_trouble, telling_lines
from seams_evidence._reading.read import read_report
from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.carried import remember_inputs
from seams_evidence._receipts.current import receipts_of, stored_evidence
from seams_evidence._receipts.runs import Run
from seams_evidence._receipts.store import FAILED, PASSED, Receipt
from seams_evidence._receipts.surroundings import environment_stamp, setup_stamp
from seams_evidence._receipts.weighing import is_suite
from seams_evidence._running.logged import VERIFYING, how_it_ended, show_log
from seams_evidence._verify.baseline import Baseline, report_of
from seams_evidence._verify.dependencies import missing_dependency
from seams_evidence._verify.earning import moved_code, note_moved, says_nothing, store
from seams_evidence._verify.places import WorkTree
from seams_evidence._verify.recording import Recorder
from seams_evidence._verify.report import (
    AFTER_A_FAILURE,
    COULD_NOT_RUN,
    MOVED,
    SKIPPED,
    Report,
    Result,
)
from seams_facts.checks import STANDS_IN, Check
from seams_facts.settings import SETTINGS_FILE
from seams_facts.snapshots import Snapshot, fingerprint
from seams_gate.text import as_data, clipped, listed
from seams_ledger import WrongUseError
from seams_ledger.files import LockBusyError


@dataclass
class Verification:
    """One run of whole checks, or of the one command that `narrow` identifies."""

    place: WorkTree
    fresh: bool = False
    baseline: Baseline | None = None
    narrow: str = ""
    fail_fast: bool = False

    def __post_init__(self) -> None:
        self.repository, self.settings = self.place.repository, self.place.settings
        self.echo = self.place.echo
        self._receipts = receipts_of(self.repository)
        self._baseline = self.baseline or Baseline(self.repository, self.settings)
        self._notes: list[str] = []
        self._joined_since = math.inf

    def run(self, checks: Sequence[Check]) -> Report:
        if os.environ.get(VERIFYING) == self.repository.root:
            raise WrongUseError(
                "A check runs `seams verify`, which would wait for itself: "
                f"name the real commands in {SETTINGS_FILE}."
            )
        with contextlib.ExitStack() as held:
            turn = self._take_turn(held)
            self._snapshot = held.enter_context(self.place).look()
            ran: list[tuple[Snapshot, Result]] = []
            for check in checks:
                ran.append((self._snapshot, self._result_of(check, turn)))
                if self.fail_fast and not ran[-1][1].ok:
                    break
        for snapshot, result in ran:
            if result.receipt and (moved := self._moved_since(snapshot)):
                result.detail = f"{result.outcome}, then the code changed: {listed(moved)}"
                result.outcome, result.moved = MOVED, moved
        results = [result for _, result in ran]
        results += [Result(check.name, SKIPPED, AFTER_A_FAILURE) for check in checks[len(ran) :]]
        self._notes += self.place.notes(results, self._snapshot)
        return Report(self._fingerprint(), results, self._notes)

    def _take_turn(self, held: contextlib.ExitStack) -> Run | None:
        """Wait for a run under way. With nowhere to write there is no turn to take."""
        # A narrow check does not queue behind a long suite.
        lane = f"narrow-{self.narrow[:2]}" if self.narrow else "checks"
        try:
            folder = self._receipts.writable_folder()
            if folder != self._receipts.folder:
                self._notes.append(
                    "Receipts could not be stored in the git directory, which is read-only here. "
                    f"They are in {folder} until a hook moves them."
                )
            turn, waiting_for = Run(folder, lane), None
            while True:
                with contextlib.suppress(LockBusyError):
                    return held.enter_context(turn)
                check, started = turn.announced() or (waiting_for, time.time())
                self._joined_since = min(self._joined_since, started)
                if check != waiting_for:
                    self.echo(f"Joining the run under way, which is on {as_data(check or '')}.")
                    waiting_for = check
        except OSError:
            return None

    def _result_of(self, check: Check, turn: Run | None) -> Result:
        if reused := self._reused(check):
            return reused
        if turn:
            with contextlib.suppress(OSError):
                turn.announce(check.name)
        before = self._snapshot
        outcome, lines = self.place.run(check)
        self._snapshot = self.place.look()
        status = None if outcome.timed_out else outcome.status
        result = Result(check.name, PASSED if outcome.passed else FAILED, narrow=bool(self.narrow))
        result.exit_status, result.seconds = status, round(outcome.seconds, 2)
        result.log, result.lines = outcome.log_path, lines
        if check.kind == "setup":
            result.detail = "a setup step is no evidence"
            if cause := could_not_run(outcome):
                result.outcome, result.detail = COULD_NOT_RUN, cause
        elif moved := self._moved_since(before):
            recorder = Recorder(self.repository, self.settings, self._snapshot)
            receipt, report = self._read(recorder, check, outcome)
            note_moved(self.repository, receipt)
            if report.failures and not outcome.passed:
                self._note_debts(recorder, receipt._replace(finished=False), report)
            result.detail = f"{result.outcome}, but the code changed while it ran: {listed(moved)}"
            result.outcome, result.moved = MOVED, moved
        elif cause := self._why_no_verdict(check, outcome):
            result.outcome, result.detail = COULD_NOT_RUN, cause
        else:
            self._record(check, outcome, result)
        if check.reason.startswith(STANDS_IN):
            result.detail += f"; {as_data(check.reason, 160)}"
        return result

    def _why_no_verdict(self, check: Check, outcome: Outcome) -> str | None:
        cause = says_nothing(outcome, check.command, bool(self.narrow) or is_suite(check))
        if cause or outcome.passed or outcome.timed_out:
            return cause
        return missing_dependency(self.repository, self.settings, self._snapshot, outcome.log_path)

    def _read(self, recorder: Recorder, check: Check, run: Outcome) -> tuple[Receipt, RunReport]:
        report = report_of(run, self.place.root, check.command)
        status = None if run.timed_out else run.status or int(not run.passed)
        receipt = recorder.receipt(check, self.narrow, status, run.seconds, report)
        receipt = receipt._replace(by_summary=status not in (None, run.status))
        return receipt._replace(log=run.log_path, environment=environment_stamp()), report

    def _record(self, check: Check, outcome: Outcome, result: Result) -> None:
        recorder = Recorder(self.repository, self.settings, self._snapshot)
        receipt, report = self._read(recorder, check, outcome)
        self._store(result, receipt)
        self._note_debts(recorder, receipt, report)
        result.take_counts(receipt)
        if outcome.passed:
            command = clipped(check.headline(), 80)
            result.detail = "; ".join(filter(None, (receipt.counts(), command)))
            remember_inputs(self._receipts, check, receipt.fingerprint, self._snapshot)
            return
        result.outcome, said = self._baseline.outcome_and_reason(
            check, receipt, report, recorder, self._snapshot, self.echo
        )
        result.failing_tests = sorted(report.failures)
        if not result.failing_tests:
            cause = "" if outcome.timed_out else as_data(first_trouble(outcome.log_path), 160)
        else:
            # A test may be called `base`, so look only where the reason lists tests.
            names = said.partition(": ")[2]
            is_said = any(listed([name]) in names for name in result.failing_tests)
            cause = "" if is_said else f"failing: {listed(result.failing_tests)}"
        result.detail = "; ".join(filter(None, (how_it_ended(outcome), cause, said)))
        if result.outcome != FAILED:
            self._store(result, receipt._replace(outcome=result.outcome, time=time.time()))

    def _note_debts(self, recorder: Recorder, receipt: Receipt, report: RunReport) -> None:
        if self.place.root == self.repository.root:  # a trial checkout leaves nothing owed
            recorder.note_debts(
                receipt, report, telling_lines(receipt.log, 200) if report.broken else ()
            )

    def _store(self, result: Result, receipt: Receipt) -> None:
        trouble = store(self.repository, receipt)
        result.receipt = "not stored" if trouble else "stored"
        if trouble and trouble not in self._notes:
            self._notes.append(trouble)

    def _reused(self, check: Check) -> Result | None:
        """The result that a receipt already gives: a pass, or whatever the joined run found."""
        evidence = stored_evidence(self.repository, self.settings, self._snapshot, [check])
        receipt = evidence.of(check.name, self.narrow)
        if receipt is None:
            return None
        # A narrow failure that still stands came after the whole check passed.
        doubted = not self.narrow and any(r.check == check.name for r in evidence.failing)
        doubted = doubted or any(run.check == check.name for run in evidence.failed_moving)
        needs_base = receipt.outcome == FAILED and self.baseline is not None
        joined = receipt.time >= self._joined_since and not needs_base
        if not joined and (self.fresh or doubted or not self._would_run_alike(check, receipt)):
            return None
        result = Result(check.name, receipt.outcome, narrow=bool(self.narrow))
        result.receipt = "joined" if joined else "reused"
        result.exit_status, result.seconds = receipt.exit_status, receipt.duration
        result.take_counts(receipt)
        result.log = receipt.log if receipt.log and os.path.exists(receipt.log) else None
        if receipt.fingerprint != evidence.fingerprint:
            result.detail = "passed before, and none of its inputs changed: --fresh runs it again"
        elif not joined:
            result.detail = "passed on this code before: --fresh runs it again"
        elif result.log and receipt.outcome != PASSED:
            self.echo(f"== {as_data(check.name)}, from the run under way")
            result.lines = show_log(result.log, self.echo)
            result.failing_tests = sorted(read_report(result.log).failures)
            result.detail = (
                f"failing: {listed(result.failing_tests)}" if result.failing_tests else ""
            )
        return result

    def _would_run_alike(self, check: Check, receipt: Receipt) -> bool:
        """Whether it is a whole pass, with all that can be seen beside the code unchanged."""
        if receipt.outcome != PASSED or self.narrow:
            return False
        # A hook cannot see the environment of the shell in which a check was run directly.
        is_same_shell = receipt.environment in ("", environment_stamp())
        return is_same_shell and receipt.setup == setup_stamp(self.repository.root, check)

    def _moved_since(self, before: Snapshot) -> list[str]:
        return moved_code(self.repository, self.settings, before, self._snapshot)

    def _fingerprint(self) -> str:
        return fingerprint(self.repository, self.settings, self._snapshot)
