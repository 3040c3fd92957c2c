"""A trial checkout: a private, throwaway copy of the project in which a check runs."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from seams_evidence._lending.loan import Loan
from seams_evidence._lending.python import lent_folders
from seams_evidence._reading.outcome import Outcome
from seams_evidence._running.checkout import check_out
from seams_evidence._running.folders import remove_path, temporary_folder
from seams_evidence._running.logged import Echo, how_it_ended, run_logged
from seams_evidence.credentials import environment_without_tokens, is_named_for_credentials
from seams_evidence.sandbox import sandbox
from seams_facts.checks import Check
from seams_facts.git import base_branch, base_commits, run_git
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import FileState, Snapshot, changed_between, is_litter, take_snapshot
from seams_ledger import SeamsError
from seams_ledger.files import private_folder, state_folder


class TrialCheckout:
    """`root` is its top folder, and `home` is HOME in its sandbox.

    `credentials` says whether its checks get the user's.
    """

    def __init__(self, source: Repository, folder: Path, echo: Echo, credentials: bool) -> None:
        self.source = source
        self.root = str(folder / "tree" / os.path.basename(source.root))
        self.home = folder / "home"
        self.credentials = credentials
        self._folder = folder
        self._echo = echo
        self._loan = Loan(source, self.root, self.home, credentials=credentials)
        self._has_own_packages = False

    def run(self, check: Check, label: str = "") -> Outcome:
        return self.run_and_show(check, label)[0]

    def run_and_show(self, check: Check, label: str = "") -> tuple[Outcome, list[str]]:
        """The outcome, and the lines of the log that were shown."""
        env = self.environment()
        return run_logged(self.relocated(check), self.root, self._echo, label=label, env=env)

    def relocated(self, check: Check) -> Check:
        """The check, with its command's paths into the user's work tree leading here instead."""
        return replace(check, command=self._loan.relocation.command(check.command))

    def environment(self) -> dict[str, str]:
        """All the variables for a command here."""
        return dict(self._environment)

    def sandbox(self, *, network: bool = False) -> list[str]:
        """The `wrapper` for `run_check` under which a command can write only to this checkout."""
        *walls, last = sandbox(Path(self.root), self.home, self._borrowed, network=network)
        mounts = (("--ro-bind", folder, str(at)) for folder, at in self._loan.mounts.items())
        return [*walls, *itertools.chain(*mounts), last]

    def differences(self) -> dict[str, FileState]:
        """What differs here from the commit."""
        git_dir = os.path.join(self.root, ".git")
        return dict(take_snapshot(Repository(self.root, git_dir, git_dir)).files)

    def carry_over(self, paths: Iterable[str]) -> None:
        """Make these paths what they are in the user's work tree, removing those it lacks."""
        for relative in sorted(paths):
            source, target = Path(self.source.root, relative), Path(self.root, relative)
            # A file or a link of the other commit may stand where a folder is now.
            for parent in (Path(self.root, p) for p in reversed(Path(relative).parents)):
                if parent.is_symlink() or parent.is_file():
                    if not os.path.lexists(source):
                        break
                    parent.unlink()
            else:
                _replace(source, target)

    def missing_files(self, log_path: str | None = None) -> str:
        """A sentence on the ignored files that were left out: those that a log mentions, or all."""
        return self._loan.missing_files(log_path)

    @cached_property
    def _environment(self) -> dict[str, str]:
        # Cached bytecode misses a file that is replaced within the second.
        env = {"PYTHONDONTWRITEBYTECODE": "1"}
        if not self._has_own_packages:
            env["UV_NO_SYNC"] = "1"  # uv would install everything again, into the overlay
        if self.credentials:
            return self._loan.environment(os.environ) | self._names | env
        paths = {k: v for k, v in os.environ.items() if k in ("VIRTUAL_ENV", "PYTHONPATH")}
        return self._loan.environment(environment_without_tokens() | paths) | env

    @cached_property
    def _borrowed(self) -> list[Path]:
        """Found once, before any code here can change where its overlays lead."""
        self.environment()  # makes the overlay on the Python on PATH
        venvs = [*self._loan.venvs(), *self._folder.glob("home/python-*")]
        lent = [folder for venv in venvs if venv.exists() for folder in lent_folders(venv)]
        return [Path(self.source.common_dir, "objects"), *lent]

    @property
    def _names(self) -> dict[str, str]:
        return {"SEAMS_CHECKOUT": self.source.root, "SEAMS_WORKTREE": self._folder.name}

    def _set_up(self, command: str | None, credentials: bool, mounting: bool) -> None:
        """The team's setup goes first, and the loan adds what the checkout still lacks."""
        if command:
            if not (run := self._run_step("setup", command, credentials)).passed:
                raise SeamsError(
                    f"the trial checkout's setup failed ({how_it_ended(run)}): "
                    f"mend [worktree] setup in {SETTINGS_FILE}."
                )
            self._has_own_packages = True
            self._loan.take_back_credentials()
        self._loan.lend(mounting=mounting)

    def _run_step(self, step: str, command: str, credentials: bool) -> Outcome:
        inherited = os.environ if credentials else environment_without_tokens()
        env = self._loan.environment(inherited) | self._names
        return run_logged(Check(step, command), self.root, self._echo, env=env)[0]


@contextlib.contextmanager
def trial_checkout(
    repository: Repository,
    settings: Settings,
    commit: str,
    echo: Echo,
    *,
    uncommitted: bool = False,
    credentials: bool = True,
    only_sandboxed: bool = False,
) -> Iterator[TrialCheckout]:
    """A commit, with the user's packages and small ignored files. Several can be open at once.

    With `uncommitted`, its files are the work tree's. Pass `credentials=False` when its code is
    to be altered. A commit that is on neither HEAD nor the base branch never gets them.
    With `only_sandboxed` it opens sooner, but its packages are whole only inside its sandbox.
    """
    is_own = _is_users_own(repository, settings, commit)
    with temporary_folder(private_folder(state_folder("-trials"))) as folder:
        (folder / "home").mkdir()
        trial = TrialCheckout(repository, folder, echo, credentials and is_own)
        check_out(repository, commit, trial.root)
        if uncommitted:
            trial.carry_over(_work_since(repository, commit, trial.credentials))
        try:
            mounting = only_sandboxed and not settings.worktree_teardown
            trial._set_up(settings.worktree_setup, is_own, mounting)
            yield trial
        finally:
            if settings.worktree_teardown:
                trial._run_step("teardown", settings.worktree_teardown, is_own)


def _work_since(repository: Repository, commit: str, credentials: bool) -> set[str]:
    """The paths that differ from a commit, less those that git should have been told to ignore."""
    now = take_snapshot(repository)
    new = [path for path, state in now.files.items() if not state.in_head]
    left = [p for p in new if is_litter(p) or (not credentials and is_named_for_credentials(p))]
    return set(changed_between(repository, Snapshot(commit, None, {}), now)).difference(left)


def _is_users_own(repository: Repository, settings: Settings, commit: str) -> bool:
    """Any other commit may be a pull request's that was only fetched."""
    own = ("HEAD", *base_commits(repository, base_branch(repository, settings)))
    beyond = ("rev-list", "--max-count=1", "--ignore-missing", commit, "--not", *own, "--")
    return not run_git(repository.root, *beyond).stdout


def _replace(source: Path, target: Path) -> None:
    remove_path(target)
    if source.is_symlink() or source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target, follow_symlinks=False)
    elif (source / ".git").exists():
        shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
