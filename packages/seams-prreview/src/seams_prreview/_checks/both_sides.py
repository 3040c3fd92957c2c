"""Runs a plan on the baseline and the head, and again where they differ."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace

from seams_evidence.reading import telling_lines
from seams_evidence.verdict import is_suite
from seams_facts.checks import Check, cannot_fail
from seams_prreview._checks.lost_tests import with_lost_tests
from seams_prreview._checks.plan import Pair, Plan
from seams_prreview._checks.side import Side
from seams_prreview._checks.verdicts import compare_runs, sides_differ
from seams_prreview._evidence.results import CheckResult, Run

_NOT_INSTALLED = re.compile(r"(\S+) is not installed")
_FAILS_AS_CHANGED = "the head changes this command, and fails the new one"


def run_both_sides(
    plan: Plan, base: Side, head: Side, *, confirm: bool, lost_tests: bool = True
) -> list[CheckResult]:
    """With `confirm`, what the head broke is also run while no other check runs."""
    pairs = [pair for pair in plan.pairs if pair.head]
    first = [(base, [p.base for p in pairs]), (head, [p.head for p in pairs])]
    for side, checks in reversed(first) if base.is_busy() else first:
        _ensure(side, checks, 1)

    differing = [pair for pair in pairs if _differs(pair, base, head)]
    _ensure(base, [pair.base for pair in differing], 2)
    _ensure(head, [pair.head for pair in differing], 2, alone=confirm)

    if confirm:
        with head.held():
            for pair in differing:
                result = _result(pair, base, head)
                if pair.head and result.is_heads_fault and not result.confirmed:
                    head.ensure(pair.head, len(result.head) + 1, alone=True)
    results = _joined(plan, [_result(pair, base, head) for pair in plan.pairs])
    if not lost_tests:
        return results
    suites = {pair.name for pair in pairs if pair.base and is_suite(pair.base)}
    commits = base.checkout.commit, head.checkout.commit
    return with_lost_tests(results, suites, head.checkout.repository, *commits)


def _joined(plan: Plan, results: list[CheckResult]) -> list[CheckResult]:
    """A check is not `ok` when the head passes the old command and fails its own new one."""
    for pair, old in zip(plan.pairs, results[:]):
        if pair.replacement and old.verdict == "ok":
            own = next(result for result in results if result.name == pair.replacement.name)
            if own.is_heads_fault:
                results.remove(own)
                results[results.index(old)] = replace(
                    own, name=old.name, verdict="broken", note=_FAILS_AS_CHANGED, base=old.base
                )
    return results


def _ensure(side: Side, checks: list[Check | None], count: int, *, alone: bool = False) -> None:
    if wanted := [check for check in checks if check and len(side.runs(check)) < count]:
        with side.held():
            for check in wanted:
                side.ensure(check, count, alone=alone)


def _differs(pair: Pair, base: Side, head: Side) -> bool:
    base_runs, head_runs = _runs(pair.base, base, head), _runs(pair.head, head, base)
    return sides_differ(base_runs[0] if base_runs else None, head_runs[0])


def _runs(check: Check | None, side: Side, other: Side) -> list[Run]:
    """A missing program that the other commit holds is this commit's failure, not the machine's."""
    if check is None:
        return []
    runs = side.runs(check)
    for index, run in enumerate(runs):
        if missing := _NOT_INSTALLED.fullmatch(run.reason):
            path = posixpath.normpath(posixpath.join(check.directory, missing[1]))
            if other.checkout.has(path) and not side.checkout.has(path):
                runs[index] = replace(run, status="failed", reason=f"{path} is missing")
    return runs


def _result(pair: Pair, base: Side, head: Side) -> CheckResult:
    if pair.obstacle:
        return CheckResult(pair.name, pair.command, "could-not-run", None, pair.obstacle)
    if not pair.head:
        return CheckResult(pair.name, pair.command, "removed", None, "the head drops this check")
    base_runs, head_runs = _runs(pair.base, base, head), _runs(pair.head, head, base)
    verdict, new_failures, note = compare_runs(base_runs, head_runs)
    last = head_runs[-1]
    result = CheckResult(
        pair.name,
        pair.command,
        verdict,
        new_failures,
        note,
        confirmed=last.alone and last.status == "failed",
        excerpt="" if last.status == "passed" else "\n".join(telling_lines(last.log)),
        base=base_runs,
        head=head_runs,
    )
    if pair.replacement and verdict == "broken" and not new_failures:
        return _unless_superseded(result, pair.replacement, head)
    return result


def _unless_superseded(result: CheckResult, replacement: Check, head: Side) -> CheckResult:
    """A moved script or a relaxed lint rule fails the old command without breaking anything."""
    passes = all(run.status == "passed" for run in head.runs(replacement))
    if not passes or cannot_fail(replacement.command):
        return result
    note = "the head replaces this command: the old one fails on the head, and the new one passes"
    return replace(result, verdict="removed", note=note)
