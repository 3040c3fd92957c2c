"""Where one pull request stands, from its evidence alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from seams_prreview._draft.stored import read_draft
from seams_prreview._evidence.results import CheckResult, Results, read_results
from seams_prreview._evidence.review import Review
from seams_prreview._posting.record import posted_url

Readiness = Literal["no", "unknown", "yes"]


@dataclass(frozen=True)
class Standing:
    """`reasons` say why it is not plainly ready. They are our own words."""

    review: Review
    finished: bool
    ready: Readiness
    reasons: list[str]
    checks_ran: bool
    broken: list[CheckResult]
    blocking: list[str]
    to_fix: list[str]
    questions: list[str]
    posted: str | None

    @property
    def has_work(self) -> bool:
        found = (self.review.conflicts, self.broken, self.blocking, self.to_fix, self.questions)
        return self.finished and any(found)

    @property
    def urgency(self) -> tuple[int, bool, int]:
        """Sorts those that need attention first."""
        rank = ("no", "unknown", "yes").index(self.ready)
        return rank, not self.has_work, -len(self.blocking) - len(self.broken)


def is_finished(review: Review) -> bool:
    results = read_results(review.folder)
    return bool(read_draft(review.folder)) and not (results and results.awaits_confirming)


def standing_of(review: Review) -> Standing:
    draft, results = read_draft(review.folder), read_results(review.folder)
    broken = [check for check in results.checks if check.blocks] if results else []
    blocking = draft.blocking if draft else []
    finished = is_finished(review)
    obstacles = {
        f"it is {review.state}": review.state != "open",
        "conflicts": review.conflicts,
        "broken checks": broken,
        "blocking findings": blocking,
        "still a draft": review.is_draft,
    }
    doubts = {
        "review unfinished": not finished,
        **_doubts_about_checks(results),
        "the forge's CI fails": review.ci_fails,
    }
    reasons = [reason for reason, holds in {**obstacles, **doubts}.items() if holds]
    return Standing(
        review,
        finished,
        ready="no" if any(obstacles.values()) else "unknown" if reasons else "yes",
        reasons=reasons,
        checks_ran=bool(results and results.ran),
        broken=broken,
        blocking=blocking,
        to_fix=draft.to_fix if draft else [],
        questions=draft.questions if draft else [],
        posted=posted_url(review.folder),
    )


def _doubts_about_checks(results: Results | None) -> dict[str, bool]:
    if not results or not results.ran:
        return {"checks did not run": True}
    verdicts = {check.verdict for check in results.checks}
    return {
        "a broken check awaits --alone": results.awaits_confirming,
        "a check could not run": "could-not-run" in verdicts,
        "a check was removed": "removed" in verdicts,
        "tests were removed or skipped": "weakened" in verdicts,
        "a check is flaky": "flaky" in verdicts,
        "a failing check cannot be compared": any(
            check.verdict == "already-broken" and check.new_failures is None
            for check in results.checks
        ),
    }
