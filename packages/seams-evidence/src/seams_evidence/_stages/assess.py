"""Gathers a work tree's evidence, and puts it to the rule for stages."""

from __future__ import annotations

from dataclasses import replace

from seams_evidence._findings.text import as_quoted
from seams_evidence._inventory.compare import compare_commits
from seams_evidence._receipts.current import current_evidence
from seams_evidence._receipts.proofs import stored_proof
from seams_evidence._receipts.weakened import weakened_tests
from seams_evidence._receipts.weighing import is_suite, testable
from seams_evidence._stages.change import Change, find_candidate
from seams_evidence._stages.release_records import Releases
from seams_evidence._stages.reviews import reviewing_of
from seams_evidence._stages.rule import Assessment, Observed, assess
from seams_evidence._verify.selection import checks_for_change, is_called_for
from seams_evidence._verify.unchecked import find_unchecked
from seams_facts.checks import Check, discover_checks
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import committed_content, ignoring_advice, is_litter
from seams_gate.text import as_data

_WIDEST_DETAIL = 2000


def assess_stage(repository: Repository, settings: Settings, base: str | None = None) -> Assessment:
    """The highest stage that the evidence supports, and what the next one lacks."""
    return assessment_to_show(observe(find_candidate(repository, settings, base=base)))


def assessment_to_show(observed: Observed) -> Assessment:
    """The rule's answer, made safe to show: its rows quote paths, findings and reasons."""
    assessment = assess(observed)
    rows = [
        replace(row, name=as_data(row.name), detail=as_quoted(row.detail, _WIDEST_DETAIL))
        for row in assessment.rows
    ]
    not_checked = [as_quoted(phrase, _WIDEST_DETAIL) for phrase in assessment.not_checked]
    return replace(assessment, rows=rows, not_checked=not_checked)


def observe(change: Change) -> Observed:
    repository, settings, snapshot = change.repository, change.settings, change.snapshot
    checks = discover_checks(repository.root, settings)
    called_for = _called_for(change, checks)
    code, uncommitted = change.code_since(change.start), change.uncommitted()

    def before(path: str) -> str:
        return committed_content(repository, change.start, path).decode(errors="replace")

    evidence = current_evidence(repository, settings, snapshot, code, before=before, checks=checks)
    end = None if change.of_work_tree else snapshot.head
    tests = compare_commits(repository.root, change.start, end, code) if change.start else None
    return Observed(
        commit=snapshot.head,
        start=change.start,
        evidence=evidence,
        weakened=weakened_tests(tests, evidence.altered, before) if tests else [],
        uncommitted=uncommitted,
        uncommitted_docs=_uncommitted_docs(change, uncommitted),
        ignoring=ignoring_advice(uncommitted, snapshot),
        commit_alone=not change.of_work_tree,
        left_out=change.left_out,
        checks=[check.name for check in called_for],
        all_checks=[check.name for check in checks if check.kind == "check"],
        suites=[check.name for check in checks if check.kind == "check" and is_suite(check)],
        needs_tests=any(map(is_suite, checks)) and bool(testable(code)),
        unchecked=find_unchecked(checks, called_for, code),
        proof=stored_proof(repository, change.fingerprint),
        needs_proof=settings.prove_required and bool(testable(code)),
        reviewing=reviewing_of(change),
        base_branch=change.base_name,
        base_is_here=bool(change.base_tips),
        on_base=as_data(change.place_on_base()),
        releases=Releases(repository.common_dir).of(change.code),
    )


def _uncommitted_docs(change: Change, code: list[str]) -> list[str]:
    """They need no evidence, but a commit without them is incomplete. Plans follow a close."""
    others = set(change.paths_since(change.snapshot.head)).difference(code)
    return sorted(p for p in others if not is_litter(p) and not p.startswith(".scratch/"))


def _called_for(change: Change, checks: list[Check]) -> list[Check]:
    """What `seams verify` would run. Once merged that is every check, so it is narrowed again."""
    selected = checks_for_change(change.repository, change.settings, change.snapshot, checks)
    paths = change.paths_since(change.start)
    return [check for check in selected if is_called_for(check, paths)]
