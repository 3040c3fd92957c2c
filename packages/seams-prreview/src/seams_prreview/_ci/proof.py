"""`prove` on the branch, as items of the verdict."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from seams_evidence.proving import NeedsConsentError, Proof
from seams_facts.settings import Settings
from seams_ledger import SeamsError
from seams_prreview._checks.compare import Comparison
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.proving import Provable
from seams_prreview._ci.branch import Branch
from seams_prreview._ci.verdict import Item, Level


def prove_branch(
    comparison: Comparison,
    branch: Branch,
    settings: Settings,
    budget: float,
    say: Callable[[str], None],
) -> Proof | str:
    """The proof, or why there is none."""
    if not budget:
        return "the budget is 0"
    if not comparison.results.ran:
        return "no check could run"
    folder, commits = comparison.head_tree.parent, (branch.base.fork, branch.head)
    change = Provable(folder, comparison.repository, *commits, comparison.plan, settings)
    is_thrown_away = (
        os.environ.get("RUNNER_ENVIRONMENT") == "github-hosted"
        or os.environ.get("CI_DISPOSABLE_ENVIRONMENT") == "true"
    )
    try:
        return change.prove(change.prover({}), Conditions(), budget, say, no_sandbox=is_thrown_away)
    except NeedsConsentError as error:
        return error.risk
    except SeamsError as error:
        return str(error)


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
