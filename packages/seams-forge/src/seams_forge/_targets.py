"""Turns what the user typed into pull requests."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from seams_forge._hosts import configured_hosts, forge_for, known_kind
from seams_forge._remotes import HOST, PATH, default_project, remote_projects
from seams_forge.model import Kind, Project, Target
from seams_ledger import WrongUseError

_NUMBER = r"[1-9]\d{0,8}"
_URL = re.compile(
    rf"(?ai)(?:https?://)?(?:www\.)?(?P<host>{HOST}(?::\d+)?)/(?P<path>{PATH})"
    rf"/(?P<page>pull|(?:-/)?merge_requests)/(?P<number>{_NUMBER})(?:[/?#].*)?"
)
_SHORT = re.compile(rf"(?ai)(?:(?P<path>{PATH})?[#!])?(?P<which>{_NUMBER}|open|requested)")


def resolve_targets(words: Sequence[str], clone: Path | None) -> list[Target]:
    """The pull requests that the words name, each once, in the order given."""
    resolver = _Resolver(clone)
    targets: list[Target] = []
    for word in " ".join(words).replace(",", " ").split():
        for target in resolver.resolve(word):
            if not any(target.is_same(earlier) for earlier in targets):
                targets.append(target)
    return targets


def resolve_target(word: str, clone: Path | None) -> Target:
    targets = resolve_targets([word], clone)
    if len(targets) != 1:
        raise WrongUseError(f"{word!r} names {len(targets)} pull requests: name one.")
    return targets[0]


class _Resolver:
    def __init__(self, clone: Path | None) -> None:
        self._clone = clone
        self._projects: dict[str | None, Project] = {}

    def resolve(self, word: str) -> list[Target]:
        if url := _URL.fullmatch(word):
            kind: Kind = "github" if url["page"].lower() == "pull" else "gitlab"
            project = _checked(Project(kind, url["host"].lower(), url["path"]))
            self._check_host(project)
            return [Target(project, int(url["number"]))]
        short = _SHORT.fullmatch(word)
        if not short:
            raise WrongUseError(
                f"{word[:80]!r} is not a pull request: "
                "give a number, a URL, owner/repo#number, open or requested."
            )
        if short["path"] not in self._projects:
            self._projects[short["path"]] = _checked(self._project(short["path"], word))
        project, which = self._projects[short["path"]], short["which"].lower()
        if which.isdecimal():
            return [Target(project, int(which))]
        forge = forge_for(project)
        listing = forge.open_numbers if which == "open" else forge.requested_numbers
        return [Target(project, number) for number in sorted(listing(project))]

    def _project(self, path: str | None, word: str) -> Project:
        if path is None:
            if self._clone is None:
                raise WrongUseError(
                    f"Outside a clone, {word!r} needs its repository: "
                    f"write owner/repo#{word.lstrip('#!')}, or pass -C DIR."
                )
            return default_project(self._clone)
        remotes = self._remotes()
        remotes.sort(key=lambda remote: remote.path.lower() != path.lower())
        hosts = [(remote.host, remote.kind) for remote in remotes] + [*configured_hosts().items()]
        only_gitlab = "!" in word or path.count("/") > 1
        host, kind = next(pair for pair in hosts if pair[1] == "gitlab" or not only_gitlab)
        return Project(kind, host, path)

    def _remotes(self) -> list[Project]:
        return remote_projects(self._clone) if self._clone else []

    def _check_host(self, project: Project) -> None:
        """gh and glab would hand the user's token to whichever host a link names."""
        kinds = [known_kind(project.host)]
        if not kinds[0]:
            kinds = [remote.kind for remote in self._remotes() if remote.host == project.host]
        if project.kind not in kinds:
            program = "gh" if project.kind == "github" else "glab"
            raise WrongUseError(
                f"{program} is not set up for {project.host}: if you trust that host, "
                f"run '{program} auth login --hostname {project.host}'."
            )


def _checked(project: Project) -> Project:
    parts = project.path.split("/")
    if {".", ".."} & set(parts) or (project.kind == "github" and len(parts) != 2):
        raise WrongUseError(f"{project.path!r} is not a repository's name: write owner/repo.")
    return project
