"""A review's checkouts: two to read, in which nothing ever runs, and the working ones."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from seams_evidence.sandbox import sandbox_works
from seams_facts.checks import Check
from seams_ledger import Document, SeamsError
from seams_ledger.files import FileLock
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.permits import read_permits
from seams_prreview._checks.plan import Plan, make_plan
from seams_prreview._checks.side import Side, clear_side, is_locked
from seams_prreview._evidence.review import Review, prepared_reviews
from seams_prreview._git.checkout import Checkout, remove_checkout
from seams_prreview._git.private import PrivateRepository

# Dependencies drift, and an old baseline would pass the blame for that to the head.
_BASELINE_KEEPS_SECONDS = 12 * 3600


def check_out_for_reading(review: Review) -> list[Checkout]:
    """The baseline in `base` and the head in `head`."""
    repository = PrivateRepository(review.git_dir)
    checkouts = [
        Checkout(repository, commit, review.folder / name, symlinks=False)
        for name, commit in (("base", review.baseline), ("head", review.head))
    ]
    with FileLock(review.folder / "checkouts.lock", math.inf):
        for checkout in checkouts:
            if not checkout.is_whole():
                checkout.make()
    return checkouts


def plan_of(review: Review) -> Plan:
    """Found anew each time in checkouts that match their commits, so no stored text is run."""
    base, head = check_out_for_reading(review)
    base.refuse_strays()
    head.refuse_strays()
    return make_plan(base.path, head.path, services=read_permits(review).start_services)


def conditions_of(review: Review, timeout: float | None, slots: int | None) -> Conditions:
    """Refuses when nothing of this pull request may run."""
    permits = read_permits(review)
    if not permits.trusted and not permits.run_untrusted:
        raise SeamsError(
            f"{review.label} is not trusted ({review.trust_reason}), so nothing of it runs: "
            "review it statically or, if the user says yes, add --run-untrusted."
        )
    sandboxed = not permits.trusted and sandbox_works()
    return Conditions(sandboxed, permits.with_network, timeout, slots)


def open_side(
    review: Review,
    name: str,
    steps: Sequence[Check],
    conditions: Conditions,
    say: Callable[[str], None],
    *,
    for_trials: bool = False,
) -> Side:
    if for_trials:
        folder = review.folder / "work" / f"try-{name}-{conditions.key}"
    elif name == "head":
        folder = review.folder / "work" / f"head-{conditions.key}"
    else:
        folder = review.folder.parent / "baselines" / f"{review.baseline[:12]}-{conditions.key}"
    commit = review.head if name == "head" else review.baseline
    return Side(name, folder, PrivateRepository(review.git_dir), commit, steps, conditions, say)


def remove_checkouts(folder: Path) -> None:
    """Logs, probes and drafts stay."""
    for name in ("base", "head"):
        remove_checkout(folder / name)
    for side in folder.glob("work/*"):
        clear_side(side)


def shared_baselines(review: Review) -> list[Path]:
    return list(review.folder.parent.glob(f"baselines/{review.baseline[:12]}-*"))


def expire_baselines(review: Review, *, afresh: bool) -> None:
    """Forget shared results that are old, or that a tool installed since might change."""
    sharing = [other for other in prepared_reviews() if other.baseline == review.baseline]
    if any(is_locked(other.folder / "checks.lock") for other in sharing):
        return  # they are being read
    for side in shared_baselines(review):
        record = side / "runs.json"
        runs = [run for runs in Document(record).read().get("runs", {}).values() for run in runs]
        is_partial = any(run["status"] == "could-not-run" or run["timed_out"] for run in runs)
        is_old = runs and time.time() - record.stat().st_mtime > _BASELINE_KEEPS_SECONDS
        if afresh or is_partial or is_old:
            clear_side(side, forget=True)
