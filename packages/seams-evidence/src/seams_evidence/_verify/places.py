"""Where `seams verify` runs its checks: in the work tree, or on one commit alone."""

from __future__ import annotations

import contextlib
import os
from functools import cached_property

from seams_evidence._lending.worktrees import loan_from_main, work_tree_environment
from seams_evidence._reading.outcome import Outcome
from seams_evidence._receipts.current import receipts_of
from seams_evidence._running.logged import Echo, run_logged
from seams_evidence._running.trial import TrialCheckout, trial_checkout
from seams_evidence._verify.report import Result
from seams_facts.checks import Check
from seams_facts.git import run_git
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import (
    FileState,
    Snapshot,
    after_moving,
    fingerprint,
    fingerprint_of_commit,
    snapshot_to_fingerprint,
)


class WorkTree:
    """Leaving its `with` block removes whatever was made for the checks."""

    def __init__(self, repository: Repository, settings: Settings, echo: Echo) -> None:
        self.repository = repository
        self.settings = settings
        self.echo = echo
        self.root = repository.root
        self._made = contextlib.ExitStack()
        self._missing = ""

    def __enter__(self) -> WorkTree:
        return self

    def __exit__(self, *_: object) -> None:
        self._made.close()

    def look(self) -> Snapshot:
        return snapshot_to_fingerprint(self.repository, self.settings)

    def run(self, check: Check) -> tuple[Outcome, list[str]]:
        outcome, lines = run_logged(check, self.root, self.echo, env=self._env)
        if not outcome.passed and (loan := loan_from_main(self.repository)):
            self._missing = loan.missing_files(outcome.log_path) or self._missing
        return outcome, lines

    def notes(self, results: list[Result], snapshot: Snapshot) -> list[str]:
        moved = [path for result in results for path in result.moved]
        if moved:
            return [after_moving(moved, snapshot)]
        return [self._missing] if self._missing else []

    @cached_property
    def _env(self) -> dict[str, str]:
        """Bytecode that git does not ignore would move the code under every Python check."""
        asked = ("check-ignore", "--quiet", "--no-index", "__pycache__/a.pyc")
        is_ignored = run_git(self.root, *asked, accept=(0, 1, 128)).returncode == 0
        env = work_tree_environment(self.repository, os.environ)
        return env if is_ignored else {**env, "PYTHONDONTWRITEBYTECODE": "1"}


class CommitAlone(WorkTree):
    """A commit, which is checked out only if a check has to run."""

    def __init__(
        self, repository: Repository, settings: Settings, echo: Echo, code: Snapshot
    ) -> None:
        super().__init__(repository, settings, echo)
        self._code = code
        self._trial: TrialCheckout | None = None
        self._set_up: dict[str, FileState] = {}

    def look(self) -> Snapshot:
        """New files there are thrown away, so only an edit to the commit's own moves the code."""
        if self._trial is None:
            return self._code
        files = self._trial.differences()
        edited = {p: s for p, s in files.items() if s.in_head and s != self._set_up.get(p)}
        return Snapshot(self._code.head, self._code.branch, edited)

    def run(self, check: Check) -> tuple[Outcome, list[str]]:
        commit = str(self._code.head)
        if self._trial is None:
            checkout = trial_checkout(self.repository, self.settings, commit, self.echo)
            self._trial = self._made.enter_context(checkout)
            self.root = self._trial.root
            self._set_up = self._trial.differences()
        outcome, lines = self._trial.run_and_show(check, f" on {commit[:12]}")
        if not outcome.passed:
            self._missing = self._trial.missing_files(outcome.log_path) or self._missing
        return outcome, lines

    def notes(self, results: list[Result], snapshot: Snapshot) -> list[str]:
        notes = [f"This is about {str(self._code.head)[:12]} alone, not the work tree."]
        if self._trial and not self._trial.credentials:
            notes.append(
                "It is on neither this branch nor the base, so it ran without your tokens and "
                "without files such as .env."
            )
        if any(result.moved for result in results):
            notes.append("A check rewrites those files: run it here, and commit what it writes.")
        elif self._missing:
            notes.append(self._missing)
        elif not all(result.ok for result in results):
            notes.append(
                "If a check needs a file that the commit lacks, commit it, or have "
                f"[worktree] setup in {SETTINGS_FILE} make it."
            )
        return notes


def place_of(
    repository: Repository, settings: Settings, echo: Echo, commit: str | None
) -> WorkTree:
    """Choosing HEAD also has `seams stage` leave out what is uncommitted, until that changes."""
    if commit is not None:
        snapshot = snapshot_to_fingerprint(repository, settings)
        present = fingerprint(repository, settings, snapshot)
        wanted = fingerprint_of_commit(repository, settings, commit)
        if wanted != present:
            if commit == snapshot.head:
                with contextlib.suppress(OSError):  # Storing a receipt says so next.
                    receipts_of(repository).leave_out(present, wanted)
            return CommitAlone(repository, settings, echo, Snapshot(commit, snapshot.branch, {}))
    return WorkTree(repository, settings, echo)
