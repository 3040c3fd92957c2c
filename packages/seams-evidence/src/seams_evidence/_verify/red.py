"""`seams verify --red`: shows that new tests fail on the base's code and pass on this code."""

from __future__ import annotations

import os
from collections.abc import Sequence

from seams_evidence._reading.read import read_report
from seams_evidence._receipts.store import PASSED
from seams_evidence._running.trial import TrialCheckout, trial_checkout
from seams_evidence._verify.earning import says_nothing
from seams_evidence._verify.report import Red, Report
from seams_evidence._verify.verify import Verification
from seams_facts.checks import Check
from seams_facts.git import tree_entries
from seams_facts.snapshots import Snapshot, changed_between, take_snapshot
from seams_gate.shell import invocations
from seams_gate.suite_paths import is_test_path
from seams_gate.text import listed
from seams_ledger import WrongUseError


def prove_red(
    verification: Verification, check: Check, base: str, also: Sequence[str] = ()
) -> Report:
    """Run a check here, and then on the base's code with this work's tests."""
    repository = verification.repository
    changed = changed_between(repository, Snapshot(base, None, {}), take_snapshot(repository))
    red = Red(base, _tests_among(changed, verification, check, base, also))
    report = verification.run([check])
    report.red = red
    if report.results[0].outcome != PASSED:
        report.notes.append("Not shown: it must pass here first.")
        return report
    with trial_checkout(repository, verification.settings, base, verification.echo) as trial:
        doubt = _try_on_base(trial, check, red, changed)
    red.proven = doubt is None
    failure = listed(red.failing_on_base) or "no test is named, so read why above"
    report.notes += [
        f"Test files taken to {base[:12]}: {listed(red.tests) or 'none'}.",
        f"Not shown: {doubt}" if doubt else f"Red on {base[:12]} ({failure}), green here.",
    ]
    return report


def _try_on_base(trial: TrialCheckout, check: Check, red: Red, changed: list[str]) -> str | None:
    """Why the base's code cannot be said to fail the check, or None when it can."""
    trial.carry_over(red.tests)
    run = trial.run(check, f" on {red.base[:12]} with this work's tests")
    red.failing_on_base = sorted(read_report(run.log_path, root=trial.root).failures)
    if cause := says_nothing(run, check.command, wants_tests=True):
        move = trial.missing_files(run.log_path) or "Name what it needs with --with."
        return f"it could not run on the base ({cause}). {move}"
    if run.passed:
        return "it passes on the base's code too, so it does not test this change."
    if not red.tests and not red.failing_on_base:
        return "no test file changed, and no test failed by name. Name the tests with --with."
    # The checkout itself may be what fails, so the rest of the work must mend it.
    trial.carry_over(set(changed).difference(red.tests))
    again = trial.run(check, " there again with all of this work")
    if not again.passed:
        missing = trial.missing_files(again.log_path) or trial.missing_files()
        return f"it fails in the trial checkout even with all of this work. {missing}".rstrip()
    return None


def _tests_among(
    changed: list[str], verification: Verification, check: Check, base: str, also: Sequence[str]
) -> list[str]:
    """The changed paths that look like tests, that the caller names, or that are new scripts."""
    root = verification.repository.root

    def from_root(word: str) -> str:
        return os.path.relpath(os.path.realpath(word), root)

    tests = {path for path in changed if is_test_path(path)}
    for word in also:
        under = [path for path in changed if (path + "/").startswith(from_root(word) + "/")]
        if not under:
            raise WrongUseError(f"--with {word} does not differ from the base: check the path.")
        tests.update(under)
    # A script that is merely missing on the base would fail there and prove nothing.
    words = [word for call in invocations(check.command) for word in call.argv]
    named = {from_root(word.partition("::")[0]) for word in words}.intersection(changed)
    return sorted(tests | named.difference(tree_entries(verification.repository, base)))
