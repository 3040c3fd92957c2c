"""Makes a receipt of a finished run, and notes what it pays and what it leaves owed."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Sequence

from seams_evidence._reading.report import RunReport
from seams_evidence._receipts.evidence import FAILED, PASSED, Receipt
from seams_evidence._receipts.excuses import Excuses
from seams_evidence._receipts.loose import loose_files
from seams_evidence._receipts.owed import Debts
from seams_evidence._receipts.surroundings import local_stamps, reads_prose, setup_stamp
from seams_evidence._receipts.weighing import is_suite
from seams_evidence._related.locating import locate
from seams_evidence._related.scope import Scope, repeats_failures, scope_of
from seams_evidence._related.sources import Sources
from seams_facts.checks import Check, steps_of
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import Code, Snapshot
from seams_ledger import SeamsError

_NO_SUITE = re.compile(r"lint|format|fmt|style|type|doc|build|compile|spell|audit|vet|clippy")
_MOST_FAILURES_KEPT = 100


class Recorder:
    """For runs on the code of one snapshot."""

    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        snapshot: Snapshot,
        sources: Sources | None = None,
    ) -> None:
        self._repository, self._settings, self._snapshot = repository, settings, snapshot
        self._sources = sources or Sources(repository.root)
        self.code = Code(repository, settings, snapshot)
        self.excuses = Excuses(repository, settings, snapshot, self._sources)

    def receipt(
        self, check: Check, narrow: str, status: int | None, seconds: float, report: RunReport
    ) -> Receipt:
        """`status` is None for a run that met its time limit."""
        root, steps = self._repository.root, steps_of(check, self._repository.root)
        # A program that is not known here is taken for a suite, unless it is named as no suite.
        may_test = is_suite(check) or ("" in steps and not _NO_SUITE.search(check.name))
        saw_tests = bool(report.passed or report.failed or report.uncounted)
        scope = scope_of(
            check,
            self._sources,
            saw_tests=saw_tests or (may_test and not narrow),
            is_whole=not narrow,
        )
        if narrow and repeats_failures(check, root):
            scope = self._repeated(scope, report)
        # A failure ends a recipe, so the steps after the first runner may never have run.
        is_cut_short = "tests" in steps[:-1]
        finished = report.finished if status == 0 else report.complete and not is_cut_short
        is_counted = bool(report.runners) and not report.uncounted
        failures = () if status == 0 else tuple(report.failures.items())
        return Receipt(
            check.name,
            self.code.fingerprint,
            PASSED if status == 0 else FAILED,
            status,
            round(seconds, 2),
            time.time(),
            self._snapshot.head,
            narrow,
            passed=report.passed if is_counted else None,
            failed=report.failed if report.runners else None,
            skipped=report.skipped if is_counted else None,
            failures=failures[:_MOST_FAILURES_KEPT],
            finished=finished and status is not None and len(failures) <= _MOST_FAILURES_KEPT,
            scope=scope if scope != Scope() else None,
            local=local_stamps(root, check.directory),
            loose=loose_files(self._snapshot),
            prose=self.code.prose,
            reads_prose=reads_prose(check, steps),
            setup=setup_stamp(root, check) if status == 0 and not narrow else "",
        )

    def _repeated(self, scope: Scope, report: RunReport) -> Scope:
        """Of the tests on offer, those known to have failed. With none, a runner may run all."""
        debts = Debts(self._repository, self._settings, self._snapshot, self._sources)
        owed = list(map(debts.followed, debts.debts))
        failing = (locate(n, report.files.get(n, ""), self._sources) for n in report.failures)
        tests = {(debt.file, debt.test) for debt in owed if debt.file}
        tests |= {(file, test.name) for file, test in filter(None, failing)}
        files = sorted({file for debt in owed for file in debt.unloaded if scope.runs_all_of(file)})
        kept = tuple(sorted(test for test in tests if scope.runs(*test)))
        ran = report.passed + report.failed + report.skipped
        if not (kept or files) and (report.failed or ran >= scope.count_tests(self._sources)):
            return scope
        return scope._replace(suites=(), files=tuple(files), tests=kept)

    def is_excused(self, run: Receipt) -> bool:
        """Whether earlier runs on the base have shown all of this run's failures."""
        is_known = run.finished and self.excuses.excuses(
            dict(run.failures), Scope(*run.scope or ())
        )
        return is_known and run.fingerprint != self.excuses.base_fingerprint

    def note_debts(self, run: Receipt, report: RunReport, output: Sequence[str] = ()) -> None:
        """For a run in the work tree. One on the base's own code also shows what fails there."""
        with contextlib.suppress(OSError, SeamsError):  # Storing the receipt has said so.
            debts = Debts(self._repository, self._settings, self._snapshot, self._sources)
            debts.note_run(run, report, output)
            if run.failures and run.finished and run.fingerprint == self.excuses.base_fingerprint:
                self.excuses.remember(dict(run.failures))
