"""A failure that was seen is owed, on its branch, until that test passes."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from typing import Any

from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.debt import Alteration, Debt
from seams_evidence._receipts.evidence import PASSED, Receipt, frozen
from seams_evidence._receipts.store import receipts_of
from seams_evidence._related.definitions import Definition, tests_in
from seams_evidence._related.locating import best_match, locate
from seams_evidence._related.scope import Scope
from seams_evidence._related.sources import Sources
from seams_facts.git import GitError
from seams_facts.repository import Repository
from seams_facts.settings import Settings, is_code
from seams_facts.snapshots import Snapshot, changed_between
from seams_gate.suite_paths import is_test_path, may_hold_tests

_MOST_NAMED_IN_A_RUN = 50
_MOST_KEPT = 200
_CHOOSES_TESTS = (
    r"(?:pytest|tox)\.ini|pyproject\.toml|setup\.cfg|package\.json|(?:jest|vitest)\.config\.\w+"
    r"|\.mocharc.*|\.rspec|Makefile|justfile|seams\.toml"
)
_BRANCHES_KEPT = 20
_MOST_UNCOMMITTED_FILES = 500
_LIFE_SECONDS = 30 * 24 * 3600


class Debts:
    """What is owed on the branch that a snapshot is on."""

    def __init__(
        self, repository: Repository, settings: Settings, snapshot: Snapshot, sources: Sources
    ) -> None:
        self._repository, self._settings = repository, settings
        self._snapshot, self._sources = snapshot, sources
        self._receipts = receipts_of(repository)
        self._branch = snapshot.branch or "HEAD"
        self._read(self._receipts.notes("owed"))

    def _read(self, stored: dict[str, Any]) -> None:
        mine = stored.get("branches", {}).get(self._branch, {})
        debts = (Debt(*frozen(each)) for each in mine.get("debts", []))
        self.debts = [debt for debt in debts if debt.time > time.time() - _LIFE_SECONDS]
        self.altered = [Alteration(*frozen(each)) for each in mine.get("altered", [])]
        self._snapshots: dict[str, Any] = mine.get("snapshots", {})

    def _write(self, stored: dict[str, Any]) -> None:
        debts = self.debts[-_MOST_KEPT:]
        snapshots = {d.since: self._snapshots[d.since] for d in debts if d.since in self._snapshots}
        mine = {"debts": debts, "altered": self.altered[-_MOST_KEPT:], "snapshots": snapshots}
        others = [each for each in stored.get("branches", {}).items() if each[0] != self._branch]
        stored["branches"] = dict([*others, (self._branch, mine)][-_BRANCHES_KEPT:])

    def note_run(self, run: Receipt, report: RunReport, output: Sequence[str] = ()) -> None:
        """Strike out what a run shows to pass, and add what it shows to fail."""
        if run.outcome == PASSED and not self.debts:
            return
        with self._receipts.changing("owed") as stored:
            self._read(stored)
            kept = {}
            for debt in map(self.followed, self.debts):
                if not self._is_paid(debt, run, report):
                    kept[debt.key] = debt
                elif alteration := self._alteration(debt):
                    self.altered.append(alteration)
            for debt in self._incurred(run, report, output):
                first = kept.get(debt.key, debt)
                kept[debt.key] = debt._replace(since=first.since, body=first.body)
            self.debts = list(kept.values())
            if len(self._snapshot.files) <= _MOST_UNCOMMITTED_FILES:
                self._snapshots[run.fingerprint] = self._snapshot.to_json()
            self._write(stored)

    def note_told(self) -> None:
        """The user has heard of it all, which accounts for the tests that were removed."""
        if self.debts or not all(each.is_told for each in self.altered):
            with self._receipts.changing("owed") as stored:
                self._read(stored)
                there = (d for d in map(self.followed, self.debts) if not self.is_removed(d))
                self.debts = [debt._replace(is_told=True) for debt in there]
                self.altered = [each._replace(is_told=True) for each in self.altered]
                self._write(stored)

    def inherit(self, branch: str | None) -> None:
        """A branch that was just made starts with the failures of the one that it was made from."""
        if self._receipts.notes("owed").get("branches"):
            with self._receipts.changing("owed") as stored:
                stored["branches"][self._branch] = stored["branches"].get(branch or "HEAD", {})

    def followed(self, debt: Debt) -> Debt:
        """The debt at its test's new place, if the test has moved."""
        if not debt.file or self.declared(debt):
            return debt
        files = filter(may_hold_tests, self.changed_since(debt) or ())
        found = best_match(debt.test, files, self._sources)
        return debt._replace(file=found[0], test=found[1].name) if found else debt

    def declared(self, debt: Debt) -> Definition | None:
        tests = tests_in(debt.file, self._sources.text(debt.file)) if debt.file else []
        return next((test for test in tests if test.name == debt.test), None)

    def is_removed(self, debt: Debt) -> bool:
        if not debt.file:
            files = debt.unloaded or Scope(*debt.scope).files
            return bool(files) and not any(map(self._sources.text, files))
        test = self.declared(debt)
        return test is None or (test.is_skipped and test.body != debt.body)

    def hides_a_failure(self, debt: Debt) -> bool:
        """Whether a removed test left neither another in its place nor a change to the code."""
        tests = tests_in(debt.file, self._sources.text(debt.file)) if debt.file else []
        is_replaced = sum(not test.is_skipped for test in tests) >= debt.neighbours
        return not is_replaced and all(map(is_test_path, self.changed_since(debt) or ()))

    def changed_since(self, debt: Debt) -> list[str] | None:
        if debt.since not in self._snapshots:
            return None
        then = Snapshot.from_json(self._snapshots[debt.since])
        try:
            changed = changed_between(self._repository, then, self._snapshot)
        except GitError:  # The commit has been pruned.
            return None
        return [path for path in changed if is_code(self._settings, path)]

    def _is_paid(self, debt: Debt, run: Receipt, report: RunReport) -> bool:
        if debt.name in report.skipped_names or self.is_removed(debt):
            return False
        is_named = debt.name in report.passed_names and debt.name not in report.failures
        return is_named or answers(run, debt)

    def _alteration(self, debt: Debt) -> Alteration | None:
        changed, test = self.changed_since(debt) or [], self.declared(debt)
        if test and test.body != debt.body:
            return Alteration(debt.file, debt.test, (debt.file,), is_in_body=True)
        is_a_test = Scope(*debt.scope).has_tests and not debt.unloaded
        if is_a_test and changed and all(map(_is_about_tests, changed)):
            return Alteration(debt.file, debt.test, tuple(changed[:20]), is_in_body=False)
        return None

    def _incurred(self, run: Receipt, report: RunReport, output: Sequence[str]) -> list[Debt]:
        scope = Scope(*run.scope or ())
        if run.outcome == PASSED or (run.narrow and not scope.has_tests):
            return []
        whole = Debt(run.check, run.narrow, scope, run.fingerprint, run.fingerprint, run.time)
        # Of a named test only the options matter, and the rest would be stored once for each.
        options = Scope(((".", ""),), wider=scope.wider, tighter=scope.tighter)
        debts = []
        for name, cause in list(report.failures.items())[:_MOST_NAMED_IN_A_RUN]:
            debt = whole._replace(name=name, cause=cause, finished=run.finished)
            if found := locate(name, report.files.get(name, ""), self._sources):
                file, test = found
                count = sum(not t.is_skipped for t in tests_in(file, self._sources.text(file)))
                where = {"file": file, "test": test.name, "body": test.body, "neighbours": count}
                debt = debt._replace(scope=options, **where)  # type: ignore[arg-type]
            debts.append(debt)
        if report.broken and not any(debt.file for debt in debts):
            return [whole._replace(unloaded=self._unloaded(report, output))]
        return [*debts, whole] if not debts or report.failed > len(debts) else debts

    def _unloaded(self, report: RunReport, output: Sequence[str]) -> tuple[str, ...]:
        """The test files that the output blames, unless a test brought its whole program down."""
        if report.stopped and "go" in report.runners and "[build failed]" not in "".join(output):
            return ()
        said = "\n".join(line for line in output if not line.startswith(("ok", "PASS", "✔")))
        tests = filter(may_hold_tests, self._sources.paths)
        return tuple(sorted(path for path in tests if path.rpartition("/")[2] in said)[:20])


def _is_about_tests(path: str) -> bool:
    return is_test_path(path) or bool(re.fullmatch(_CHOOSES_TESTS, path.rpartition("/")[2]))


def answers(run: Receipt, debt: Debt) -> bool:
    """Whether a run chose what is owed, came to its end, and does not count it as failing."""
    if not (run.outcome == PASSED or run.finished) or debt.name in dict(run.failures):
        return False
    ran, owed = Scope(*run.scope or ()), Scope(*debt.scope)
    if (run.check, run.narrow) == (debt.check, debt.narrow):
        return True
    if not owed.has_tests:
        return bool(run.check == debt.check)
    if ran.is_guess or not ran.is_as_wide_as(owed):
        return False
    if debt.file:
        return ran.runs(debt.file, debt.test)
    if debt.unloaded and all(map(ran.runs_some_of, debt.unloaded)):
        return True
    return ran.holds(owed) or (run.check, run.narrow) == (debt.check, "")
