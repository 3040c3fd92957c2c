"""Which reviews a change needs, and how each stands. It reads and writes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from seams_evidence._stages.review_records import Review
from seams_evidence._stages.rows import Row
from seams_gate.policy import SECOND, SECURITY, Policy
from seams_gate.text import listed


@dataclass(frozen=True)
class Reviewing:
    """What is known about a change's reviews.

    current: those of this code, less their rejected findings.
    stale: the last one of older code, for each axis that has no current one.
    lines: how many the change has, outside tests.
    sensitive: a clause that says why the change is sensitive, or nothing.
    """

    policy: Policy = field(default_factory=Policy)
    current: list[Review] = field(default_factory=list)
    stale: list[Review] = field(default_factory=list)
    lines: int = 0
    sensitive: str = ""

    @property
    def required(self) -> list[str]:
        return self.policy.required_reviews(bool(self.sensitive), self.lines)

    def why_needed(self, axis: str) -> str:
        if self.sensitive and (axis == SECURITY or self.policy.team_reviews is None):
            return self.sensitive
        if self.policy.strict or self.policy.team_reviews is not None or axis == SECOND:
            return "the team's settings require it"
        return f"the change has {self.lines} lines outside tests"


def review_rows(reviewing: Reviewing, second_command: str = "`seams review second`") -> list[Row]:
    # A review that nobody required still counts, so that its findings cannot be overlooked.
    axes = dict.fromkeys(reviewing.required + [review.axis for review in reviewing.current])
    return [row for axis in axes for row in _rows_of(reviewing, axis, second_command)]


def not_reviewed(reviewing: Reviewing) -> Iterator[str]:
    """What no reviewer has read, though the stage does not wait for it."""
    reviewed = {review.axis for review in reviewing.current if review.is_observed}
    if waived := [row.name for row in review_rows(reviewing) if row.state == "waived"]:
        yield f"{listed(waived)} by a reviewer (waived)"
    elif not reviewed and not reviewing.required:
        size = f"{reviewing.lines} line{'s' * (reviewing.lines != 1)}"
        yield f"the code by a reviewer (none is required for {size} outside tests)"
    earlier = [r for r in reviewing.stale if r.axis not in reviewing.required]
    if findings := [line for review in earlier for line in review.findings]:
        yield f"whether later edits fixed these findings: {listed(findings, 3, '; ')}"


def _rows_of(reviewing: Reviewing, axis: str, second_command: str) -> Iterator[Row]:
    reviews = [review for review in reviewing.current if review.axis == axis]
    observed = [review for review in reviews if review.is_observed]
    waivers = [review for review in reviews if review.verdict == "waived"]
    # Every pass of a second model counts, or one could ask until the answer was clean.
    counted = observed if axis == SECOND else observed[-1:]
    # The agent's own word can open a finding, and never close one.
    later = reviews[reviews.index(observed[-1]) + 1 :] if observed else reviews
    claimed = [review for review in later if review.verdict != "waived"]
    for finding in dict.fromkeys(line for each in counted + claimed for line in each.rejected):
        yield Row("built", "review", axis, "rejected", finding)
    if claimed:
        said = f"the agent says {claimed[-1].verdict}, which counts as no review"
        yield Row("built", "review", axis, "self-reported", said)
    if findings := list(dict.fromkeys(f for each in counted + claimed for f in each.findings)):
        move = "Fix each and review again, or quote it to `seams findings reject`."
        yield Row("built", "review", axis, "failed", f"open: {'; '.join(findings)}", move)
    elif axis == SECOND:
        yield _second_row(reviewing, observed, f"Run {second_command}.")
    elif observed:
        yield Row("built", "review", axis, "met", _clean(counted))
    elif waivers and reviewing.policy.may_waive(axis, bool(reviewing.sensitive)):
        by = " (entered by the agent)" if waivers[-1].self_reported else ""
        yield Row("built", "review", axis, "waived", waivers[-1].note + by)
    elif axis in reviewing.required:
        (axes,) = (g for g in reviewing.policy.reviewers_for(reviewing.required) if axis in g)
        move = f'Start a seams:reviewer agent on "Axes: {", ".join(axes)}".'
        yield _absent(reviewing, axis, move, was_waived=bool(waivers))


def _second_row(reviewing: Reviewing, passes: list[Review], move: str) -> Row:
    wanted = max(reviewing.policy.second_passes, 1)
    if not passes:
        return _absent(reviewing, SECOND, move, was_waived=False)
    if len(passes) < wanted:
        return Row("built", "review", SECOND, "missing", f"{len(passes)} of {wanted} passes", move)
    count = "1 pass" if len(passes) == 1 else f"{len(passes)} passes"
    return Row("built", "review", SECOND, "met", f"{_clean(passes)} ({count}, {passes[-1].note})")


def _clean(reviews: list[Review]) -> str:
    rejected = any(review.verdict == "findings" for review in reviews)
    return "its findings were rejected, with reasons" if rejected else "clean"


def _absent(reviewing: Reviewing, axis: str, move: str, was_waived: bool) -> Row:
    stale = any(review.axis == axis for review in reviewing.stale)
    detail = "the code changed since the review" if stale else "none is recorded"
    detail = f"{'it cannot be waived' if was_waived else detail}, and {reviewing.why_needed(axis)}"
    return Row("built", "review", axis, "stale" if stale else "missing", detail, move)
