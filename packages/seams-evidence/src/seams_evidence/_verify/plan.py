"""A whole `seams verify`: the setup, the checks that are called for, and what they leave out."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from seams_evidence._receipts.current import receipts_of
from seams_evidence._running.logged import Echo
from seams_evidence._verify.baseline import Baseline
from seams_evidence._verify.earning import ALL_SKIPPED, NO_TEST_SELECTED
from seams_evidence._verify.places import WorkTree, place_of
from seams_evidence._verify.report import COULD_NOT_RUN, NOT_CALLED_FOR, SKIPPED, Report, Result
from seams_evidence._verify.selection import changed_code, checks_for_change, checks_named
from seams_evidence._verify.unchecked import find_unchecked
from seams_evidence._verify.verify import Verification
from seams_facts.checks import Check, discover_checks
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_gate.text import as_data, clipped
from seams_ledger import SeamsError

_SETUP_STEPS_SHOWN = 3


def verify_checks(
    repository: Repository,
    settings: Settings,
    names: Sequence[str] = (),
    *,
    everything: bool = False,
    fresh: bool = False,
    timeout: float | None = None,
    baseline: Baseline | None = None,
    commit: str | None = None,
    setup: bool = False,
    fail_fast: bool = False,
    echo: Echo = print,
) -> Report:
    """Run the checks that are named, else all, else those that the change calls for."""
    checks = discover_checks(repository.root, settings)
    place = place_of(repository, settings, echo, commit)
    prepared = None
    if setup:
        checks_named(names, checks)  # A mistyped name is said before a long install.
        prepared = run_setup(place, checks, timeout, fail_fast)
        if fail_fast and not prepared.ok:
            echo(prepared.table())
            return prepared
        # What is installed decides how a check is run.
        checks = discover_checks(repository.root, settings)
    snapshot = place.look()
    runnable = [check for check in checks if check.kind == "check"]
    if names:
        chosen = checks_named(names, checks)
    elif not runnable:
        raise SeamsError(_nothing_to_run(checks))
    else:
        chosen = (
            runnable if everything else checks_for_change(repository, settings, snapshot, checks)
        )
    timed = [replace(check, timeout=timeout or check.timeout) for check in chosen]
    report = Verification(place, fresh, baseline, fail_fast=fail_fast).run(timed)
    if not names:
        left = [c for c in checks if c.kind in ("check", "unsupported") and c not in chosen]
        report.results += [Result(check.name, SKIPPED, _why_skipped(check)) for check in left]
        changed = changed_code(repository, settings, snapshot)
        report.unchecked = find_unchecked(checks, chosen, changed)
        if not chosen:
            report.notes.append("No check covers this change: name one, or add `-- COMMAND`.")
        elif report.ok:
            with contextlib.suppress(OSError, SeamsError):  # A lost receipt is said already.
                receipts_of(repository).note_all_passed()
    echo(with_setup(report, prepared, checks).table())
    return report


def run_setup(
    place: WorkTree, checks: Sequence[Check], timeout: float | None, fail_fast: bool = False
) -> Report:
    steps = [replace(c, timeout=timeout or c.timeout) for c in checks if c.kind == "setup"]
    report = Verification(place, fresh=True, fail_fast=fail_fast).run(steps)
    if not steps:
        report.notes.append(
            f'No setup step was found: add one with kind = "setup" to {SETTINGS_FILE}.'
        )
    return report


def with_setup(report: Report, prepared: Report | None, checks: Sequence[Check]) -> Report:
    """Add the setup's results to a report, and the next move for what could not run."""
    if prepared:
        report.results[:0] = prepared.results
        report.notes[:0] = prepared.notes
    stuck = {
        r.name
        for r in report.results
        if r.outcome == COULD_NOT_RUN and r.detail not in (NO_TEST_SELECTED, ALL_SKIPPED)
    }
    if not stuck:
        return report
    folders = {check.directory for check in checks if check.name in stuck}
    steps = [check for check in checks if check.kind == "setup"]
    steps.sort(key=lambda step: step.directory not in folders)
    if steps and not prepared:
        shown = ", ".join(map(_quoted, steps[:_SETUP_STEPS_SHOWN]))
        more = " and more" if steps[_SETUP_STEPS_SHOWN:] else ""
        report.notes.append(f"Next: `seams verify --setup`, which runs {shown}{more}.")
    else:
        report.notes.append("Next: install what is missing, and run it again.")
    return report


def _quoted(step: Check) -> str:
    where = "" if step.directory == "." else f" in {as_data(step.directory)}"
    return f"`{clipped(step.headline(), 100)}`{where}"


def _why_skipped(check: Check) -> str:
    return NOT_CALLED_FOR if check.kind == "check" else f"unsupported: {as_data(check.reason, 120)}"


def _nothing_to_run(checks: Sequence[Check]) -> str:
    unchecked = "".join(f" Unchecked: {each}." for each in find_unchecked(checks, (), ()).phrases())
    return (
        f"No check that can run was found: name them in {SETTINGS_FILE}, "
        f"or run one with `seams verify -- COMMAND`.{unchecked}"
    )
