"""Runs checks on the work tree's code, and stores a receipt as each one ends."""

from __future__ import annotations

import contextlib
import math
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from seams_evidence._reading.outcome import Outcome
from seams_evidence._receipts.current import receipts_of
from seams_evidence._receipts.runs import Run
from seams_evidence._receipts.store import FAILED, PASSED, Receipt
from seams_evidence._running.logged import VERIFYING, Echo, how_it_ended, show_log
from seams_evidence._verify.baseline import Baseline
from seams_evidence._verify.earning import listed, moved_code, note_moved, says_nothing, store
from seams_evidence._verify.places import WorkTree, place_of
from seams_evidence._verify.report import COULD_NOT_RUN, MOVED, SKIPPED, Report, Result
from seams_evidence._verify.selection import checks_for_change, checks_named
from seams_facts.checks import Check, discover_checks
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import Snapshot, fingerprint
from seams_gate.text import as_data
from seams_ledger import SeamsError, WrongUseError
from seams_ledger.files import LockBusyError


def verify_checks(
    repository: Repository,
    settings: Settings,
    names: Sequence[str] = (),
    *,
    everything: bool = False,
    fresh: bool = False,
    timeout: float | None = None,
    baseline: Baseline | None = None,
    commit: str | None = None,
    echo: Echo = print,
) -> Report:
    """Run the checks that are named, else all, else those that the change calls for."""
    checks = discover_checks(repository.root, settings)
    place = place_of(repository, settings, echo, commit)
    runnable = [check for check in checks if check.kind == "check"]
    if names:
        chosen, skipped = checks_named(names, checks), []
    elif runnable:
        chosen = runnable
        if not everything and any(check.paths for check in runnable):
            chosen = checks_for_change(repository, settings, place.look(), checks)
        left = [c for c in checks if c.kind in ("check", "unsupported") and c not in chosen]
        skipped = [Result(check.name, SKIPPED, _why_skipped(check)) for check in left]
    else:
        raise SeamsError(
            f"No check that can run was found: name them in {SETTINGS_FILE}, "
            "or run one with `seams verify -- COMMAND`."
        )
    timed = [replace(check, timeout=timeout or check.timeout) for check in chosen]
    report = Verification(place, fresh, baseline).run(timed)
    report.results += skipped
    if not chosen:
        report.notes.append("No check covers this change: name one, or add `-- COMMAND`.")
    echo(report.table())
    return report


def _why_skipped(check: Check) -> str:
    if check.kind == "check":
        return "the change does not touch its paths"
    return f"unsupported: {as_data(check.reason, 120)}"


@dataclass
class Verification:
    """One run of whole checks, or of the one command that `narrow` identifies."""

    place: WorkTree
    fresh: bool = False
    baseline: Baseline | None = None
    narrow: str = ""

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
            judged = [(self._snapshot, self._result_of(check, turn)) for check in checks]
        for snapshot, result in judged:
            if result.receipt and (moved := self._moved_since(snapshot)):
                result.detail = f"{result.outcome}, then the code changed: {listed(moved)}"
                result.outcome, result.moved = MOVED, moved
        results = [result for _, result in judged]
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
                    f"They are in {folder} until that is cleared."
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
        before, code = self._snapshot, self._fingerprint()
        outcome, lines = self.place.run(check)
        self._snapshot = self.place.look()
        status = None if outcome.timed_out else outcome.status
        result = Result(check.name, PASSED if outcome.passed else FAILED, narrow=bool(self.narrow))
        result.exit_status, result.seconds = status, round(outcome.seconds, 2)
        result.log, result.lines = outcome.log_path, lines
        if check.kind == "setup":
            result.detail = "a setup step is no evidence"
        elif moved := self._moved_since(before):
            note_moved(self.repository, self._receipt(result, self._fingerprint()))
            result.detail = f"{result.outcome}, but the code changed while it ran: {listed(moved)}"
            result.outcome, result.moved = MOVED, moved
        elif cause := says_nothing(outcome, check.command, bool(self.narrow)):
            result.outcome, result.detail = COULD_NOT_RUN, cause
        else:
            self._store(result, code)
            if not outcome.passed:
                self._compare_with_base(check, outcome, result, code)
        return result

    def _compare_with_base(self, check: Check, outcome: Outcome, result: Result, code: str) -> None:
        result.outcome, said = self._baseline.judge(check, outcome, self._snapshot, self.place)
        result.detail = "; ".join(filter(None, (how_it_ended(outcome), said)))
        if result.outcome != FAILED:
            self._store(result, code)

    def _receipt(self, result: Result, code: str) -> Receipt:
        ended = (result.outcome, result.exit_status, result.seconds, time.time())
        return Receipt(result.name, code, *ended, self._snapshot.head, self.narrow, result.log)

    def _store(self, result: Result, code: str) -> None:
        trouble = store(self.repository, self._receipt(result, code))
        result.receipt = "not stored" if trouble else "stored"
        if trouble and trouble not in self._notes:
            self._notes.append(trouble)

    def _reused(self, check: Check) -> Result | None:
        """The result that a receipt already gives: a pass, or whatever the joined run found."""
        evidence = self._receipts.evidence(self._fingerprint())
        receipt = evidence.of(check.name, self.narrow)
        if receipt is None:
            return None
        # A narrow failure that still stands came after the whole check passed.
        doubted = not self.narrow and any(r.check == check.name for r in evidence.failing)
        doubted = doubted or any(run.check == check.name for run in evidence.failed_moving)
        needs_base = receipt.outcome == FAILED and self.baseline is not None
        joined = receipt.time >= self._joined_since and not needs_base
        if not joined and (self.fresh or doubted or receipt.outcome != PASSED):
            return None
        result = Result(check.name, receipt.outcome, narrow=bool(self.narrow))
        result.receipt = "joined" if joined else "reused"
        result.exit_status, result.seconds = receipt.exit_status, receipt.duration
        if not joined:
            result.detail = "passed on this code before: --fresh runs it again"
        elif receipt.log and os.path.exists(receipt.log):
            self.echo(f"== {as_data(check.name)}, from the run under way")
            result.log, result.lines = receipt.log, show_log(receipt.log, self.echo)
        return result

    def _moved_since(self, before: Snapshot) -> list[str]:
        return moved_code(self.repository, self.settings, before, self._snapshot)

    def _fingerprint(self) -> str:
        return fingerprint(self.repository, self.settings, self._snapshot)
