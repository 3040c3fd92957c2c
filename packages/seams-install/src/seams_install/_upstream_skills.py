"""Adds the missing ones of Matt Pocock's skills. Failing to is no failure: the fallbacks serve."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Callable, Iterator

from seams_install._plan import Step
from seams_install._programs import StepError, run
from seams_install.places import PLACES
from seams_install.upstream import Upstream

_PROBE = ("git", "ls-remote", "https://github.com/mattpocock/skills", "HEAD")
_PROBE_SECONDS = 6
_UNATTENDED = {
    "DISABLE_TELEMETRY": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "npm_config_yes": "true",
    "npm_config_fetch_retries": "0",
    "npm_config_fetch_timeout": "8000",
}


def adding_upstream(host: str, say: Callable[[str], None]) -> Iterator[Step]:
    upstream = Upstream.in_host(host)
    missing = upstream.missing
    if not missing:
        say("Matt Pocock's skills are installed.")
        return
    say(f"Matt Pocock's skills that are missing: {', '.join(missing)}.")
    # `skills add` overwrites without asking.
    places = (f"{folder}/{name}" for folder in PLACES[host].skill_folders(None) for name in missing)
    occupied = {os.path.basename(place): place for place in places if os.path.lexists(place)}
    for place in occupied.values():
        say(f"{place} is there but holds no SKILL.md, and is left as it is.")
    wanted = [name for name in missing if name not in occupied]
    source = os.environ.get("SEAMS_SKILLS_SOURCE")
    argv = upstream.adding(wanted, source)

    def for_later(names: list[str]) -> str:
        return f"Seams' fallbacks serve until you run: {shlex.join(upstream.adding(names, source))}"

    def add() -> None:
        env = {**os.environ, **_UNATTENDED}
        try:
            if not source:
                # With no network, the git under `skills add` would wait for minutes.
                run(_PROBE, env=env, cwd="/", timeout=_PROBE_SECONDS)
            run(argv, env=env, cwd="/", timeout=120)
        except StepError as error:
            say(f"{error} {error.output.strip()[-400:]}")
        # It also exits 0 when it has installed nothing.
        if absent := [name for name in Upstream.in_host(host).missing if name in wanted]:
            say(f"Still missing: {', '.join(absent)}. {for_later(absent)}")

    if wanted and shutil.which("npx"):
        yield Step(f"Run: {shlex.join(argv)}", add)
    elif wanted:
        say(f"Node is not installed. {for_later(wanted)}")
