"""Puts a commit's files in a folder. It adds no worktree, index or ref to the user's clone."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from seams_facts.contents import SUBMODULE
from seams_facts.git import git_text, resolve_commit, run_git, tree_entries
from seams_facts.repository import Repository, find_repository

_CHECKOUT_SECONDS = 600
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.splitIndex=false")


def check_out(repository: Repository, commit: str, root: str) -> None:
    """Make a repository that borrows the user's objects, and fill it by the user's own filters."""
    os.makedirs(root, exist_ok=True)
    algorithm = "sha1" if len(commit) == 40 else "sha256"
    options = ("--quiet", "--template=", f"--object-format={algorithm}")
    # HEAD and the refs are written as files below, whatever format the user's git prefers.
    run_git(root, "init", *options, env={"GIT_DEFAULT_REF_FORMAT": "files"})
    git_dir, common_dir = Path(root, ".git"), Path(repository.common_dir)
    (git_dir / "objects/info/alternates").write_bytes(os.fsencode(common_dir / "objects") + b"\n")
    (git_dir / "info").mkdir(exist_ok=True)
    for name in ("shallow", "info/exclude"):
        if (common_dir / name).exists():
            shutil.copyfile(common_dir / name, git_dir / name)
    _copy_refs(repository, commit, git_dir)
    run_git(
        root,
        *(*_NO_HOOKS, f"--git-dir={repository.git_dir}", f"--work-tree={root}"),
        *("read-tree", "--reset", "-u", "--no-recurse-submodules", commit),
        env={"GIT_INDEX_FILE": str(git_dir / "index")},
        timeout=_CHECKOUT_SECONDS,
    )
    for path, (mode, pinned) in tree_entries(repository, commit).items():
        folder = os.path.join(repository.root, path)
        inner = find_repository(folder) if mode == SUBMODULE else None
        if inner and inner.root == folder and resolve_commit(folder, pinned):
            check_out(inner, pinned, os.path.join(root, path))


def _copy_refs(repository: Repository, commit: str, git_dir: Path) -> None:
    """HEAD is on the user's branch when that is at this commit. There is no remote to push to."""
    kinds = ("refs/heads", "refs/remotes", "refs/tags")
    refs = git_text(repository.root, "for-each-ref", "--format=%(objectname) %(refname)", *kinds)
    lines = [f"{line}\n" for line in refs.split("\n") if line]
    (git_dir / "packed-refs").write_bytes(os.fsencode("".join(lines)))
    branch = f"refs/heads/{git_text(repository.root, 'branch', '--show-current')}"
    head = f"ref: {branch}" if f"{commit} {branch}\n" in lines else commit
    (git_dir / "HEAD").write_bytes(os.fsencode(f"{head}\n"))
