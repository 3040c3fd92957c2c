"""Which copy of a plan file is the newest, since branches and worktrees each have their own."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from seams_facts.git import GitError, git_text, resolve_commit, run_git
from seams_facts.repository import Repository


def is_newest_here(repository: Repository, files: Sequence[str]) -> bool:
    root = repository.root
    if resolve_commit(root, "HEAD") is None:
        return True
    edits = [_edited_at(tree, files) for tree in repository.work_trees() if tree != root]
    committed = _last_commit_at(root, files, "--branches", "--not", "HEAD")
    return max([committed, *edits]) < written_at(root, files)


def written_at(root: str, files: Sequence[str]) -> int:
    """In milliseconds. A checkout's file times say nothing of when committed text was written."""
    return _edited_at(root, files) or _last_commit_at(root, files, "HEAD")


def _edited_at(root: str, files: Sequence[str]) -> int:
    with suppress(GitError, OSError):  # a worktree that is gone, or lacks the file
        if run_git(root, "status", "--porcelain", "--ignored", "-unormal", *_paths(files)).stdout:
            return max(os.stat(os.path.join(root, file)).st_mtime_ns for file in files) // 10**6
    return 0


def _last_commit_at(root: str, files: Sequence[str], *revisions: str) -> int:
    seconds = git_text(root, "rev-list", "-1", "--timestamp", *revisions, *_paths(files))
    return int(seconds.partition(" ")[0] or 0) * 1000


def _paths(files: Sequence[str]) -> list[str]:
    return ["--", *(f":(literal){file}" for file in files)]
