"""The repositories on a forge that a clone's remotes stand for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from seams_facts.git import git_settings, git_text, run_git
from seams_forge._hosts import known_kind, ssh_host
from seams_forge.model import Kind, Project
from seams_ledger import WrongUseError

HOST = r"[a-z0-9][\w.-]*"
PATH = r"[\w.-]+(?:/[\w.-]+)+?"
_WEB = re.compile(rf"(?ai)https?://(?:[^/]*@)?(?:www\.)?({HOST}(?::\d+)?)/({PATH})/?")
_SSH = re.compile(rf"(?ai)(?:git\+)?ssh://(?:[^/]*@)?({HOST})(?::\d+)?/({PATH})/?")
_SCP = re.compile(rf"(?ai)(?:[^/]*@)?({HOST}):/?({PATH})/?")
# The order in which gh and glab choose among remotes.
_PREFERRED = ("upstream", "github", "gitlab", "origin")


@dataclass
class _Remote:
    """`chosen` is what `gh repo set-default`, or glab, stored: `base` or a repository's path."""

    name: str
    url: str = ""
    chosen: str = ""


def git_config(clone: Path, key: str) -> str:
    return os.fsdecode(run_git(clone, "config", "--get", key, accept=(0, 1)).stdout).strip()


def default_project(clone: Path) -> Project:
    """The repository that pull requests go to: the one that gh or glab would pick."""
    for remote, project in _on_forges(clone):
        chosen = remote.chosen.removeprefix("base:")
        return Project(project.kind, project.host, chosen) if "/" in chosen else project
    raise WrongUseError(
        f"No remote of {clone} is on a GitHub or GitLab that gh or glab is logged in to: "
        "log in there, or name the pull request by its URL."
    )


def remote_project(clone: Path, name: str) -> Project | None:
    """As git allows in a branch's settings, `name` may also be a URL."""
    return _project_of(clone, _remotes(clone).get(name) or _Remote(name, name))


def remote_projects(clone: Path) -> list[Project]:
    return [project for _, project in _on_forges(clone)]


def fetch_url(project: Project, clone: Path) -> str | None:
    """The address that the user fetches a repository from, since their login works there."""
    for remote, found in _on_forges(clone):
        if found.is_same(project):
            return _url(clone, remote.name)
    return None


def _on_forges(clone: Path) -> Iterator[tuple[_Remote, Project]]:
    def preference(remote: _Remote) -> tuple[bool, int, str]:
        return not remote.chosen, (*_PREFERRED, remote.name).index(remote.name), remote.name

    for remote in sorted(_remotes(clone).values(), key=preference):
        if project := _project_of(clone, remote):
            yield remote, project


def _remotes(clone: Path) -> dict[str, _Remote]:
    remotes: dict[str, _Remote] = {}
    for key, value in git_settings(clone, r"^remote\..*\.(url|(gh|glab)-resolved(-base)?)$"):
        name, _, field = key.removeprefix("remote.").rpartition(".")
        remote = remotes.setdefault(name, _Remote(name))
        if field == "url":
            remote.url = remote.url or value
        elif value != "head":
            remote.chosen = remote.chosen or value
    return remotes


def _project_of(clone: Path, remote: _Remote) -> Project | None:
    return _project_at(remote.url) or _project_at(_url(clone, remote.name))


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
