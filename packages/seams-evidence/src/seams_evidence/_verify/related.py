"""`seams verify --related`: runs the tests that bear on the changed files."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from seams_evidence._related.narrowing import related_check
from seams_evidence._related.search import related_tests
from seams_evidence._verify.earning import narrow_id
from seams_evidence._verify.report import Report
from seams_evidence._verify.selection import changed_code
from seams_evidence._verify.verify import Verification
from seams_facts.checks import Check
from seams_facts.snapshots import take_snapshot
from seams_gate.text import listed
from seams_ledger import WrongUseError


def verify_related(
    verification: Verification, checks: Sequence[Check], timeout: float | None
) -> Report:
    """Each run is a narrow check, under the name of the suite that it is cut from."""
    repository, settings = verification.repository, verification.settings
    changed = changed_code(repository, settings, take_snapshot(repository))
    if not changed:
        raise WrongUseError("No code differs from the merge-base: run `seams verify` instead.")
    related = related_tests(repository.root, changed)
    suites = [check for check in checks if check.kind == "check" and check.runs_tests]
    cut = [each for suite in suites if (each := related_check(suite, repository.root, related))]
    if not cut:
        why = "No check runs the tests" if related.tests else "No test is"
        raise WrongUseError(
            f"{why} related to {listed(changed)}: write one, run `seams verify`, "
            "or name a test after `--`."
        )
    reports = []
    for check in {each.command: each for each in reversed(cut)}.values():
        narrow = "" if check in suites else narrow_id(repository, check.command, repository.root)
        run = dataclasses.replace(verification, narrow=narrow)
        reports.append(run.run([dataclasses.replace(check, timeout=timeout or check.timeout)]))
    report = reports.pop()
    report.results += [result for other in reports for result in other.results]
    report.notes += [note for other in reports for note in other.notes if note not in report.notes]
    if related.untested:
        report.notes.append(f"No test is related to {listed(related.untested)}.")
    if related.is_partial:
        report.notes.append("The search for related tests met its limit, so there may be more.")
    return report
