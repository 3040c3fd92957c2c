"""`seams prove` on a pull request's head, under the trust rules of its checks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from seams_evidence.proving import Place, Proof, Prover, no_sandbox_error, read_diffs
from seams_evidence.reading import Outcome
from seams_evidence.sandbox import sandbox_works
from seams_facts.checks import Check
from seams_facts.settings import Settings, load_settings
from seams_ledger import SeamsError
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.plan import Plan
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
    conditions = conditions_of(review, None, None)
    pull = Provable(
        review.folder,
        PrivateRepository(review.git_dir),
        review.baseline,
        review.head,
        plan_of(review),
        load_settings(review.folder / "base"),
    )
    prover = pull.prover(remembered_lines(review.folder))
    proof = pull.prove(prover, conditions, budget, say, progress, no_sandbox=no_sandbox)
    save_proof(review.folder, proof, prover.remembered)
    review.discard_draft()
    return proof


@dataclass(frozen=True)
class Provable:
    """Two commits, with the head's files checked out for reading in `folder`/head."""

    folder: Path
    repository: PrivateRepository
    baseline: str
    head: str
    plan: Plan
    settings: Settings

    def prover(self, remembered: dict[str, Any]) -> Prover:
        compared = ("diff-tree", "-r", "-M", self.baseline, self.head)
        forms = (("--name-status", "-z"), ("--patch",))
        names, patch = (self.repository.git(*compared, *form).stdout for form in forms)
        checks = [p.head for p in self.plan.pairs if p.head and not p.head.needs_services]
        root, diffs = str(self.folder / "head"), read_diffs(names, patch)
        return Prover(root, self.baseline, diffs, checks, self.settings, remembered)

    def prove(
        self,
        prover: Prover,
        for_checks: Conditions,
        budget: float,
        say: Callable[[str], None],
        progress: Callable[[int, int], object] | None = None,
        *,
        no_sandbox: bool,
    ) -> Proof:
        """Broken code is sandboxed even when its author is trusted, and never meets a service."""
        conditions = replace(for_checks, sandboxed=sandbox_works(), network=False)
        if prover.languages and not conditions.sandboxed and not no_sandbox:
            raise no_sandbox_error()
        folder, setup = self.folder / "work/prove", self.plan.head_setup
        may_download = conditions.sandboxed and (for_checks.network or not for_checks.sandboxed)

        @contextlib.contextmanager
        def open_place() -> Iterator[Place]:
            clear_side(folder, forget=True)
            side = Side("head", folder, self.repository, self.head, setup, conditions, say)
            with side.held():
                if failed := side.set_up(Check("prove", "")):
                    raise SeamsError(f"Nothing was proved, as {failed.reason}. Read {failed.log}.")
                yield Place(str(side.checkout.path), _runner(side, may_download))

        try:
            return prover.run(open_place, budget, progress=progress)
        finally:
            clear_side(folder, forget=True)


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
