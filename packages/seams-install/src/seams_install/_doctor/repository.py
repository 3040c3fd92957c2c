"""The files that a repository keeps for Seams."""

from __future__ import annotations

import os
from collections.abc import Iterator

from seams_facts import load_settings
from seams_facts._internal import ClaudeSetup, unreadable_work
from seams_install._doctor.finding import Finding

_SETTINGS = ".claude/seams.toml"


def examine(setup: ClaudeSetup) -> Iterator[Finding]:
    if setup.project is None:
        return
    settings = load_settings(setup.project)
    for problem in settings.problems:
        yield Finding("team settings", "warn", problem, "Until it is mended, the defaults apply.")
    if not settings.problems and os.path.exists(os.path.join(setup.project, _SETTINGS)):
        yield Finding("team settings", "ok", f"{_SETTINGS} is valid")
    for loosened in settings.loosened:
        yield Finding("loosened", "note", loosened)
    for unreadable in unreadable_work(setup.project):
        yield Finding("work", "warn", f"{unreadable.path} cannot be read", unreadable.why)
