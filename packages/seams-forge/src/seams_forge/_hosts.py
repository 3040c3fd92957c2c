"""Which forge a host is, going by the user's own set-up and never by asking the host."""

from __future__ import annotations

import os
import re
import subprocess
from functools import cache

from seams_forge._client import run_program
from seams_forge._github import GitHub
from seams_forge._gitlab import GitLab
from seams_forge._interface import Forge
from seams_forge.model import Kind, Project

_PUBLIC: dict[str, Kind] = {"github.com": "github", "gitlab.com": "gitlab"}
_HOST_VARIABLES: dict[str, Kind] = {"GH_HOST": "github", "GITLAB_HOST": "gitlab"}
# glab would answer with one of these, whatever the host.
_NOT_FROM_A_LOGIN = dict.fromkeys(
    ("USER", "GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN"), ""
)


def forge_for(project: Project) -> Forge:
    return connect(project.kind, project.host)


@cache
def connect(kind: Kind, host: str) -> Forge:
    return GitHub(host) if kind == "github" else GitLab(host)


def configured_hosts() -> dict[str, Kind]:
    """The hosts that the environment names, then the public ones."""
    named = {
        re.sub(r"^\w+://|/.*", "", os.environ[variable].lower()): kind
        for variable, kind in _HOST_VARIABLES.items()
        if os.environ.get(variable)
    }
    return {**named, **_PUBLIC}


def known_kind(host: str) -> Kind | None:
    """None for a host that the user has not set up, to which their token must not be sent."""
    if host in configured_hosts():
        return configured_hosts()[host]
    if _prints(["gh", "config", "get", "user", "--host", host]):
        return "github"
    # A login by token stores no user. A setting made for every host is no login to this one.
    for key in ("user", "token"):
        asking = ["glab", "config", "get", key, "--host"]
        stored = _prints([*asking, host], _NOT_FROM_A_LOGIN)
        if stored and stored != _prints([*asking, "none.invalid"], _NOT_FROM_A_LOGIN):
            return "gitlab"
    return None


def ssh_host(alias: str) -> str:
    """The forge behind the host of an ssh remote, which may be an alias or a door for ssh alone."""
    named = re.search(r"(?m)^hostname (\S+)", _prints(["ssh", "-G", "--", alias]))
    name = re.sub(r"^(alt)?ssh\.", "", named[1] if named else alias)
    return next((host for host in configured_hosts() if host.partition(":")[0] == name), name)


def _prints(argv: list[str], env: dict[str, str] | None = None) -> str:
    try:
        return run_program(argv, env=env).stdout.decode(errors="replace").strip()
    except (FileNotFoundError, subprocess.TimeoutExpired):
        return ""
