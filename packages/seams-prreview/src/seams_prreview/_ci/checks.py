"""The two-sided run as items of the verdict."""

from __future__ import annotations

from collections.abc import Iterator

from seams_evidence.inventory import SuiteChanges
from seams_evidence.reading import RunReport, read_report
from seams_prreview._checks.compare import Comparison
from seams_prreview._ci.branch import DROPS_CHECK, DROPS_TEST, Branch
from seams_prreview._ci.verdict import Item, Level
from seams_prreview._evidence.results import CheckResult, Run

_MOST_FAILURES = 50
_LINES_OF_AN_EXCUSED_CHECK = 5
_OUTCOMES: dict[str, tuple[Level, str]] = {
    "ok": ("passed", "passes on both sides"),
    "fixed": ("passed", "fails on the base, and passes here"),
    "new": ("passed", "is new, and passes"),
    "flaky": ("warning", "is flaky"),
    "already-broken": ("warning", "fails on the base too"),
    "could-not-run": ("unchecked", "could not run"),
}


def check_items(comparison: Comparison, branch: Branch) -> Iterator[Item]:
    plan, results = comparison.plan, comparison.results
    for check in results.checks:
        yield from _items_of(check, branch, is_dropped=check.name in plan.dropped)
    for step in plan.left_out:
        if step.kind == "unsupported" or step.runs_tests:
            yield Item("unchecked", "check", step.name, f"is not run here: {step.reason}")
    if not results.ran:
        move = "see why below" if plan.pairs else "name them in the base's .claude/seams.toml"
        yield Item("failure", "check", "all", f"no check could run: {move}")


def count_items(comparison: Comparison, branch: Branch, tests: SuiteChanges) -> Iterator[Item]:
    """Tests that stop running while their source stays, as after a new filter in a setting."""
    for check in comparison.results.checks:
        if not (check.base and check.head) or check.head[-1].status != "passed":
            continue
        before, after = _report(check.base[-1]), _report(check.head[-1])
        if before.uncounted or before.broken or after.uncounted:
            continue
        if found := _fewer_run(before, after, tests) or _more_skipped(before, after, tests):
            message, is_explained = found
            reason = branch.reason_for(DROPS_TEST, check.name)
            if reason or is_explained:
                yield Item("warning", "test", check.name, message + f": {reason}" * bool(reason))
            else:
                yield Item("failure", "test", check.name, message + how_to(DROPS_TEST, check.name))


def _fewer_run(before: RunReport, after: RunReport, tests: SuiteChanges) -> tuple[str, bool] | None:
    """What to say, and whether the changes to the tests' source can explain it."""
    was, now = before.passed + before.failed, after.passed + after.failed
    if now >= was:
        return None
    # An edit may take a row out of a test's table. It skips nothing, and leaves a test to run.
    is_trimmed = tests.edited and now and after.skipped <= before.skipped
    message = f"ran {was} tests on the base, and {now} here"
    return message, bool(tests.lost or tests.skipped or is_trimmed)


def _more_skipped(
    before: RunReport, after: RunReport, tests: SuiteChanges
) -> tuple[str, bool] | None:
    """New tests can keep the count up while old ones are skipped from elsewhere."""
    is_in_source = tests.skipped or any(each.test.skipped for each in tests.added)
    if after.skipped <= before.skipped or is_in_source:
        return None
    ran_before = after.skipped_names & before.passed_names
    message = f"skipped {before.skipped} tests on the base, and {after.skipped} here"
    # What skips tests on the base too, such as a missing database, may skip the new ones.
    return message, bool(before.skipped and not ran_before)


def how_to(key: str, name: str) -> str:
    return f'. If that is meant, add "{key}: {name} -- REASON" to a commit message'


def _items_of(check: CheckResult, branch: Branch, *, is_dropped: bool) -> Iterator[Item]:
    fault = _fault(check)
    if is_dropped or check.verdict == "removed":
        said = "this branch drops or replaces it"
        if reason := branch.reason_for(DROPS_CHECK, check.name):
            yield Item("warning", "check", check.name, f"{said}: {reason}")
            return
        yield Item("warning", "settings", check.name, f"{said}, so the base's command was run")
        fault = fault and fault + how_to(DROPS_CHECK, check.name)
    if not fault:
        level, outcome = _OUTCOMES[check.verdict]
        if check.new_failures is None and level == "warning":
            level = "unchecked"
        message = outcome + f": {check.note}" * bool(check.note) + _counts(check)
        ending = "\n".join(check.excerpt.splitlines()[-_LINES_OF_AN_EXCUSED_CHECK:])
        yield Item(level, "check", check.name, message, output=ending)
        return
    yield Item("failure", "check", check.name, fault + _counts(check), output=check.excerpt)
    files = _report(check.head[-1]).files if check.head else {}
    for name in (check.new_failures or [])[:_MOST_FAILURES]:
        place = branch.place_of_failure(name, files.get(name, ""))
        yield Item("failure", "test", name, f"is a new failure in {check.name}", *place)


def _fault(check: CheckResult) -> str | None:
    """Why the branch answers for this check. Only the same failure on the base excuses one."""
    note = f": {check.note}" * bool(check.note)
    if check.is_heads_fault or check.verdict == "removed":
        return f"this branch breaks it{note}"
    if not check.head:
        return check.note if check.note.startswith("the head") or not check.command else None
    base, head = check.base[-1] if check.base else None, check.head[-1]
    if head.status == "passed" or check.verdict == "flaky":
        return None
    if base and base.status != "could-not-run" and head.status == "could-not-run":
        return f"it ran on the base, and cannot run here{note}"
    if base and base.status == "could-not-run" and head.status == "failed":
        return f"it fails here, and the base cannot show that it failed before{note}"
    if base and (head.load_error > base.load_error or head.timed_out > base.timed_out):
        return "it fails on the base too, but here it does not even get through its tests"
    return None


def _counts(check: CheckResult) -> str:
    report = _report(check.head[-1]) if check.head else RunReport()
    counts = {"passed": report.passed, "failed": report.failed, "skipped": report.skipped}
    said = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    return f" ({said})" if said and not report.uncounted else ""


def _report(run: Run) -> RunReport:
    return read_report(run.log) if run.log else RunReport()
