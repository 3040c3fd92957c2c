"""Adds the missing ones of Matt Pocock's skills. Failing to is no failure: the fallbacks serve."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Callable, Iterator

from seams_install._plan import Step
from seams_install._programs import StepError, run
from seams_install.claude_setup import ClaudeSetup
from seams_install.upstream import Upstream


def adding_upstream(setup: ClaudeSetup, say: Callable[[str], None]) -> Iterator[Step]:
    missing = Upstream(setup).missing
    if not missing:
        say("Matt Pocock's skills are installed.")
        return
    say(f"Matt Pocock's skills that are missing: {', '.join(missing)}.")
    # `skills add` overwrites without asking.
    occupied = [name for name in missing if os.path.lexists(f"{setup.config}/skills/{name}")]
    for name in occupied:
        say(f"{setup.config}/skills/{name} is there but holds no SKILL.md, and is left as it is.")
    wanted = [name for name in missing if name not in occupied]
    source = os.environ.get("SEAMS_SKILLS_SOURCE")
    argv = Upstream.adding(wanted, source)

    def for_later(names: list[str]) -> str:
        return f"Seams' fallbacks serve until you run: {shlex.join(Upstream.adding(names, source))}"

    def add() -> None:
        env = {**os.environ, "DISABLE_TELEMETRY": "1", "npm_config_yes": "true"}
        try:
            run(argv, env=env, cwd="/", timeout=120)
        except StepError as error:
            say(f"{error} {error.output.strip()[-400:]}")
        # It also exits 0 when it has installed nothing.
        if absent := [name for name in Upstream(setup).missing if name in wanted]:
            say(f"Still missing: {', '.join(absent)}. {for_later(absent)}")

    if wanted and shutil.which("npx"):
        yield Step(f"Run: {shlex.join(argv)}", add)
    elif wanted:
        say(f"Node is not installed. {for_later(wanted)}")
