"""The commits that a feature has made on the base branch, where no merge-base shows them."""

from __future__ import annotations

from seams_facts.git import base_branch, git_text, resolve_commit, run_git
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_ledger import SeamsError


def works_on_base_branch(root: str) -> bool:
    """Whether the work has no branch of its own to merge."""
    repository = find_repository(root)
    if repository is None:
        return True
    try:
        base = base_branch(repository, load_settings(root))
        return base in (None, git_text(root, "branch", "--show-current"))
    except SeamsError:
        return False


def built_so_far(root: str, earlier: str, start: str) -> str:
    """The range of the tickets closed before, widened by the one that began at `start`."""
    head = resolve_commit(root, "HEAD") if find_repository(root) else None
    first = earlier.partition("..")[0] or start
    return f"{first}..{head[:12]}" if first and head and works_on_base_branch(root) else ""


def continues(root: str, built: str) -> bool:
    """Whether HEAD follows that range with nobody else's commits, which no review should read."""
    end = resolve_commit(root, built.partition("..")[2])
    if (
        not end
        or run_git(root, "merge-base", "--is-ancestor", end, "HEAD", accept=(0, 1)).returncode
    ):
        return False
    authors = git_text(root, "log", "--format=%ae", f"{end}..HEAD", "--").splitlines()
    return set(authors) <= {git_text(root, "log", "-1", "--format=%ae", end, "--")}
