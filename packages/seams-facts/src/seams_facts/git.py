"""Runs git in a clone, and reads its commits and its base branch."""

from seams_facts._git.base import base_branch, base_commits, merge_base
from seams_facts._git.inert import inert
from seams_facts._git.process import Finished
from seams_facts._git.run import (
    OLDEST_GIT,
    GitError,
    GitMissingError,
    GitTimeoutError,
    git_settings,
    git_text,
    resolve_commit,
    run_git,
    without_git_location,
)
from seams_facts._git.status import uncommitted_files
from seams_facts._git.trees import commit_named, entry, tree_changes, tree_entries

__all__ = [
    "OLDEST_GIT",
    "Finished",
    "GitError",
    "GitMissingError",
    "GitTimeoutError",
    "base_branch",
    "base_commits",
    "commit_named",
    "entry",
    "git_settings",
    "git_text",
    "inert",
    "merge_base",
    "resolve_commit",
    "run_git",
    "tree_changes",
    "tree_entries",
    "uncommitted_files",
    "without_git_location",
]
