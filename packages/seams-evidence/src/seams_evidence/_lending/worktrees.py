"""Lends to a linked worktree, which lasts, and where the model also runs tests by itself."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from seams_evidence._lending.foreign import LOAN_FOLDER, RECORD
from seams_evidence._lending.loan import Loan
from seams_evidence._lending.python import imports_from
from seams_facts.repository import Repository, find_repository
from seams_ledger import Document
from seams_ledger.files import private_folder, state_folder


def worktree_loan(source: Repository, worktree: Repository) -> Loan:
    store = Path(worktree.git_dir, LOAN_FOLDER)
    # A host's sandbox makes the git directory read-only.
    if not os.access(worktree.git_dir, os.W_OK) and not any(store.glob("python-*")):
        store = Path(private_folder(state_folder("-lent")), worktree.git_dir.lstrip("/"))
    return Loan(source, worktree.root, store)


def lend_to_worktree(source: Repository, worktree: Repository) -> tuple[list[str], str | None]:
    """Returns the files copied, and the venv to activate for tests that are run by hand."""
    loan = worktree_loan(source, worktree)
    copied = loan.lend(ignored_there=True)
    on_path = loan.overlay(os.environ)
    venvs = [*_venvs_in(worktree.root), *filter(None, [on_path])]
    editable = [venv for venv in venvs if imports_from(venv, worktree.root)]
    # The Pythons that these stand in for import the other checkout's code.
    foreign = [str(venv / "bin") for venv in _venvs_in(source.root)] if editable else []
    if on_path in editable and (users := shutil.which("python3")):
        foreign.append(os.path.dirname(users))
    own = str(editable[0]) if editable else None
    Path(worktree.git_dir, LOAN_FOLDER).mkdir(exist_ok=True)
    with Document(Path(worktree.git_dir, RECORD)) as record:
        record.update(foreign=foreign, own=own)
    return copied, own


def loan_from_main(repository: Repository) -> Loan | None:
    """None for the main checkout itself."""
    if repository.git_dir == repository.common_dir:
        return None
    main = find_repository(repository.work_trees()[0])
    return worktree_loan(main, repository) if main else None


def work_tree_environment(repository: Repository, inherited: Mapping[str, str]) -> dict[str, str]:
    """The variables under which a check in this work tree imports this work tree's code."""
    loan = loan_from_main(repository)
    if loan is None:
        return dict(inherited)
    if not Path(repository.git_dir, RECORD).exists():
        # Someone else made this worktree, and its Python is replaced only if it has to be.
        overlay = loan.overlay(inherited)
        if not overlay or not imports_from(overlay, repository.root):
            return dict(inherited)
    return loan.environment(inherited)


def _venvs_in(root: str) -> list[Path]:
    return sorted(marker.parent for marker in Path(root).glob("*/pyvenv.cfg"))
