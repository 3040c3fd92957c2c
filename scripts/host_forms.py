"""Builds what differs for each host but Claude Code. The installer lays it over the plugin."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from skill_forms import WORDINGS, in_form, reworded, split_page

Manifest = dict[str, Any]

# Without `|| exit 1`, a bundle that has been deleted would exit 2, which blocks the prompt.
_CODEX_HOOK = 'python3 -I -S "${PLUGIN_ROOT}/hooks/launch.py" "${PLUGIN_ROOT}" || exit 1'
_CODEX_TIMEOUTS = {
    **dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "PermissionRequest"), 20),
    **dict.fromkeys(("PreToolUse", "PostToolUse", "Stop"), 60),
    **dict.fromkeys(("Interrupt", "SessionEnd"), 3),  # the most that Codex allows
}
_OPENCODE_DENIED = {"scout": ("edit", "task", "bash"), "reviewer": ("edit", "task")}


def build_forms(built: Path, source: Path, output: Path, manifest: Manifest) -> None:
    """Each `output/<host>` is a marketplace's root, with the plugin in `seams`."""
    for host, wording in WORDINGS.items():
        plugin = output / host / "seams"
        shutil.copytree(built / "skills", plugin / "skills")
        for page in (plugin / "skills").rglob("*.md"):
            path = PurePosixPath(page.relative_to(plugin / "skills"))
            _write(page, in_form(page.read_text("utf-8"), path, wording))
        _write(plugin / "agents/reviewer.md", _agent(source, "reviewer", host)[1])
        launcher = (source / "hooks/launch.py").read_text("utf-8").partition("import sys")
        launch = "".join(launcher[1:]).replace("Claude Code", wording.title)
        _write(plugin / "hooks/launch.py", launch.replace('"claude"', f'"{host}"'))
        _write(plugin / "hooks/host", f"{host}\n")
        _OWN_FILES[host](source, plugin, manifest)


def _pi(source: Path, plugin: Path, manifest: Manifest) -> None:
    resources = {"extensions": ["./hooks/pi.js"], "skills": ["./skills"]}
    _relay(source, plugin, "pi.js", {**_identity(manifest), "pi": resources})


def _codex(source: Path, plugin: Path, manifest: Manifest) -> None:
    entry = {"name": "seams", "source": {"source": "local", "path": "./seams"}}
    marketplace = {"name": "seams", "plugins": [entry]}
    write_json(plugin.parent / ".agents/plugins/marketplace.json", marketplace)
    write_json(plugin / ".codex-plugin/plugin.json", _identity(manifest))
    hooks = {
        event: [{"hooks": [{"type": "command", "command": _CODEX_HOOK, "timeout": seconds}]}]
        for event, seconds in _CODEX_TIMEOUTS.items()
    }
    write_json(plugin / "hooks/hooks.json", {"hooks": hooks})
    for name in _user_only(plugin):
        hidden = "policy:\n  allow_implicit_invocation: false\n"
        _write(plugin / "skills" / name / "agents/openai.yaml", hidden)


def _opencode(source: Path, plugin: Path, manifest: Manifest) -> None:
    _relay(source, plugin, "opencode.js", _identity(manifest))
    # OpenCode shows every skill to the model, so one for the user alone is a command.
    user_only = _user_only(plugin)
    commands = {
        fields["name"]: {"description": fields["description"], "template": body}
        for fields, body in user_only.values()
    }
    agents = {}
    for name, denied in _OPENCODE_DENIED.items():
        fields, prompt = _agent(source, name, "opencode")
        agents[f"seams:{name}"] = {
            "mode": "subagent",
            "description": fields["description"],
            "prompt": prompt,
            "steps": int(fields["maxTurns"]),
            "permission": dict.fromkeys(denied, "deny"),
        }
    names = sorted(page.parent.name for page in plugin.glob("skills/*/SKILL.md"))
    skills = [name for name in names if name not in user_only]
    added = {"skills": skills, "agent": agents, "command": commands}
    write_json(plugin / "hooks/config.json", added)


_OWN_FILES: dict[str, Callable[[Path, Path, Manifest], None]] = {
    "pi": _pi,
    "codex": _codex,
    "opencode": _opencode,
}


def _relay(source: Path, plugin: Path, script: str, package: Manifest) -> None:
    for name in (script, "relay.js"):
        shutil.copy(source / "hosts" / name, plugin / "hooks")
    write_json(plugin / "package.json", {**package, "type": "module"})


def _identity(manifest: Manifest) -> Manifest:
    return {key: manifest[key] for key in ("name", "version", "description", "license")}


def _agent(source: Path, name: str, host: str) -> tuple[dict[str, str], str]:
    fields, prompt = split_page((source / f"agents/{name}.md").read_text("utf-8"))
    return fields, reworded(prompt.lstrip(), WORDINGS[host])


def _user_only(plugin: Path) -> dict[str, tuple[dict[str, str], str]]:
    files = sorted(plugin.glob("skills/*/SKILL.md"))
    pages = {file.parent.name: split_page(file.read_text("utf-8")) for file in files}
    hidden = "disable-model-invocation"
    return {name: page for name, page in pages.items() if page[0].get(hidden) == "true"}


def write_json(path: Path, value: object) -> None:
    _write(path, json.dumps(value, indent=2) + "\n")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
