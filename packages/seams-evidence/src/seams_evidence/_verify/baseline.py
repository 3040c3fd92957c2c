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
        if self.requested and here.failures:
            try:
                return self._run_on_base(check, here, snapshot, place.echo)
            except SeamsError as error:
                return FAILED, f"not compared with the base: {error}"
        if self.requested:
            return FAILED, "its output names no failing test to look for on the base"
        if known_to_fail(self.repository, self.settings, check.name, here):
            return ALREADY_FAILING, f"these failed on the base too: {listed(sorted(here.failures))}"
        return FAILED, "--baseline tells whether the base fails too" if here.failures else ""

    def _run_on_base(
        self, check: Check, here: RunReport, snapshot: Snapshot, echo: Echo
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
            shared = there.failures.keys() & here.failures.keys()
            self._remember(check.name, fork, {f"{n}\t{there.failures[n]}" for n in shared})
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

    def _remember(self, name: str, fork: str | None, failing: set[str]) -> None:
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


def _failures(run: Outcome, root: str) -> RunReport:
    found = read_report(run.log_path, root=root)
    if found.complete and UNKNOWN_CAUSE not in found.failures.values():
        return found
    reports = junit_reports(root, run.started)
    return read_report(run.log_path, reports, root=root) if reports else found
