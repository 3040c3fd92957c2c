"""Stores what the steps of a command have earned, and says what earned nothing."""

from __future__ import annotations

import contextlib
import os
import shlex
import tempfile
from dataclasses import dataclass

from seams_evidence._direct.effects import note_effects
from seams_evidence._direct.ending import Ending, endings_of
from seams_evidence._direct.shown import logs_of
from seams_evidence._direct.steps import Step
from seams_evidence._direct.timing import (
    ran_after,
    ran_before_git,
    ran_on_a_stash,
    ran_on_other_code,
)
from seams_evidence._lending.foreign import venv_to_use_instead
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.evidence import ALREADY_FAILING, Receipt
from seams_evidence._receipts.loose import without_bearing
from seams_evidence._receipts.weighing import is_suite
from seams_evidence._related.scope import Scope
from seams_evidence._related.sources import CommittedSources, Sources, language_of
from seams_evidence._verify.dependencies import missing_dependency
from seams_evidence._verify.earning import (
    NO_TEST_SELECTED,
    moved_code,
    narrow_id,
    note_moved,
    says_nothing,
    store,
)
from seams_evidence._verify.recording import Recorder
from seams_facts.checks import Check
from seams_facts.git import resolve_commit
from seams_facts.matching import known_checks, match_check
from seams_facts.repository import Repository
from seams_facts.settings import Settings, is_code
from seams_facts.snapshots import Snapshot, after_moving, fingerprint, fingerprint_of_commit
from seams_gate.suite_paths import is_collected, is_test_path
from seams_gate.text import as_data, listed
from seams_ledger import SeamsError


@dataclass
class DirectRun:
    """A command that has ended. `status` is None where the host does not give it."""

    repository: Repository
    settings: Settings
    command: str
    cwd: str
    before: Snapshot
    after: Snapshot
    status: int | None
    succeeded: bool
    seconds: float
    output: str
    began: float | None

    def record(self, steps: list[Step]) -> list[str]:
        """The sentences to be said aloud."""
        root = self.repository.root
        note_effects(steps, root)
        self._steps, self._said = steps, list[str]()
        left = self._left_behind()
        if left:
            self.after = self.before
        self._recorder = Recorder(self.repository, self.settings, self.after, left)
        moved = moved_code(self.repository, self.settings, self.before, self.after)
        loose = without_bearing(root, moved, self.before, self.after)
        self._moved = [path for path in moved if path not in loose and not self._is_a_report(path)]
        self._logs = logs_of(steps, self.began) if self.began else {}
        self._checks = {check.name: check for check in known_checks(self.repository, self.settings)}
        endings = endings_of(
            self.command, steps, self.status, self.succeeded, self.output, root, self._logs
        )
        if venv := venv_to_use_instead(self.repository.git_dir, self.command):
            names = [step.as_check(root).name for step in endings if step.checks]
            return [
                f"{listed(names)} earned no receipt: that Python imports the main checkout's code, "
                f"not this worktree's. Use `seams verify`, or run it after `. {venv}/bin/activate`."
            ] * bool(names)
        # A check of several steps may have been typed out in full.
        typed = match_check(self.command, self.cwd, self.repository, self.settings)
        self._in_full = {match.name for match in typed if self.status == 0 and not match.narrow}
        for step, ending in endings.items():
            if ran_on_other_code(step, steps, self.settings):
                self._learn_from_a_stash(step, ending)
            elif step.checks or ending.status == 0 or ending.report.failures:
                self._record_step(step, ending)
        return list(dict.fromkeys(self._said))

    def _left_behind(self) -> Sources | None:
        """The code that was checked, in `pytest && git commit -a && git switch main`."""
        root, branch = self.repository.root, self.before.branch
        if branch in (None, self.after.branch) or not ran_before_git(self._steps, self.settings):
            return None
        tip = resolve_commit(root, f"refs/heads/{branch}")
        checked = fingerprint(self.repository, self.settings, self.before)
        if not tip or fingerprint_of_commit(self.repository, self.settings, tip) != checked:
            return None
        return CommittedSources(root, tip)

    def _record_step(self, step: Step, ending: Ending) -> None:
        check, report = step.as_check(self.repository.root), ending.report
        if check.directory.startswith(".."):
            return
        is_whole = step.match and (not step.match.narrow or check.name in self._in_full)
        declared = self._checks.get(check.name) if step.match else None
        if why := self._why_no_verdict(step, ending, declared):
            self._said += [f"{as_data(check.name)} earned no receipt: {why}"] * step.checks
            return
        if ending.status is None:
            return
        is_narrow = ending.is_partial or not is_whole
        narrow = narrow_id(self.repository, step.command, step.folder) if is_narrow else ""
        ran = declared if is_whole and declared else check
        run = self._recorder.receipt(ran, narrow, ending.status, self.seconds, report)
        run = run._replace(by_summary=ending.by_summary)
        if not step.checks and not run.scope:
            return
        if not ran_after(self._moved, step, self._steps, self.settings):
            self._note_moved(step, run, report)
            return
        if ending.status and self._recorder.is_excused(run):
            run = run._replace(outcome=ALREADY_FAILING)
        self._said += filter(None, [store(self.repository, run)])
        if step.checks or Scope(*run.scope).has_tests:
            self._recorder.note_debts(run, report, self._output_of(step).splitlines())

    def _why_no_verdict(self, step: Step, ending: Ending, declared: Check | None) -> str | None:
        """What to tell the model about a step that says nothing of the code, if anything."""
        wants_tests = bool(step.tools or (declared and is_suite(declared)))
        report, cause = ending.report, None
        if ending.status or ((ending.status is None or report.runners) and not report.green):
            with tempfile.NamedTemporaryFile(prefix="seams-output-", buffering=0) as log:
                log.write(self._output_of(step).encode(errors="replace"))
                status = ending.status or (0 if report.no_test_ran else self.status or 1)
                if ending.status != 0 or report.no_test_ran:
                    cause = says_nothing(Outcome(status, 0, log.name), step.command, wants_tests)
                if ending.status and not cause:
                    cause = missing_dependency(self.repository, self.settings, self.after, log.name)
        if report.uncounted and report.runners == ("node",) and not self._has_node_tests():
            cause = NO_TEST_SELECTED
        if cause:
            return f"{as_data(cause)}."
        is_hidden = not step.call.decides_status or self.status is None
        if ending.status is None and is_hidden and (step.filters or self.succeeded):
            return (
                "its exit status is hidden, and the output shows no clean closing summary. "
                f"This would count: `{self._alone(step)}`."
            )
        return None

    def _alone(self, step: Step) -> str:
        folder = os.path.relpath(step.folder, os.path.realpath(self.cwd))
        return as_data(
            ("" if folder == "." else f"cd {shlex.quote(folder)} && ") + step.command, 300
        )

    def _is_a_report(self, path: str) -> bool:
        """A new file that a test runner was told to write, as with `--junitxml=report.xml`."""
        state, name = self.after.files.get(path), os.path.basename(path)
        told = (step for step in self._steps if step.tools and name in step.call.text)
        is_new = state and not state.in_head and path not in self.before.files
        is_named = any(name in step.call.text for step in self._steps if not step.tools)
        return bool(is_new and not language_of(path) and any(told) and not is_named)

    def _output_of(self, step: Step) -> str:
        return "\n".join(filter(None, (self._logs.get(step), self.output)))

    def _has_node_tests(self) -> bool:
        paths = Sources(self.repository.root).paths
        return any(language_of(path) == "js" and is_collected(path) for path in paths)

    def _note_moved(self, step: Step, run: Receipt, report: RunReport) -> None:
        if report.failures and run.exit_status:
            earlier = Recorder(self.repository, self.settings, self.before)
            seen = run._replace(fingerprint=earlier.code.fingerprint, finished=False)
            earlier.note_debts(seen, report)
        repeats = self._steps[self._steps.index(step) + 1 :]
        if step.checks and not any(
            each.command == step.command or (each.tools and run.failures) for each in repeats
        ):
            note_moved(self.repository, run)
            self._said.append(
                f"{as_data(run.check)} earned no receipt, because the code changed while it ran: "
                f"{listed(self._moved)}. {after_moving(self._moved, self.after)}"
            )

    def _learn_from_a_stash(self, step: Step, ending: Ending) -> None:
        """With the work stashed, a run shows what fails on the base."""
        head, excuses = self.before.head, self._recorder.excuses
        if not (
            head and ending.report.complete and ran_on_a_stash(step, self._steps, self.settings)
        ):
            return
        stash = next(each for each in self._steps if "stash" in each.call.argv)
        takes_new_files = not {"-u", "--include-untracked"}.isdisjoint(stash.call.argv)
        new = [path for path, state in self.before.singles.items() if not state.in_head]
        is_clean = takes_new_files or all(is_test_path(p) for p in new if is_code(self.settings, p))
        with contextlib.suppress(OSError, SeamsError):
            code = fingerprint_of_commit(self.repository, self.settings, head)
            if is_clean and code == excuses.base_fingerprint:
                excuses.remember(ending.report.failures)
