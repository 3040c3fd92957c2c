"""Stores a review of a change, and reads reviews back without their rejected findings."""

from __future__ import annotations

import hashlib
import time
from dataclasses import replace
from pathlib import Path

from seams_evidence._findings.history import Entry, saying_the_same
from seams_evidence._findings.inputs import MAX_LINE, split_finding
from seams_evidence._findings.store import read_findings
from seams_evidence._findings.text import as_quoted
from seams_evidence._stages.change import Change
from seams_evidence._stages.measure import lines_outside_tests, why_sensitive
from seams_evidence._stages.review_records import Review, Reviews
from seams_evidence._stages.review_rule import Reviewing


def store_review(change: Change, review: Review) -> None:
    placed = replace(review, commit=change.snapshot.head, base=change.start, work=change.work)
    Reviews(change.repository.common_dir).add(replace(placed, time=time.time()))


def current_reviews(change: Change) -> tuple[list[Review], list[Review]]:
    """The reviews that still stand, and the last stale one of each kind on this work."""
    stored = Reviews(change.repository.common_dir).all()
    documents = {review.document for review in stored if review.document}
    hashes = {each: document_hash(Path(change.repository.root, each)) for each in documents}
    current = [
        review
        for review in stored
        if (
            review.subject == hashes[review.document]
            if review.document
            else change.code.is_named_by(review.subject, review.commit)
        )
    ]
    stale = {(each.axis, each.document): each for each in stored if each.work == change.work}
    for review in current:
        stale.pop((review.axis, review.document), None)
    has_findings = any(review.findings for review in (*current, *stale.values()))
    rejections = read_findings(change.repository.root).rejections if has_findings else []
    return (
        [_less_rejected(review, rejections, change) for review in current],
        [_less_rejected(review, rejections, change) for review in stale.values()],
    )


def reviewing_of(change: Change) -> Reviewing:
    current, stale = current_reviews(change)
    return Reviewing(
        change.settings.policy,
        [review for review in current if not review.document],
        [review for review in stale if not review.document and _is_of_this_change(review, change)],
        lines_outside_tests(change),
        why_sensitive(change),
    )


def _is_of_this_change(review: Review, change: Change) -> bool:
    """A branch that lives on, such as the base branch, has reviews of finished work too."""
    return review.base == change.start


def document_hash(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else None


def _reason_for_rejecting(root: str, finding: str, rejections: list[Entry]) -> str | None:
    paths, summary = split_finding(root, finding)
    # Findings are printed without their markup, and either form may be the one quoted.
    wordings = (summary, as_quoted(summary, MAX_LINE))
    same = [each for wording in wordings for each in saying_the_same(rejections, wording, paths)]
    return same[-1]["reason"] if same else None


def _less_rejected(review: Review, rejections: list[Entry], change: Change) -> Review:
    # The review's own branch counts too, so that merging does not reopen a finding.
    binding = [each for each in rejections if each["work"] in (review.work, change.work)]
    reasons = {
        f: _reason_for_rejecting(change.repository.root, f, binding) for f in review.findings
    }
    return replace(
        review,
        findings=[finding for finding, reason in reasons.items() if reason is None],
        rejected=[f"{finding} (because: {why})" for finding, why in reasons.items() if why],
    )
