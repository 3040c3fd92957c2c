"""The checked-out branch, and where on a forge it is pushed to."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from seams_facts.git import git_text, resolve_commit
from seams_forge._hosts import forge_for
from seams_forge._remotes import default_project, git_config, remote_project
from seams_forge.model import Project, PullRequest, Target
from seams_ledger import SeamsError, WrongUseError

__all__ = ["Branch", "current_branch", "current_pull"]


@dataclass(frozen=True)
class Branch:
    """`name` is its name in `source`. Its pull request goes to `project`."""

    local_name: str
    name: str
    head: str
    remote: str
    source: Project
    project: Project


def current_branch(clone: Path) -> Branch:
    local, head = git_text(clone, "branch", "--show-current"), resolve_commit(clone, "HEAD")
    if not local or not head:
        raise WrongUseError("No branch with a commit is checked out: switch to one.")
    project = default_project(clone)
    keys = (f"branch.{local}.pushRemote", "remote.pushDefault", f"branch.{local}.remote")
    push_remote, push_default, fetch_remote = (git_config(clone, key) for key in keys)
    # A branch cut from upstream/main tracks upstream, even after it is pushed to a fork.
    holders = [
        remote
        for remote in git_text(clone, "remote").splitlines()
        if resolve_commit(clone, f"refs/remotes/{remote}/{local}")
    ]
    holders.sort(key=lambda remote: remote != fetch_remote)
    remotes = [push_remote, push_default, *holders, fetch_remote, "origin"]
    remote = next(name for name in remotes if name not in ("", "."))
    source = remote_project(clone, remote) or project
    # A tracked branch of another name is usually where this one started, not where it is pushed.
    tracked = git_config(clone, f"branch.{local}.merge").removeprefix("refs/heads/")
    is_renamed = tracked and (
        git_config(clone, "push.default") == "upstream"
        or (not holders and resolve_commit(clone, f"refs/remotes/{remote}/{tracked}") == head)
    )
    if source.host != project.host:
        project = source
    return Branch(local, tracked if is_renamed else local, head, remote, source, project)


def pulls_of(clone: Path, branch: Branch) -> list[PullRequest]:
    """The pull request that the branch was checked out from, or else its open ones."""
    forge = forge_for(branch.project)
    tracked = git_config(clone, f"branch.{branch.local_name}.merge")
    if checked_out := re.fullmatch(r"refs/(?:pull|merge-requests)/(\d+)/head", tracked):
        return [forge.pin(Target(branch.project, int(checked_out[1])))]
    return forge.pulls_from(branch.project, branch.source, branch.name)


def current_pull(clone: Path) -> PullRequest:
    branch = current_branch(clone)
    pulls = pulls_of(clone, branch)
    if len(pulls) != 1:
        found = ", ".join(pull.label for pull in pulls) or "none"
        raise SeamsError(
            f"The open pull requests of the branch {branch.name!r} are: {found}. "
            "Name the one you mean."
        )
    return pulls[0]
