"""Tells a failure that this work caused from one that was there before it."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from seams_evidence._reading.causes import UNKNOWN_CAUSE
from seams_evidence._reading.junit import junit_reports
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run
from seams_evidence._reading.read import read_report
from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.excuses import Excuses, before_own_commits
from seams_evidence._receipts.store import ALREADY_FAILING, FAILED, Receipt
from seams_evidence._related.scope import Scope
from seams_evidence._running.logged import Echo
from seams_evidence._running.trial import trial_checkout
from seams_evidence._verify.earning import moved_code
from seams_evidence._verify.recording import Recorder
from seams_facts.checks import Check
from seams_facts.git import base_branch
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import Snapshot
from seams_gate.text import listed
from seams_ledger import SeamsError


@dataclass
class Baseline:
    """Goes by earlier runs on the base. With `requested`, it also runs a check there.

    `commit` stands in for the merge-base.
    """

    repository: Repository
    settings: Settings
    requested: bool = False
    commit: str | None = None

    def outcome_and_reason(
        self,
        check: Check,
        run: Receipt,
        here: RunReport,
        recorder: Recorder,
        snapshot: Snapshot,
        echo: Echo,
    ) -> tuple[str, str]:
        """The outcome of a check that failed here, and the reason for it."""
        if run.exit_status is None:
            return FAILED, ""
        if here.complete and not run.finished:
            return FAILED, "the steps after its tests may never have run"
        if self.requested and here.failures:
            try:
                commit = self._commit_to_try(recorder.excuses, snapshot)
                outcome, why = self._run_on_base(check, here, commit, recorder.excuses, echo)
            except SeamsError as error:
                return FAILED, f"not compared with the base: {error}"
            if outcome != FAILED and (
                objection := recorder.excuses.objection(here.failures, Scope(*run.scope or ()))
            ):
                return FAILED, f"it fails on {commit[:12]} too, but {objection}"
            return outcome, why
        if self.requested:
            return FAILED, "its output names no failing test to look for on the base"
        if recorder.is_excused(run):
            return ALREADY_FAILING, f"these failed on the base too: {listed(sorted(here.failures))}"
        return FAILED, "--baseline tells whether the base fails too" if here.failures else ""

    def _run_on_base(
        self, check: Check, here: RunReport, commit: str, excuses: Excuses, echo: Echo
    ) -> tuple[str, str]:
        with trial_checkout(self.repository, self.settings, commit, echo) as trial:
            run = trial.run(check, f" on {commit[:12]}")
            there = report_of(run, trial.root, check.command)
            missing = "" if run.passed else trial.missing_files(run.log_path)
        if run.passed:
            return FAILED, f"it passes on {commit[:12]}"
        if missing:
            return FAILED, f"not compared with {commit[:12]}. {missing}"
        if cause := "it ran out of time" if run.timed_out else could_not_run(run):
            return FAILED, f"it could not run on {commit[:12]}: {cause}"
        if there.complete:
            # A test that fails only there may be failing on the trial checkout itself.
            shared = there.failures.keys() & here.failures.keys()
            with contextlib.suppress(OSError):  # Storing the receipt says so next.
                excuses.remember({name: there.failures[name] for name in shared}, commit)
        new = here.beyond(there)
        if new is None:
            unclear = "not every failing test is named with its cause"
            return FAILED, f"it fails on {commit[:12]} too, but {unclear}"
        if changed := [name for name in new if name in there.failures]:
            fresh = [name for name in new if name not in changed]
            also = f"; new: {listed(fresh)}" if fresh else ""
            return (
                FAILED,
                f"another cause than on {commit[:12]}: {listed(changed)}{also}",
            )
        if new:
            return FAILED, f"new since {commit[:12]}: {listed(new)}"
        return ALREADY_FAILING, f"these fail on {commit[:12]} too: {listed(sorted(here.failures))}"

    def _commit_to_try(self, excuses: Excuses, snapshot: Snapshot) -> str:
        if self.commit:
            if before_own_commits(self.repository, self.commit) != self.commit:
                raise SeamsError(
                    f"{self.commit[:12]} is part of this work: name an earlier commit."
                )
            return self.commit
        fork = excuses.base
        advice = "name the commit before this work with --base."
        if fork is None:
            raise SeamsError(f"no merge-base can be seen here: {advice}")
        # Work committed straight to the base branch would excuse its own failures.
        on_base_branch = snapshot.branch == base_branch(self.repository, self.settings)
        unchanged = Snapshot(fork, None, {})
        if on_base_branch and not moved_code(self.repository, self.settings, unchanged, snapshot):
            raise SeamsError(f"the merge-base has this very code: {advice}")
        return fork


def report_of(run: Outcome, root: str, command: str) -> RunReport:
    """What the log says, with any JUnit files that the run left where it says too little."""
    found = read_report(run.log_path, root=root, command=command)
    if run.passed or (found.complete and UNKNOWN_CAUSE not in found.failures.values()):
        return found
    reports = junit_reports(root, run.started)
    return read_report(run.log_path, reports, root=root, command=command) if reports else found
