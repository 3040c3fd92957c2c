"""Brings a pull request's history into the private repository, and pins both of its ends."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from seams_facts.git import GitError
from seams_facts.repository import Repository
from seams_forge import fetch_url, forge_for
from seams_forge.model import PullRequest, Target
from seams_ledger import SeamsError
from seams_ledger.files import FileLock
from seams_prreview._evidence.review import repository_folder
from seams_prreview._git.objects import conflicts, merge_base
from seams_prreview._git.private import (
    ORIGIN,
    PrivateRepository,
    promisor_settings,
    transport_settings,
)


@dataclass(frozen=True)
class Pinned:
    pull: PullRequest
    baseline: str
    conflicts: list[str]


def pin(target: Target, clone: Repository | None, say: Callable[[str], None]) -> Pinned:
    forge = forge_for(target.project)
    pull = forge.pin(target)
    folder = repository_folder(pull.project.host, pull.project.path)
    folder.mkdir(exist_ok=True)
    own_url = fetch_url(pull.project, Path(clone.root)) if clone else None
    if not own_url:
        clone = None  # another repository's, whose logins are not for this one
    root = Path(clone.root) if clone else None
    settings = [*transport_settings(root or folder), ("credential.helper", forge.credential_helper)]
    repository = PrivateRepository(folder / "repository.git", settings)
    url = own_url or pull.clone_url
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
    if pull.state != "open" or baseline == base_tip:  # nothing else could clash, or be the base
        return Pinned(pull, baseline, [])
    theirs = forge.merge_base(pull, base_tip)
    if theirs and theirs != baseline:
        # After merges in both directions there are several, and comments go on the forge's diff.
        if theirs in repository.git("merge-base", "--all", base_tip, head).stdout.decode().split():
            baseline = theirs
        else:
            say(
                f"{pull.label}: the forge's diff starts at {theirs[:12]}, not at the merge-base "
                f"{baseline[:12]}, so it may show other changes than this review."
            )
    return Pinned(pull, baseline, conflicts(repository.path, base_tip, head))


def _fetch(repository: PrivateRepository, url: str, pull: PullRequest) -> tuple[str, str]:
    """The commits at the head and at the tip of the base branch."""
    head, base = f"refs/heads-of-pulls/{pull.number}", ORIGIN + pull.base_branch
    # Once a request has ended, its base branch may be deleted. The forge still has that commit.
    ended = [pull.base_hint] if pull.state != "open" and pull.base_hint else []
    errors = []
    for source in (pull.base_ref, *ended):
        base = base if source == pull.base_ref else f"refs/bases-of-pulls/{pull.number}"
        try:
            repository.fetch("--", url, f"+{pull.head_ref}:{head}", f"+{source}:{base}")
            break
        except GitError as error:
            errors.append(error)
    else:
        raise SeamsError(f"{errors[0]} See that git can fetch from {pull.project.path}.")
    head_commit, base_tip = repository.git("rev-parse", head, base).stdout.decode().split()
    return head_commit, base_tip


def _seed(repository: PrivateRepository, clone: Repository, branch: str) -> None:
    """Copy what a whole clone has, to save downloading it."""
    is_shallow = Path(clone.common_dir, "shallow").exists()
    if not is_shallow and not promisor_settings(Path(clone.root)):
        refspec = f"+refs/remotes/*/{branch}:refs/seeds/*/{branch}"
        repository.fetch("--no-tags", "--", clone.common_dir, refspec, accept=range(256))
