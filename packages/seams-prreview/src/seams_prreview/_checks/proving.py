"""`seams prove` on a pull request's head, under the trust rules of its checks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from seams_evidence.proving import Place, Proof, Prover, no_sandbox_error, read_diffs
from seams_evidence.reading import Outcome
from seams_evidence.sandbox import sandbox_works
from seams_facts.checks import Check
from seams_facts.settings import load_settings
from seams_ledger import SeamsError
from seams_prreview._checks.side import Side, clear_side
from seams_prreview._checks.workspace import conditions_of, plan_of
from seams_prreview._evidence.proof import remembered_lines, save_proof
from seams_prreview._evidence.review import Review
from seams_prreview._git.private import PrivateRepository


def prove_head(
    review: Review,
    budget: float,
    say: Callable[[str], None],
    progress: Callable[[int, int], object],
    *,
    no_sandbox: bool,
) -> Proof:
    """Broken code is sandboxed even when its author is trusted, and never meets a service."""
    for_checks = conditions_of(review, None, None)
    plan, repository = plan_of(review), PrivateRepository(review.git_dir)
    compared = ("diff-tree", "-r", "-M", review.baseline, review.head)
    names, patch = (
        repository.git(*compared, *form).stdout for form in (("--name-status", "-z"), ("--patch",))
    )
    checks = [pair.head for pair in plan.pairs if pair.head and not pair.head.needs_services]
    prover = Prover(
        str(review.folder / "head"),
        review.baseline,
        read_diffs(names, patch),
        checks,
        load_settings(review.folder / "base"),
        remembered_lines(review.folder),
    )
    conditions = replace(for_checks, sandboxed=sandbox_works(), network=False)
    if prover.languages and not conditions.sandboxed and not no_sandbox:
        raise no_sandbox_error()
    folder = review.folder / "work/prove"
    may_download = conditions.sandboxed and (for_checks.network or not for_checks.sandboxed)

    @contextlib.contextmanager
    def open_place() -> Iterator[Place]:
        clear_side(folder, forget=True)
        side = Side("head", folder, repository, review.head, plan.head_setup, conditions, say)
        with side.held():
            if failed := side.set_up(Check("prove", "")):
                raise SeamsError(f"Nothing was proved, as {failed.reason}. Read {failed.log}.")
            yield Place(str(side.checkout.path), _runner(side, may_download))

    try:
        proof = prover.run(open_place, budget, progress=progress)
    finally:
        clear_side(folder, forget=True)
    save_proof(review.folder, proof, prover.remembered)
    review.discard_draft()
    return proof


def _runner(side: Side, may_download: bool) -> Callable[[Check, float], Outcome]:
    """Go and Cargo download as they test. So the first run, which is of the real code, may."""

    def run(check: Check, limit: float) -> Outcome:
        nonlocal may_download
        is_first, may_download = may_download, False
        limited = replace(check, timeout=limit)
        outcome = side.execute(limited, quietly=True)
        if is_first and not (outcome.passed or outcome.timed_out):
            side.execute(replace(limited, kind="setup"), quietly=True)
            outcome = side.execute(limited, quietly=True)
        return outcome

    return run
