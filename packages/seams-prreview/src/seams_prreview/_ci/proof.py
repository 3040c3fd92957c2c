"""`prove` on the branch, as items of the verdict."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from seams_evidence.proving import NeedsConsentError, Proof, prove_change
from seams_evidence.sandbox import sandbox_works
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_ledger import SeamsError
from seams_prreview._checks.compare import Comparison
from seams_prreview._ci.branch import Branch
from seams_prreview._ci.verdict import Item, Level


def prove_branch(
    comparison: Comparison, branch: Branch, settings: Settings, budget: float, *, services: bool
) -> Proof | str:
    """The proof, or why there is none. It borrows the packages that the head's checks installed."""
    if not budget:
        return "its budget is 0"
    if not comparison.results.ran:
        return "no check could run"
    tree = os.path.realpath(comparison.head.checkout.path)
    is_thrown_away = (
        os.environ.get("RUNNER_ENVIRONMENT") == "github-hosted"
        or os.environ.get("CI_DISPOSABLE_ENVIRONMENT") == "true"
    )
    try:
        with _in_environment(comparison.head.environment()):
            return prove_change(
                Repository(tree, f"{tree}/.git", f"{tree}/.git"),
                settings,
                base=branch.base.fork,
                commit=branch.head,
                budget=budget,
                fresh=True,
                no_sandbox=is_thrown_away and not sandbox_works(),
                with_services=services and is_thrown_away,
            )
    except NeedsConsentError as error:
        return error.risk.rstrip(".")
    except SeamsError as error:
        return str(error).rstrip(".")


def proof_items(proof: Proof | str, *, is_required: bool) -> Iterator[Item]:
    lacking: Level = "failure" if is_required else "unchecked"
    if isinstance(proof, str):
        yield Item(lacking, "prove", "changed lines", f"were not tried: {proof}")
        return
    for line in proof.survivors:
        message = f"no test failed when {line.unnoticed}. {line.advice}"
        level: Level = "failure" if is_required else "warning"
        yield Item(level, "prove", f"{line.path}:{line.line}", message, line.path, line.line)
    message = proof.summary + f". {proof.problem}" * bool(proof.problem)
    if proof.problem or proof.having("not-reached"):
        yield Item(lacking, "prove", "changed lines", message)
    elif proof.having("not-tried"):
        yield Item("unchecked", "prove", "changed lines", message)
    else:
        yield Item("warning" if proof.survivors else "passed", "prove", "changed lines", message)


@contextmanager
def _in_environment(variables: Mapping[str, str]) -> Iterator[None]:
    own = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(own)
