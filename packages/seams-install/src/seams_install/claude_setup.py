"""Reads Claude Code's own files: its settings, and which plugins it has. It never writes them."""

from __future__ import annotations

import json
import os
import sys

from seams_install.places import PLACES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ClaudeSetup"]

_MANAGED_FOLDER = (
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)


class ClaudeSetup:
    """Claude Code as a session launched in `project` finds it. A damaged file reads as empty."""

    def __init__(
        self, project: str | None = None, config: str | None = None, managed: str = _MANAGED_FOLDER
    ) -> None:
        self.project = project
        self.config = config or PLACES["claude"].config_folder()
        self._managed = managed

    def without_project(self) -> ClaudeSetup:
        return ClaudeSetup(None, self.config, self._managed)

    def setting(self, *keys: str, managed_only: bool = False) -> tuple[Any, str | None]:
        """The value in force under nested keys, and the file that sets it; else (None, None)."""
        for path in self._settings_files(managed_only):
            value = _nested(read_object(path), keys)
            if value is not None:
                return value, path
        return None, None

    def unreadable_settings(self) -> list[str]:
        """The settings files that are not JSON, which Claude Code passes over."""
        present = filter(os.path.isfile, self._settings_files(managed_only=False))
        return [path for path in present if os.path.getsize(path) and _load(path) is None]

    def installs(self, name: str) -> dict[str, str]:
        """For each plugin of that name, enabled or not: its id and the folder it runs from."""
        installed = read_object(f"{self.config}/plugins/installed_plugins.json").get("plugins")
        found = {}
        for plugin_id, entries in installed.items() if isinstance(installed, dict) else ():
            if plugin_id.partition("@")[0] != name:
                continue
            for entry in entries if isinstance(entries, list) else [entries]:
                if isinstance(entry, dict) and self._applies(entry):
                    found[plugin_id] = self._folder_of(plugin_id, entry)
        return found

    def is_enabled(self, plugin_id: str) -> bool:
        return bool(self.setting("enabledPlugins", plugin_id)[0])

    def marketplace_folder(self, name: str) -> str | None:
        """The folder that a marketplace was added from, if it was added from one."""
        known = read_object(f"{self.config}/plugins/known_marketplaces.json")
        folder = _nested(known, (name, "source", "path"))
        is_folder = _nested(known, (name, "source", "source")) == "directory"
        return folder if is_folder and isinstance(folder, str) else None

    def _applies(self, entry: dict[str, Any]) -> bool:
        scoped_to = entry.get("projectPath")
        if not isinstance(scoped_to, str):
            return True
        return bool(self.project and os.path.realpath(scoped_to) == os.path.realpath(self.project))

    def _folder_of(self, plugin_id: str, entry: dict[str, Any]) -> str:
        """A plugin of a marketplace that is a folder runs from there, not from its cached copy."""
        marketplace = self.marketplace_folder(plugin_id.partition("@")[2])
        relative = _nested(entry, ("entryDeclarations", "relativeSource"))
        if marketplace and isinstance(relative, str):
            return os.path.normpath(os.path.join(marketplace, relative))
        return str(entry.get("installPath"))

    def _settings_files(self, managed_only: bool) -> list[str]:
        """The one that wins comes first."""
        parts = f"{self._managed}/managed-settings.d"
        names = sorted(os.listdir(parts), reverse=True) if os.access(parts, os.R_OK) else []
        files = [f"{parts}/{name}" for name in names if name.endswith(".json")]
        files.append(f"{self._managed}/managed-settings.json")
        if managed_only:
            return files
        if self.project:
            files += [f"{self.project}/.claude/settings{kind}.json" for kind in (".local", "")]
        return [*files, f"{self.config}/settings.json"]


def read_object(path: str) -> dict[str, Any]:
    return _load(path) or {}


def _load(path: str) -> dict[str, Any] | None:
    try:
        with open(path, "rb") as stream:
            content = json.load(stream)
    except (OSError, ValueError):
        return None
    return content if isinstance(content, dict) else None


def _nested(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
