"""One commit's working checkout, and the runs made in it.

Each run is stored as it ends. That is what lets a review go on after a kill, and lets the
pull requests on one baseline share its results.
"""

from __future__ import annotations

import math
import os
import re
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from seams_evidence.credentials import environment_without_tokens
from seams_evidence.lending import Loan
from seams_evidence.reading import (
    Outcome,
    could_not_run,
    junit_reports,
    read_report,
    telling_lines,
)
from seams_evidence.running import run_check
from seams_evidence.sandbox import sandbox
from seams_evidence.trials import remove_path
from seams_evidence.verdict import is_suite
from seams_facts.checks import Check, steps_of
from seams_facts.repository import Repository
from seams_gate.text import as_data
from seams_ledger import Document
from seams_ledger.files import FileLock, LockBusyError
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.slots import take_slot
from seams_prreview._evidence.results import Run
from seams_prreview._evidence.review import reviews_folder
from seams_prreview._git.checkout import Checkout, remove_checkout
from seams_prreview._git.private import PrivateRepository

_USES_PIP = re.compile(r"\bpip[\d.]* +(-\S+ +)*install\b")
_NO_NETWORK = re.compile(
    r"Could not resolve host|failure in name resolution|EAI_AGAIN|Network is unreachable"
    r"|dial tcp: lookup|failed to lookup address",
    re.IGNORECASE,
)


class Side:
    """`steps` are in running order, since a suite may need what an earlier check built."""

    def __init__(
        self,
        name: str,
        folder: Path,
        repository: PrivateRepository,
        commit: str,
        steps: Sequence[Check],
        conditions: Conditions,
        say: Callable[[str], None],
    ) -> None:
        self.name = name
        self.folder = folder
        self.checkout = Checkout(repository, commit, folder / "tree")
        self._home = folder / "home"
        self._conditions = conditions
        self._say = say
        self._record = Document(folder / "runs.json")
        self._is_open = False
        # pip would otherwise install both sides, in turn, into the user's own Python.
        self._has_venv = any(map(_uses_pip, steps))
        venv = Check("venv", shlex.join(["python3", "-m", "venv", f"{self._home}/venv"]), "setup")
        self._steps = [venv, *steps] if self._has_venv else list(steps)

    def runs(self, check: Check) -> list[Run]:
        return [Run(**run) for run in self._record.read().get("runs", {}).get(check.name, [])]

    def is_busy(self) -> bool:
        return self.folder.exists() and is_locked(self.folder / "lock")

    @contextmanager
    def held(self, *, strays_allowed: bool = False) -> Iterator[None]:
        """Have the checkout to ourselves. It is made only when something has to run."""
        if self.is_busy():
            self._say(f"{self.name}: waiting for another process's run")
        with _lock(self.folder, math.inf):
            try:
                if strays_allowed and self.checkout.is_whole():
                    self.checkout.begin_use()
                yield
            finally:
                if self._is_open:
                    self._is_open = False
                    self.checkout.end_use()

    def ensure(self, check: Check, count: int, *, alone: bool = False) -> None:
        """Run a check unless it has been run `count` times."""
        if len(self.runs(check)) >= count:
            return
        failed_setup = self.set_up(check)
        run = failed_setup or self._run(check, alone=alone)
        with self._record as record:
            record.setdefault("runs", {}).setdefault(check.name, []).append(asdict(run))

    def set_up(self, check: Check) -> Run | None:
        """Take the steps before a check that this checkout lacks. Returns a failed install."""
        self._open()
        earlier = self._steps[: self._steps.index(check)] if check in self._steps else self._steps
        for step in earlier:
            if step.kind == "setup" and not _overlap(step.directory, check.directory):
                continue
            stored = self._record.read().get("done", {}).get(step.name)
            run = Run(**stored) if stored else self._take(step)
            if step.kind == "setup" and run.status != "passed":
                cause = run.reason.removeprefix("the install failed: ") or step.name
                return Run("could-not-run", f"the install failed: {cause}", log=run.log)
        return None

    def execute(self, check: Check, *, alone: bool = False, quietly: bool = False) -> Outcome:
        conditions = self._conditions
        slug = re.sub(r"[^\w.-]+", "-", check.name)[:60]
        log = self.folder / "logs" / f"{slug}-{time.time_ns():x}.log"
        log.parent.mkdir(exist_ok=True)
        wrapper: list[str] = []
        if conditions.sandboxed:
            network = conditions.network or check.kind == "setup"
            objects = self.checkout.repository.path / "objects"
            wrapper = sandbox(self.checkout.path, self._home, [objects], network=network)
        what = f"{self.name}: {as_data(check.name)}"
        with take_slot(
            reviews_folder() / "slots",
            conditions.slot_count,
            lambda: self._say(f"{what} waits for other checks to end"),
            alone=alone,
        ):
            if not quietly:
                self._say(f"{what} is running{' alone' if alone else ''}")
            return run_check(
                check,
                self.checkout.path,
                log,
                env=self._environment(),
                timeout=conditions.timeout,
                wrapper=wrapper,
                bash=conditions.bash[0],
            )

    def _open(self) -> None:
        if self._is_open:
            return
        if self.checkout.is_whole() and not self._record.read().get("being_made"):
            self.checkout.refuse_strays()
        else:
            with self._record as record:
                record.update(done={}, before={}, being_made=True)
            remove_path(self._home)
            self._home.mkdir()
            self.checkout.make()
            self._borrow()
            with self._record as record:
                del record["being_made"]
        self.checkout.begin_use()
        self._is_open = True

    @cached_property
    def _loan(self) -> Loan | None:
        clone = self.checkout.repository.users_clone()
        if clone is None:
            return None
        return Loan(clone, str(self.checkout.path), self._home, credentials=False)

    def _borrow(self) -> None:
        """Done once, before any of the commit's code can plant a link where this writes."""
        if self._loan and not self._conditions.sandboxed:
            self._loan.copy_files(ignored_there=True)
        tree = str(self.checkout.path)
        loan = self._loan or Loan(
            Repository(tree, f"{tree}/.git", f"{tree}/.git"), tree, self._home
        )
        # A `pip install` inside a Makefile or a script must not reach the user's Python either.
        if not self._has_venv and (overlay := loan.overlay(environment_without_tokens())):
            (self._home / "python").symlink_to(overlay)

    def _take(self, step: Check) -> Run:
        run = self._run(step)
        worth_retrying = step.kind == "setup" and run.status != "passed" and not run.timed_out
        return self._run(step) if worth_retrying else run  # registries have bad moments

    def _run(self, check: Check, *, alone: bool = False) -> Run:
        self._rewind(check)
        edited = self.checkout.edited()
        run = replace(self._read(check, self.execute(check, alone=alone)), alone=alone)
        if run.status != "passed":  # a linter that mends files as it fails would mend later checks
            self.checkout.undo(self.checkout.edited() - edited)
            if self._loan and run.log and (missing := self._loan.missing_files(run.log)):
                self._say(f"{self.name}: {missing}")
        with self._record as record:
            record.setdefault("done", {})[check.name] = asdict(run)
        return run

    def _rewind(self, step: Check) -> None:
        """A step runs again on the files that it first met, or `mkdir build` would be flaky."""
        leftovers = self.checkout.leftovers()
        with self._record as record:
            done, before = record.setdefault("done", {}), record.setdefault("before", {})
            first = before.setdefault(step.name, {"files": sorted(leftovers), "steps": [*done]})
            if newer := leftovers - set(first["files"]):
                for later in before.keys() - {step.name, *first["steps"]}:
                    del before[later]
                record["done"] = {name: done[name] for name in done if name in first["steps"]}
        if newer:
            self.checkout.discard(newer)

    def _read(self, check: Check, outcome: Outcome) -> Run:
        run = Run("failed", seconds=round(outcome.seconds, 2), log=outcome.log_path)
        if outcome.passed and is_suite(check) and read_report(outcome.log_path).no_test_ran:
            return replace(run, status="could-not-run", reason="no test ran, or all were skipped")
        if outcome.passed:
            return replace(run, status="passed")
        if outcome.timed_out:
            return replace(run, reason=f"{check.name} reached the time limit", timed_out=True)
        if reason := could_not_run(outcome):
            return replace(run, status="could-not-run", reason=reason)
        reports = junit_reports(self.checkout.path, outcome.started)
        found = read_report(outcome.log_path, reports, root=self.checkout.path)
        if not found.failures and self._lacked_network(check, outcome):
            reason = "it needs the network, which the sandbox gives only with --with-network"
            return replace(run, status="could-not-run", reason=reason)
        return replace(
            run,
            failures=sorted(found.failures),
            causes=dict(found.failures),
            load_error=found.broken or found.failed > len(found.failures),
            stopped_early=bool(found.failures)
            and not found.broken
            and (not found.complete or "tests" in steps_of(check, str(self.checkout.path))[:-1]),
        )

    def _lacked_network(self, check: Check, outcome: Outcome) -> bool:
        offline = self._conditions.sandboxed and not self._conditions.network
        said = "\n".join(telling_lines(outcome.log_path))
        return offline and check.kind != "setup" and bool(_NO_NETWORK.search(said))

    def _environment(self) -> dict[str, str]:
        env = environment_without_tokens()
        tree = self.checkout.path
        if self._has_venv:
            env["VIRTUAL_ENV"] = str(self._home / "venv")
            env["PATH"] = f"{self._home}/venv/bin{os.pathsep}{env['PATH']}"
            return env
        if (self._home / "python").is_symlink():
            env["PATH"] = f"{self._home}/python/bin{os.pathsep}{env['PATH']}"
        if (tree / "pyproject.toml").exists() or (tree / "setup.py").exists():
            # Or an editable install of the user's clone is what both sides would test.
            env["PYTHONPATH"] = str(tree / "src" if (tree / "src").is_dir() else tree)
        return env


def clear_side(folder: Path, *, forget: bool = False) -> None:
    """Remove a side's checkout, unless it is in use. With `forget`, its results go too."""
    try:
        with _lock(folder, 0):
            remove_checkout(folder / "tree")
            remove_path(folder / "home")
            if forget:
                (folder / "runs.json").unlink(missing_ok=True)
    except LockBusyError:
        pass


def is_locked(path: Path) -> bool:
    try:
        with FileLock(path, 0):
            return False
    except LockBusyError:
        return True


def _lock(folder: Path, timeout: float) -> FileLock:
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / "lock", timeout)


def _uses_pip(step: Check) -> bool:
    return "PIP_REQUIRE_VIRTUALENV" in step.env or bool(_USES_PIP.search(step.command))


def _overlap(one: str, other: str) -> bool:
    return Path(one).is_relative_to(other) or Path(other).is_relative_to(one)
