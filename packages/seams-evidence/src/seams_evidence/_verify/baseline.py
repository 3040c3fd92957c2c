"""Tells a failure that this work caused from one that was there before it."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from seams_evidence._reading.failures import Failures, junit_reports, read_failures
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run
from seams_evidence._receipts.current import receipts_of
from seams_evidence._receipts.store import ALREADY_FAILING, FAILED
from seams_evidence._running.logged import Echo
from seams_evidence._running.trial import trial_checkout
from seams_evidence._verify.earning import known_to_fail, moved_code
from seams_evidence._verify.places import WorkTree
from seams_facts.checks import Check
from seams_facts.git import base_branch, merge_base
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import Snapshot
from seams_gate.text import listed
from seams_ledger import SeamsError

_MOST_NAMES_KEPT = 1000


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
        self, check: Check, run: Outcome, snapshot: Snapshot, place: WorkTree
    ) -> tuple[str, str]:
        """The outcome of a check that failed here, and the reason for it."""
        if run.timed_out:
            return FAILED, ""
        here = _failures(run, place.root)
        if self.requested and here.names:
            try:
                return self._run_on_base(check, here, snapshot, place.echo)
            except SeamsError as error:
                return FAILED, f"not compared with the base: {error}"
        if self.requested:
            return FAILED, "its output names no failing test to look for on the base"
        if known_to_fail(self.repository, self.settings, check.name, here):
            return ALREADY_FAILING, f"these failed on the base too: {listed(sorted(here.names))}"
        return FAILED, "--baseline tells whether the base fails too" if here.names else ""

    def _run_on_base(
        self, check: Check, here: Failures, snapshot: Snapshot, echo: Echo
    ) -> tuple[str, str]:
        fork = merge_base(self.repository, self.settings, snapshot.head)
        commit = self.commit or self._before_the_work(fork, snapshot)
        with trial_checkout(self.repository, self.settings, commit, echo) as trial:
            run = trial.run(check, f" on {commit[:12]}")
            there = _failures(run, trial.root)
            missing = "" if run.passed else trial.missing_files(run.log_path)
        if run.passed:
            return FAILED, f"it passes on {commit[:12]}"
        if missing:
            return FAILED, f"not compared with {commit[:12]}. {missing}"
        if cause := "it ran out of time" if run.timed_out else could_not_run(run):
            return FAILED, f"it could not run on {commit[:12]}: {cause}"
        if there.complete:
            # A test that fails only there may be failing on the trial checkout itself.
            self._remember(check.name, fork, there.names & here.names)
        new = here.beyond(there)
        if new is None:
            return FAILED, f"it fails on {commit[:12]} too, but not every failing test is named"
        if new:
            return FAILED, f"new since {commit[:12]}: {listed(new)}"
        return ALREADY_FAILING, f"these fail on {commit[:12]} too: {listed(sorted(here.names))}"

    def _remember(self, name: str, fork: str | None, failing: frozenset[str]) -> None:
        receipts = receipts_of(self.repository)
        with contextlib.suppress(OSError):  # Storing the receipt says so next.
            earlier_fork, earlier = receipts.baseline(name) or (fork, [])
            known = failing.union(earlier if earlier_fork == fork else ())
            receipts.set_baseline(name, fork, sorted(known)[:_MOST_NAMES_KEPT])

    def _before_the_work(self, fork: str | None, snapshot: Snapshot) -> str:
        advice = "name the commit before this work with --base."
        if fork is None:
            raise SeamsError(f"no merge-base can be seen here: {advice}")
        # Work committed straight to the base branch would excuse its own failures.
        on_base_branch = snapshot.branch == base_branch(self.repository, self.settings)
        unchanged = Snapshot(fork, None, {})
        if on_base_branch and not moved_code(self.repository, self.settings, unchanged, snapshot):
            raise SeamsError(f"the merge-base has this very code: {advice}")
        return fork


def _failures(run: Outcome, root: str) -> Failures:
    found = read_failures(run.log_path)
    if found.complete:
        return found
    reports = junit_reports(root, run.started)
    return read_failures(run.log_path, reports) if reports else found
