"""For the hosts where a model loads a skill by reading its file."""

from __future__ import annotations

import os

from seams_plugin.hosts import PLUGIN_ROOT
from seams_plugin.session import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_FILE = "SKILL.md"
_PRINTERS = ("awk", "bat", "cat", "head", "less", "more", "nl", "sed", "tail")

LOAD_BY_READING = (
    f"Read the {_FILE} of the one that fits (seams:NAME is {PLUGIN_ROOT}/skills/NAME/{_FILE})"
)


def loaded_by_reading(host: str, path: str, cwd: str) -> Iterator[events.SkillLoaded]:
    """A project that merely holds a skill's file, outside the host's folders, declares nothing."""
    path = os.path.abspath(os.path.join(cwd, path))
    if os.path.basename(path) != _FILE or not os.path.isfile(path):
        return
    from seams_install.places import PLACES

    skills, name = os.path.split(os.path.dirname(path))
    # Any bundle's, since an upgrade leaves a running session with the paths of two.
    if os.path.isdir(os.path.join(os.path.dirname(skills), "lib/seams_plugin")):
        yield events.SkillLoaded(f"seams:{name}")
    elif PLACES[host].reads_skills_in(skills):
        yield events.SkillLoaded(name)


def loaded_by_command(host: str, command: str, cwd: str) -> Iterator[events.SkillLoaded]:
    if _FILE not in command:
        return
    from seams_gate import Context
    from seams_gate.shell import invocations

    for run in invocations(command, Context(cwd)):
        if run.argv and os.path.basename(run.argv[0]) in _PRINTERS:
            for word in run.argv[1:]:
                yield from loaded_by_reading(host, word, os.path.join(cwd, run.directory or ""))
