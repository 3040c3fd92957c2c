"""Gathers a work tree's evidence, and puts it to the rule for stages."""

from __future__ import annotations

from dataclasses import replace

from seams_evidence._findings.text import as_quoted
from seams_evidence._receipts.current import receipts_of
from seams_evidence._stages.change import Change, find_candidate
from seams_evidence._stages.release_records import Releases
from seams_evidence._stages.reviews import current_reviews
from seams_evidence._stages.rule import Assessment, Observed, assess
from seams_evidence._verify.selection import checks_for_change
from seams_facts.checks import Check, discover_checks
from seams_facts.globs import matches_any
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import ignoring_advice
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
    return replace(assessment, rows=rows)


def observe(change: Change) -> Observed:
    repository, settings, snapshot = change.repository, change.settings, change.snapshot
    checks = discover_checks(repository.root, settings)
    receipts = receipts_of(repository)
    current, stale = current_reviews(change)
    code, uncommitted = change.code_since(change.start), change.uncommitted()
    return Observed(
        commit=snapshot.head,
        start=change.start,
        evidence=receipts.evidence(change.fingerprint),
        uncommitted=uncommitted,
        ignoring=ignoring_advice(uncommitted, snapshot),
        commit_alone=not change.of_work_tree,
        left_out=change.left_out,
        checks=_called_for(change, checks),
        all_checks=[check.name for check in checks if check.kind == "check"],
        reviews=[review for review in current if not review.document],
        stale_axes=frozenset(review.axis for review in stale if not review.document),
        team_axes=settings.reviews_required,
        second_passes=settings.second_passes,
        sensitive=[path for path in code if settings.is_sensitive(path)],
        base_branch=change.base_name,
        base_is_here=bool(change.base_tips),
        on_base=change.is_on_base(),
        releases=Releases(repository.common_dir).of(change.fingerprint),
    )


def _called_for(change: Change, checks: list[Check]) -> list[str]:
    """What `seams verify` would run. Once merged that is every check, so it is narrowed again."""
    selected = checks_for_change(change.repository, change.settings, change.snapshot, checks)
    paths = change.paths_since(change.start)
    return [
        check.name
        for check in selected
        if not check.paths or SETTINGS_FILE in paths or matches_any(check.paths, paths)
    ]
