"""The two-sided run on two commits of a local repository, with no forge."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from seams_evidence.trials import remove_path
from seams_facts.git import commit_named, merge_base, run_git
from seams_facts.repository import Repository
from seams_facts.settings import Settings, load_settings
from seams_ledger import WrongUseError
from seams_prreview._checks.both_sides import run_both_sides
from seams_prreview._checks.conditions import Conditions
from seams_prreview._checks.plan import Plan, make_plan
from seams_prreview._checks.report import plan_lines
from seams_prreview._checks.side import Side
from seams_prreview._checks.workspace import remove_checkouts
from seams_prreview._evidence.results import Results
from seams_prreview._evidence.review import reviews_folder
from seams_prreview._git.checkout import Checkout
from seams_prreview._git.private import (
    PrivateRepository,
    borrow_objects,
    promisor_settings,
    read_refs,
    transport_settings,
)


def baseline_of(clone: Repository, base: str | None, head: str) -> str:
    """The merge-base, so that what the base has gained since is not held against the head."""
    if base is None:
        found = merge_base(clone, load_settings(clone.root).require_valid(), head)
    else:
        shared = run_git(clone.root, "merge-base", commit_named(clone, base), head, accept=(0, 1))
        found = shared.stdout.decode().strip()
    named = repr(base) if base else "a base branch"
    if not found:
        raise WrongUseError(
            f"{head[:12]} shares no history with {named} here: name the base, and in a shallow "
            "clone run `git fetch --unshallow` first."
        )
    if found == head and not (base and commit_named(clone, base) == head):
        raise WrongUseError(
            f"{head[:12]} has no commit that {repr(base) if base else 'the base branch'} lacks: "
            "commit the work, or name an earlier base."
        )
    return found


@dataclass(frozen=True)
class Comparison:
    """Nothing has run in `base_tree` and `head_tree`."""

    plan: Plan
    results: Results
    base_tree: Path
    head_tree: Path
    repository: PrivateRepository


@contextmanager
def comparing(
    clone: Repository,
    base: str,
    head: str,
    conditions: Conditions,
    say: Callable[[str], None],
    *,
    services: bool,
    binding: Settings | None = None,
    lost_tests: bool = True,
) -> Iterator[Comparison]:
    """Nothing is left afterwards but the logs."""
    # One level down, where no file of a commit can be taken for a review's record.
    (reviews_folder() / "compare").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=reviews_folder() / "compare"))
    try:
        repository = _borrowing_repository(clone, folder / "repository.git", head)
        for name, commit in (("base", base), ("head", head)):
            Checkout(repository, commit, folder / name, symlinks=False).make()
        plan = make_plan(folder / "base", folder / "head", services=services, binding=binding)
        say("\n".join(plan_lines(plan, f"{base[:12]}..{head[:12]}")))
        sides = [
            Side(name, folder / "work" / name, repository, commit, steps, conditions, say)
            for name, commit, steps in (
                ("base", base, plan.base_steps),
                ("head", head, plan.head_steps),
            )
        ]
        checks = run_both_sides(plan, *sides, confirm=True, lost_tests=lost_tests)
        results = Results(checks, " ".join(conditions.bash), sandboxed=False)
        yield Comparison(plan, results, folder / "base", folder / "head", repository)
    finally:
        remove_checkouts(folder)
        remove_path(folder / "repository.git")


def _borrowing_repository(clone: Repository, path: Path, commit: str) -> PrivateRepository:
    """It reads the clone's objects in place. What a partial clone lacks is fetched into it."""
    root = Path(clone.root)
    repository = PrivateRepository(path, [*transport_settings(root), *promisor_settings(root)])
    repository.create("sha256" if len(commit) == 64 else "sha1")
    borrow_objects(Path(clone.common_dir), path, read_refs(Path(clone.common_dir)))
    return repository
