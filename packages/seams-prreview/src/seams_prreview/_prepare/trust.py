"""Whose code may run without asking."""

from __future__ import annotations

from seams_forge.model import Permissions, PullRequest


def judge_trust(pull: PullRequest, rights: Permissions) -> tuple[bool, str]:
    """Whether the pull request is trusted, and why."""
    if not rights.viewer_can_push:
        return False, f"you cannot push to {pull.project.path}"
    if pull.author.lower() == rights.viewer.lower():
        return True, "it is your own"
    if pull.from_fork:
        return False, "it comes from a fork"
    if not rights.author_can_push:
        return False, f"its author cannot push to {pull.project.path}"
    return True, "its author can push, and uses a branch of the repository"
