"""A reviewer's own command, run in a trial checkout that no check ever uses."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from seams_evidence.trials import remove_path
from seams_facts.checks import Check
from seams_ledger import Document, SeamsError, WrongUseError
from seams_prreview._checks.workspace import conditions_of, open_side, plan_of
from seams_prreview._evidence.results import Trial
from seams_prreview._evidence.review import Review


def run_trial(
    review: Review,
    side_name: str,
    command: str,
    from_head: Sequence[str],
    say: Callable[[str], None],
    *,
    timeout: float | None,
) -> Trial:
    """The probes, and the head's files named in `from_head`, are there for this command only."""
    conditions = conditions_of(review, timeout, None)
    plan = plan_of(review)
    overlay = _files_under(review.folder / "probes", ["."])
    overlay |= _files_under(review.folder / "head", from_head)
    setup = plan.head_setup if side_name == "head" else plan.base_setup
    side = open_side(review, side_name, setup, conditions, say, for_trials=True)
    trial = Check("trial", command)
    with side.held(strays_allowed=True):
        if failed := side.set_up(trial):
            raise SeamsError(
                f"Nothing was tried, as {failed.reason}. Read {failed.log}; "
                "once the cause is mended, prepare the pull request afresh."
            )
        tree = side.checkout.path
        side.checkout.restore()
        try:
            for relative, source in overlay.items():
                _place(source, tree, relative)
            outcome = side.execute(trial)
        finally:
            for relative in overlay:
                if _is_inside(tree, relative):
                    remove_path(tree / relative)
    with Document(review.folder / "trials.json") as record:
        trials = record.setdefault("trials", [])
        status = None if outcome.timed_out else outcome.status
        done = Trial(len(trials) + 1, side_name, command, status, outcome.log_path)
        trials.append(asdict(done))
    return done


def _files_under(folder: Path, names: Sequence[str]) -> dict[Path, Path]:
    """Each file by its path from the folder."""
    files: dict[Path, Path] = {}
    for name in names:
        named = (folder / name).resolve()
        if not named.is_relative_to(folder) or not named.exists():
            raise WrongUseError(f"The head has no {name}: give a path from the repository's root.")
        found = [named] if named.is_file() else filter(Path.is_file, named.rglob("*"))
        files |= {path.relative_to(folder): path for path in found}
    return {relative: path for relative, path in files.items() if ".git" not in relative.parts}


def _is_inside(tree: Path, relative: Path) -> bool:
    """The pull request chooses the tree's symlinks, and this process is in no sandbox."""
    return (tree / relative).parent.resolve().is_relative_to(tree)


def _place(source: Path, tree: Path, relative: Path) -> None:
    if not _is_inside(tree, relative):
        raise SeamsError(f"{relative} leads out of the checkout by a symlink: put it elsewhere.")
    (tree / relative).parent.mkdir(parents=True, exist_ok=True)
    remove_path(tree / relative)
    shutil.copy(source, tree / relative)
