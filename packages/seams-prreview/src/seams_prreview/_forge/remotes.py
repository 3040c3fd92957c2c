"""The repositories on a forge that a clone's remotes stand for."""

from __future__ import annotations

import os
import re
from pathlib import Path

from seams_facts._internal import git_text, run_git
from seams_ledger._internal import WrongUseError
from seams_prreview._forge.hosts import known_kind, ssh_host
from seams_prreview._forge.model import Kind, Project

HOST = r"[a-z0-9][\w.-]*"
PATH = r"[\w.-]+(?:/[\w.-]+)+?"
_WEB = re.compile(rf"(?ai)https?://(?:[^/]*@)?(?:www\.)?({HOST}(?::\d+)?)/({PATH})/?")
_SSH = re.compile(rf"(?ai)(?:git\+)?ssh://(?:[^/]*@)?({HOST})(?::\d+)?/({PATH})/?")
_SCP = re.compile(rf"(?ai)(?:[^/]*@)?({HOST}):/?({PATH})/?")
# The order in which gh and glab choose among remotes.
_PREFERRED = ("upstream", "github", "gitlab", "origin")


def git_config(clone: Path, key: str) -> str:
    return os.fsdecode(run_git(clone, "config", "--get", key, accept=(0, 1)).stdout).strip()


def default_project(clone: Path) -> Project:
    """The repository that pull requests go to: the one that gh or glab would pick."""
    for name in _remote_names(clone):
        if project := remote_project(clone, name):
            chosen = _chosen(clone, name).removeprefix("base:")
            return Project(project.kind, project.host, chosen) if "/" in chosen else project
    raise WrongUseError(
        f"No remote of {clone} is on a GitHub or GitLab that gh or glab is logged in to: "
        "log in there, or name the pull request by its URL."
    )


def remote_project(clone: Path, remote: str) -> Project | None:
    """`remote` is a name or, as git allows in a branch's settings, a URL."""
    as_written = git_config(clone, f"remote.{remote}.url") or remote
    return _project_at(as_written) or _project_at(_url(clone, remote))


def remote_projects(clone: Path) -> list[Project]:
    return [project for name in _remote_names(clone) if (project := remote_project(clone, name))]


def fetch_url(project: Project, clone: Path) -> str | None:
    """The address that the user fetches a repository from, since their login works there."""
    for name in _remote_names(clone):
        if (found := remote_project(clone, name)) and found.is_same(project):
            return _url(clone, name)
    return None


def _remote_names(clone: Path) -> list[str]:
    names = git_text(clone, "remote").splitlines()
    if len(names) > 1:
        names.sort(key=lambda name: (not _chosen(clone, name), (*_PREFERRED, name).index(name)))
    return names


def _chosen(clone: Path, remote: str) -> str:
    """What `gh repo set-default`, or glab, stored on a remote: `base` or a repository's path."""
    key = rf"^remote\.{re.escape(remote)}\.(gh|glab)-resolved(-base)?$"
    found = run_git(clone, "config", "--get-regexp", key, accept=(0, 1)).stdout.split()
    return os.fsdecode(found[1]) if len(found) > 1 and found[1] != b"head" else ""


def _url(clone: Path, remote: str) -> str:
    """With `insteadOf` applied. Asks no server."""
    return git_text(clone, "ls-remote", "--get-url", "--", remote)


def _project_at(url: str) -> Project | None:
    web = _WEB.fullmatch(url)
    found = web or _SSH.fullmatch(url) or _SCP.fullmatch(url)
    if not found:
        return None
    host = found[1].lower()
    kind = known_kind(host)
    if not kind and not web:
        host = ssh_host(host)
        kind = known_kind(host)
    kind = kind or _kind_by_name(host)
    return Project(kind, host, found[2].removesuffix(".git")) if kind else None


def _kind_by_name(host: str) -> Kind | None:
    """A remote is the user's own choice, so here a telling name is enough."""
    if "gitlab" in host:
        return "gitlab"
    return "github" if "github" in host or host.endswith(".ghe.com") else None
