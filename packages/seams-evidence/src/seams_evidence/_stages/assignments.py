"""A review by an agent: the code is noted as it begins, and its own answer is the record."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from seams_evidence._stages.brief import known_axes, write_brief
from seams_evidence._stages.change import find_candidate, find_change
from seams_evidence._stages.measure import lines_by_file
from seams_evidence._stages.review_records import Review, Reviews
from seams_evidence._stages.review_rule import review_rows
from seams_evidence._stages.reviews import reviewing_of
from seams_evidence._stages.verdicts import NotReviewedError, read_verdict
from seams_facts.git import resolve_commit
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_gate.policy import SECOND, USUAL_AXES


@dataclass(frozen=True)
class Assignment:
    """The code that a reviewer was given. It is plain JSON, so that it can wait in a ledger."""

    root: str
    common_dir: str
    fingerprint: str
    commit: str | None
    start: str | None
    work: str
    known_axes: list[str]


def begin_review(
    repository: Repository,
    settings: Settings,
    axes: Sequence[str] = (),
    *,
    commit: str | None = None,
    base: str | None = None,
    cwd: str = "/",
) -> tuple[Assignment, str]:
    """The change as it stands, committed or not, and a brief for a reviewer who starts in cwd.

    A base can only widen the change, since the review will speak for all of it.
    """
    changes = [
        find_candidate(repository, settings, commit, start) for start in dict.fromkeys([None, base])
    ]
    change = max(changes, key=lambda each: each.commits())
    if not change.paths_since(change.start):
        raise NotReviewedError("There is no change to review: check the branch, or name a base.")
    reviewing = reviewing_of(change)
    assignment = Assignment(
        repository.root,
        repository.common_dir,
        change.fingerprint,
        change.snapshot.head,
        change.start,
        change.work,
        known_axes(change),
    )
    axes = axes or settings.policy.reviewers_for(USUAL_AXES)[0]
    return assignment, write_brief(change, reviewing, axes, cwd)


def record_answer(assignment: Assignment, answer: str, reviewer: str) -> list[Review]:
    """Store a reviewer's last message, as one review for each axis that it covered.

    Raises NotReviewedError, and stores nothing, when the message is no review of that code.
    """
    axes, findings = read_verdict(answer, assignment.known_axes, assignment.root)
    holder = "correctness" if "correctness" in axes else axes[0]
    clean = Review(
        "",
        assignment.fingerprint,
        "clean",
        note=reviewer,
        commit=assignment.commit,
        base=assignment.start,
        work=assignment.work,
        time=time.time(),
    )
    reviews = [
        replace(clean, axis=axis, verdict="findings", findings=findings)
        if findings and axis == holder
        else replace(clean, axis=axis)
        for axis in axes
    ]
    for review in reviews:
        Reviews(assignment.common_dir).add(review)
    return reviews


def mark_self_reported(repository: Repository, since: float) -> None:
    """Say that the reviews which were typed in since a moment came from an agent."""
    Reviews(repository.common_dir).mark_self_reported(since)


def lines_changed_in(
    repository: Repository, settings: Settings, since: str | None
) -> dict[str, int]:
    """The lines that count towards a review, by file, since a commit or else since HEAD."""
    since = since or resolve_commit(repository.root, "HEAD")
    return lines_by_file(find_change(repository, settings, base=since))


def reviews_owed(
    repository: Repository, settings: Settings, commit: str | None = None, base: str | None = None
) -> tuple[list[str], str]:
    """The axes that keep a change short of built, and a clause that says why they are needed."""
    reviewing = reviewing_of(find_candidate(repository, settings, commit, base))
    owed = [row for row in review_rows(reviewing) if row.blocks]
    if any(row.state == "failed" for row in owed):
        return [row.name for row in owed], "a finding is still open"
    axes = sorted((row.name for row in owed), key=SECOND.__eq__)
    return axes, reviewing.why_needed(axes[0]) if axes else ""
