"""Finds Matt Pocock's skills, in either of the forms that they are installed in."""

from __future__ import annotations

import os

from seams_install.claude_setup import ClaudeSetup, read_object
from seams_install.places import PLACES

__all__ = ["Upstream"]

_PLUGIN = "mattpocock-skills"
# The skills that Seams' routes rest on, each with the name that an old install has it under.
_NEEDED = {
    "grilling": None,
    "domain-modeling": None,
    "tdd": None,
    "diagnosing-bugs": "diagnose",
    "code-review": None,
}


class UpstreamSkill:
    """One installed copy: its present name, the name that invokes it, and what holds it."""

    __slots__ = ("invoked_as", "name", "place")

    def __init__(self, name: str, invoked_as: str, place: str) -> None:
        self.name = name
        self.invoked_as = invoked_as
        self.place = place

    @property
    def is_renamed(self) -> bool:
        return not self.invoked_as.endswith(self.name)


class Upstream:
    """The installed copies of the skills that Seams calls, and the names of the missing ones."""

    def __init__(self, copies: list[UpstreamSkill], host: str) -> None:
        self.copies, self._host = sorted(copies, key=lambda copy: copy.is_renamed), host
        self.missing = [name for name in _NEEDED if self.invoked_as(name) is None]

    @classmethod
    def in_host(cls, host: str, project: str | None = None) -> Upstream:
        if host == "claude":
            return cls.in_claude(ClaudeSetup(project))
        folders = PLACES[host].skill_folders(project)
        copies = [copy for folder in folders for copy in _copies_in(folder, "", ["."])]
        # `npx skills add` links one copy into several of these folders.
        files = {os.path.realpath(f"{c.place}/{c.invoked_as}"): c for c in reversed(copies)}
        return cls([copy for copy in copies if copy in files.values()], host)

    @classmethod
    def in_claude(cls, setup: ClaudeSetup) -> Upstream:
        copies = []
        for plugin_id, place in setup.installs(_PLUGIN).items():
            if setup.setting("enabledPlugins", plugin_id)[0] is not False:
                copies += _copies_in(place, _PLUGIN + ":", _listed_folders(place))
        roots = [setup.config, *([f"{setup.project}/.claude"] if setup.project else [])]
        for root in dict.fromkeys(roots):
            copies += _copies_in(f"{root}/skills", "", ["."])
        return cls(copies, "claude")

    def invoked_as(self, name: str) -> str | None:
        return next((copy.invoked_as for copy in self.copies if copy.name == name), None)

    def adding(self, names: list[str], source: str | None = None) -> list[str]:
        """The command that adds just those skills."""
        options = ["-g", "-a", PLACES[self._host].skills_agent, "-y", "--skill", *names]
        return ["npx", "skills", "add", source or "mattpocock/skills", *options]


def _listed_folders(place: str) -> list[str]:
    listed = read_object(f"{place}/.claude-plugin/plugin.json").get("skills", [])
    entries = listed if isinstance(listed, list) else [listed]
    return ["skills", *(str(entry).rstrip("/") for entry in entries)]


def _copies_in(place: str, prefix: str, entries: list[str]) -> list[UpstreamSkill]:
    """Each entry is a skill's folder, or a folder of skills."""

    def is_installed(name: str) -> bool:
        named = [entry for entry in entries if os.path.basename(entry) == name]
        folders = named or [os.path.join(entry, name) for entry in entries]
        return any(os.path.isfile(os.path.join(place, f, "SKILL.md")) for f in folders)

    return [
        UpstreamSkill(name, prefix + installed_as, place)
        for name, old_name in _NEEDED.items()
        for installed_as in (name, old_name)
        if installed_as and is_installed(installed_as)
    ]
