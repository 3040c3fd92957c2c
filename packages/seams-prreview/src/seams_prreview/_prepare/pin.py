"""Brings a pull request's history into the private repository, and pins both of its ends."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from seams_facts import Repository
from seams_facts._internal import GitError
from seams_ledger import SeamsError
from seams_ledger._internal import FileLock
from seams_prreview._evidence.review import repository_folder
from seams_prreview._forge.model import PullRequest, Target
from seams_prreview._forge.remotes import fetch_url, remote_projects
from seams_prreview._forge.targets import forge_for
from seams_prreview._git.objects import conflicts, merge_base
from seams_prreview._git.private import PrivateRepository, promisor_settings, transport_settings


@dataclass(frozen=True)
class Pinned:
    pull: PullRequest
    baseline: str
    base_tip: str
    conflicts: list[str]


def pin(target: Target, clone: Repository | None, say: Callable[[str], None]) -> Pinned:
    forge = forge_for(target.project)
    pull = forge.pin(target)
    folder = repository_folder(pull.project.host, pull.project.path)
    folder.mkdir(exist_ok=True)
    if clone and not any(map(pull.project.is_same, remote_projects(Path(clone.root)))):
        clone = None  # another repository's, whose logins are not for this one
    root = Path(clone.root) if clone else None
    settings = [*transport_settings(root or folder), ("credential.helper", forge.credential_helper)]
    repository = PrivateRepository(folder / "repository.git", settings)
    url = fetch_url(pull, root)
    with FileLock(folder / "fetch.lock", math.inf):
        is_first = not repository.path.exists()
        repository.create()
        if is_first:
            say(f"Fetching the history of {pull.project.path}, once.")
            if clone:
                _seed(repository, clone, pull.base_branch)
        head, base_tip = _fetch(repository, url, pull)
        if head != pull.head_sha:  # a push between our two questions
            pull = forge.pin(target)
            head, base_tip = _fetch(repository, url, pull)
    if head != pull.head_sha:
        raise SeamsError(
            f"the forge names {pull.head_sha[:12]} as the head but serves {head[:12]}: "
            "a push is under way, so run this again in a moment."
        )
    baseline = merge_base(repository.path, base_tip, head)
    if baseline == head and pull.base_hint and repository.commit_of(pull.base_hint):
        baseline = merge_base(repository.path, pull.base_hint, head)  # it is merged already
    if baseline is None:
        raise SeamsError("it shares no history with its base branch, so there is no baseline.")
    is_open = pull.state == "open"
    clashes = conflicts(repository.path, base_tip, head) if is_open else []
    return Pinned(pull, baseline, base_tip, clashes)


def _fetch(repository: PrivateRepository, url: str, pull: PullRequest) -> tuple[str, str]:
    """The commits at the head and at the tip of the base branch."""
    head, base = f"refs/heads-of-pulls/{pull.number}", f"refs/remotes/origin/{pull.base_branch}"
    try:
        repository.fetch("--", url, f"+{pull.head_ref}:{head}", f"+{pull.base_ref}:{base}")
    except GitError as error:
        raise SeamsError(f"{error} See that git can fetch from {pull.project.path}.") from None
    head_commit, base_tip = repository.git("rev-parse", head, base).stdout.decode().split()
    return head_commit, base_tip


def _seed(repository: PrivateRepository, clone: Repository, branch: str) -> None:
    """Copy what a whole clone has, to save downloading it."""
    is_shallow = Path(clone.common_dir, "shallow").exists()
    if not is_shallow and not promisor_settings(Path(clone.root)):
        refspec = f"+refs/remotes/*/{branch}:refs/seeds/*/{branch}"
        repository.fetch("--no-tags", "--", clone.common_dir, refspec, accept=range(256))
