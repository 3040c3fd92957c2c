"""The checks of a prepared pull request."""

from __future__ import annotations

import math
from collections.abc import Callable

from seams_ledger.files import FileLock
from seams_prreview._checks.both_sides import run_both_sides
from seams_prreview._checks.permits import read_permits, record_permits
from seams_prreview._checks.report import plan_lines
from seams_prreview._checks.workspace import conditions_of, open_side, plan_of
from seams_prreview._evidence.results import Results, read_results, save_results
from seams_prreview._evidence.review import Review


def record_yes(review: Review, **answers: bool) -> None:
    """Remember the user's yes for this head. More may run now, so the verdicts are drawn anew."""
    before = read_permits(review)
    if new := {name: True for name, yes in answers.items() if yes and not getattr(before, name)}:
        record_permits(review, **new)
        if not before.trusted or "start_services" in new:
            review.discard_draft()
            (review.folder / "checks.json").unlink(missing_ok=True)


def check_review(
    review: Review,
    say: Callable[[str], None],
    *,
    alone: bool,
    timeout: float | None,
    slots: int | None,
) -> Results:
    """Runs only what has not run yet. In a batch, confirming waits for a call with `alone`."""
    confirm = alone or not review.in_batch
    with FileLock(review.folder / "checks.lock", math.inf):
        stored = read_results(review.folder)
        if stored and not (confirm and stored.awaits_confirming):
            return stored
        conditions = conditions_of(review, timeout, slots)
        plan = plan_of(review)
        if not stored:
            say("\n".join(plan_lines(plan, review.label)))
        base = open_side(review, "base", plan.base_steps, conditions, say)
        head = open_side(review, "head", plan.head_steps, conditions, say)
        checks = run_both_sides(plan, base, head, confirm=confirm)
        results = Results(checks, " ".join(conditions.bash), conditions.sandboxed)
        review.discard_draft()
        save_results(review.folder, results)
        return results
