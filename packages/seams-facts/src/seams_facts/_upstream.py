"""Finds Matt Pocock's skills, in either of the forms that they are installed in."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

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


class Upstream:
    """The installed copies of the skills that Seams calls. The first of a name wins."""

    def __init__(self, copies: list[UpstreamSkill]) -> None:
        self.copies = copies
        self.missing = [name for name in _NEEDED if self.invoked_as(name) is None]

    def invoked_as(self, name: str) -> str | None:
        return next((copy.invoked_as for copy in self.copies if copy.name == name), None)

    def install_arguments(self, source: str = "mattpocock/skills") -> list[str]:
        """The command that adds just the missing ones."""
        options = ["-g", "-a", "claude-code", "-y", "--skill", *self.missing]
        return ["npx", "skills", "add", source, *options]


def config_folder() -> str:
    """Claude Code's config directory."""
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def find_upstream(config: str, project: str | None = None) -> Upstream:
    copies = list(_plugin_copies(config, project))
    roots = dict.fromkeys([config, *([os.path.join(project, ".claude")] if project else [])])
    for place in (os.path.join(root, "skills") for root in roots):
        copies += _copies_in(place, "", ["."])
    copies.sort(key=lambda copy: not copy.invoked_as.endswith(copy.name))
    return Upstream(copies)


def _plugin_copies(config: str, project: str | None) -> Iterator[UpstreamSkill]:
    installed = _section(os.path.join(config, "plugins/installed_plugins.json"), "plugins")
    for plugin_id, installs in installed.items():
        if plugin_id.partition("@")[0] != _PLUGIN or not _is_enabled(plugin_id, config, project):
            continue
        for install in installs if isinstance(installs, list) else [installs]:
            if isinstance(install, dict) and _applies(install, project):
                yield from _listed_copies(str(install.get("installPath")))
                break


def _applies(install: dict[str, Any], project: str | None) -> bool:
    scoped_to = install.get("projectPath")
    if not isinstance(scoped_to, str):
        return True
    return project is not None and os.path.realpath(scoped_to) == os.path.realpath(project)


def _listed_copies(place: str) -> list[UpstreamSkill]:
    listed = _object(os.path.join(place, ".claude-plugin/plugin.json")).get("skills", [])
    entries = [str(e).rstrip("/") for e in (listed if isinstance(listed, list) else [listed])]
    return _copies_in(place, _PLUGIN + ":", ["skills", *entries])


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


def _is_enabled(plugin_id: str, config: str, project: str | None) -> bool:
    local = [f"{project}/.claude/settings{kind}.json" for kind in (".local", "")] if project else []
    for path in (*local, os.path.join(config, "settings.json")):
        enabled = _section(path, "enabledPlugins").get(plugin_id)
        if enabled is not None:
            return bool(enabled)
    return True


def _section(path: str, key: str) -> dict[str, Any]:
    section = _object(path).get(key)
    return section if isinstance(section, dict) else {}


def _object(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as stream:
            content = json.load(stream)
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
