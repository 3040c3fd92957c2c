"""The Claude Code settings that turn Seams off without a word."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from seams_install._doctor.finding import Finding
from seams_install.claude_setup import ClaudeSetup

_ADMINISTRATOR = "Ask your administrator"
_MODES = {
    "bare mode": ("CLAUDE_CODE_SIMPLE", "--bare"),
    "safe mode": ("CLAUDE_CODE_SAFE_MODE", "--safe-mode"),
}
_PROFILES = (
    ".bashrc",
    ".bash_profile",
    ".profile",
    ".zshrc",
    ".zshenv",
    ".config/fish/config.fish",
)


def examine(setup: ClaudeSetup) -> Iterator[Finding]:
    damaged = [
        Finding(
            "settings file", "warn", f"{path} is not JSON, and Claude Code ignores it", "Mend it."
        )
        for path in setup.unreadable_settings()
    ]
    findings = [*damaged, *_hook_switches(setup), *_plugin_switch(setup), *_modes(setup)]
    yield from findings or [Finding("Claude Code settings", "ok", "none turns Seams off")]


def _hook_switches(setup: ClaudeSetup) -> Iterator[Finding]:
    plugin_ids = list(setup.installs("seams"))
    is_forced = any(setup.setting("enabledPlugins", i, managed_only=True)[0] for i in plugin_ids)
    disabled, path = setup.setting("disableAllHooks")
    by_administrator = setup.setting("disableAllHooks", managed_only=True)[0] is True
    if by_administrator or (disabled is True and not is_forced):
        yield Finding("disableAllHooks", "fail", f"{path} turns every hook off", "Remove that key.")
    managed_only, path = setup.setting("allowManagedHooksOnly", managed_only=True)
    if managed_only is True and not is_forced:
        yield Finding(
            "allowManagedHooksOnly",
            "fail",
            f"{path} allows only the hooks of plugins that it enables itself",
            f'{_ADMINISTRATOR} to add "seams@seams": true to enabledPlugins there.',
        )
    locked, path = setup.setting("strictPluginOnlyCustomization", managed_only=True)
    if locked is True or (isinstance(locked, list) and "skills" in locked):
        yield Finding(
            "strictPluginOnlyCustomization",
            "warn",
            f"{path} loads skills from plugins only: the gate holds, but no loose skill loads",
            "Get Matt Pocock's as a plugin: "
            "claude plugin install mattpocock-skills@claude-plugins-official",
        )


def _plugin_switch(setup: ClaudeSetup) -> Iterator[Finding]:
    plugin_ids = list(setup.installs("seams"))
    if not plugin_ids or any(map(setup.is_enabled, plugin_ids)):
        return
    plugin_id = plugin_ids[0]
    _, path = setup.setting("enabledPlugins", plugin_id)
    if path in (None, f"{setup.config}/settings.json"):
        mend = (
            "Mend the settings file named above, or run" if setup.unreadable_settings() else "Run"
        )
        remedy = f"{mend}: claude plugin enable {plugin_id}"
    elif path == setup.setting("enabledPlugins", plugin_id, managed_only=True)[1]:
        remedy = f"{_ADMINISTRATOR} to allow it."
    else:
        remedy = f"Remove that entry, or run here: claude plugin enable {plugin_id} --scope local"
    detail = f"{path} turns {plugin_id} off" if path else f"no settings file enables {plugin_id}"
    yield Finding("enabledPlugins", "fail", detail, remedy)


def _modes(setup: ClaudeSetup) -> Iterator[Finding]:
    for mode, (variable, flag) in _MODES.items():
        value, path = setup.without_project().setting("env", variable)  # a project's is ignored
        exported = _profile_with(rf"(?:export|set -\w+) +{variable}\b")
        if _is_true(value):
            yield Finding(mode, "fail", f"{path} sets {variable}, so no hook runs", "Remove it.")
        elif _is_true(os.environ.get(variable)):
            where = exported or "the environment"
            yield Finding(mode, "fail", f"{where} sets {variable}, so no hook runs", "Unset it.")
        elif aliased := _profile_with(rf"alias +claude[= ].*{flag}\b"):
            detail = f"{aliased} makes `claude` pass {flag}, so no hook runs"
            yield Finding(mode, "fail", detail, "Take the flag out of the alias.")


def _is_true(value: object) -> bool:
    return str(value).strip().lower() in ("1", "true", "yes", "on")


def _profile_with(pattern: str) -> Path | None:
    profiles = (Path.home() / name for name in _PROFILES)
    for profile in (path for path in profiles if os.access(path, os.R_OK) and path.is_file()):
        if re.search(rf"(?m)^\s*{pattern}", profile.read_text(errors="replace")):
            return profile
    return None
