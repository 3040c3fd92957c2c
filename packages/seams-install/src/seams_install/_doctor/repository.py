"""The files that a repository keeps for Seams."""

from __future__ import annotations

import os
from collections.abc import Iterator

from seams_facts.repository import find_repository
from seams_facts.settings import SETTINGS_FILE, load_settings
from seams_install._doctor.finding import Finding


def examine(project: str | None) -> Iterator[Finding]:
    if project is None:
        return
    repository = find_repository(project)
    root = repository.root if repository else project
    settings = load_settings(root)
    for problem in settings.problems:
        yield Finding(
            "team settings", "warn", problem, "Until it is mended, that part is left out."
        )
    if not settings.problems and os.path.exists(os.path.join(root, SETTINGS_FILE)):
        yield Finding("team settings", "ok", f"{SETTINGS_FILE} is valid")
    for loosened in settings.loosened:
        yield Finding("loosened", "note", loosened)
