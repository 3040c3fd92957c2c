"""What a branch is judged against, and by whose settings."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seams_facts.git import base_branch, base_commits, git_text, resolve_commit, run_git
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings, load_settings
from seams_gate.text import as_data
from seams_ledger import WrongUseError

_SHALLOW = (
    "This clone is shallow, so {lack}. Fetch all of its history: `fetch-depth: 0` for "
    'actions/checkout, `GIT_DEPTH: "0"` on GitLab, or `git fetch --unshallow origin '
    "'+refs/heads/*:refs/remotes/origin/*'`."
)


@dataclass(frozen=True)
class Base:
    """The checks run on `fork`. The settings are those of `tip`, which may be stricter by now."""

    name: str
    tip: str
    fork: str


def find_base(repository: Repository, head: str, given: str | None) -> Base:
    root = repository.root
    names = [given] if given else list(_named_by_the_service()) or _usual(repository, head)
    name, tip = next(((n, c) for n in names if (c := resolve_commit(root, n))), (None, None))
    fork = tip and run_git(root, "merge-base", head, tip, accept=(0, 1)).stdout.decode().strip()
    if name and tip and fork:
        return Base("the base" if name == tip else name.removeprefix("refs/remotes/"), tip, fork)
    wanted = as_data((name or names[0]).removeprefix("refs/remotes/")) if names else ""
    lack = f"it shares no history with {wanted}" if tip else f"it lacks the base {wanted}".rstrip()
    if git_text(root, "rev-parse", "--is-shallow-repository") == "true":
        raise WrongUseError(_SHALLOW.format(lack=lack))
    raise WrongUseError(f"This branch cannot be judged, as {lack}: fetch that, or pass --base REV.")


def settings_at(repository: Repository, commit: str) -> Settings:
    with tempfile.TemporaryDirectory() as folder:
        if (content := file_at(repository, commit, SETTINGS_FILE)) is not None:
            Path(folder, SETTINGS_FILE).parent.mkdir()
            Path(folder, SETTINGS_FILE).write_bytes(content)
        return load_settings(folder)


def file_at(repository: Repository, commit: str, path: str) -> bytes | None:
    found = run_git(repository.root, "cat-file", "blob", f"{commit}:{path}", accept=(0, 128))
    return None if found.returncode else found.stdout


def _named_by_the_service() -> Iterator[str]:
    """Best first. A push to the default branch is judged against what it was before."""
    env, event = os.environ, _github_event()
    default = env.get("CI_DEFAULT_BRANCH") or event.get("repository", {}).get("default_branch")
    pushed = env.get("CI_COMMIT_BRANCH") or event.get("ref", "").removeprefix("refs/heads/")
    of_a_request = [
        _on_origin(env.get("GITHUB_BASE_REF")),
        event.get("pull_request", {}).get("base", {}).get("sha"),
        event.get("merge_group", {}).get("base_sha"),
        env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
        # A GitLab runner fetches only the pipeline's own ref, so origin's may be absent or old.
        env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
        _on_origin(env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")),
    ]
    before = env.get("CI_COMMIT_BEFORE_SHA") or event.get("before") or ""
    if any(of_a_request):
        yield from filter(None, of_a_request)
    elif default and pushed == default and before.strip("0"):
        yield before
    elif default:
        yield f"refs/remotes/origin/{default}"


def _on_origin(branch: str | None) -> str | None:
    return branch and f"refs/remotes/origin/{branch}"


def _github_event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        return dict(json.loads(Path(path).read_bytes())) if path else {}
    except (OSError, ValueError, TypeError) as error:
        raise WrongUseError(f"GITHUB_EVENT_PATH cannot be read ({error}): pass --base.") from None


def _usual(repository: Repository, head: str) -> list[str]:
    """The branch's own `base_branch` is not asked: it could name the branch itself."""
    name = base_branch(repository, Settings())
    if tips := base_commits(repository, name):
        name = base_branch(repository, settings_at(repository, tips[-1]))
    if name is None:
        return []
    refs = [f"refs/remotes/origin/{name}", name]
    if git_text(repository.root, "branch", "--show-current") == name:
        return refs
    # Either may be behind the other.
    return sorted(refs, key=lambda ref: _commits_beyond(repository, head, ref))


def _commits_beyond(repository: Repository, head: str, ref: str) -> float:
    counted = run_git(
        repository.root, "rev-list", "--count", head, f"^{ref}", "--", accept=(0, 128)
    )
    return float(counted.stdout or "inf")
