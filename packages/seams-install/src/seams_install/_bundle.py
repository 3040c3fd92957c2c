"""A built bundle on disk: the marketplace folder, with the plugin inside it."""

from __future__ import annotations

import hashlib
import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seams_ledger import SeamsError

MARKETPLACE = "seams"
PLUGIN_ID = "seams@seams"
NOT_BUILT = ("__pycache__", ".git")
_MANIFEST = ".claude-plugin/plugin.json"


@dataclass(frozen=True)
class Bundle:
    marketplace: Path

    @property
    def plugin(self) -> Path:
        return self.marketplace / "seams"

    def exists(self) -> bool:
        try:
            return bool(self.version) and (self.plugin / "lib").is_dir()
        except SeamsError:
            return False

    @property
    def version(self) -> str:
        return version_of(self.plugin)

    def digest(self) -> str:
        """A hash of what was built, leaving out what running it has added."""
        digest = hashlib.sha256()
        for path in sorted(self.marketplace.rglob("*")):
            relative = path.relative_to(self.marketplace)
            if path.is_file() and set(relative.parts).isdisjoint(NOT_BUILT):
                executable = bool(path.stat().st_mode & 0o100)
                digest.update(f"{relative} {executable} {path.stat().st_size}\0".encode())
                digest.update(path.read_bytes())
        return digest.hexdigest()


def version_of(plugin: Path) -> str:
    return str(_read(plugin / _MANIFEST).get("version"))


def send_event(
    plugin: Path, event: Mapping[str, Any], env: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    """Run a plugin's hook on an event, with the command line that Claude Code would use."""
    try:
        hook = _read(plugin / "hooks/hooks.json")["hooks"][event["hook_event_name"]][0]["hooks"][0]
        argv = [hook["command"], *hook["args"]]
        return subprocess.run(
            [word.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for word in argv],
            input=json.dumps(event),
            env={**env, "CLAUDE_PLUGIN_ROOT": str(plugin)},
            cwd=event["cwd"],
            capture_output=True,
            errors="replace",
            timeout=hook["timeout"],
            check=False,
        )
    except (LookupError, OSError, subprocess.TimeoutExpired) as error:
        raise SeamsError(f"The {event['hook_event_name']} hook did not run: {error!r}.") from None


def answer_of(done: subprocess.CompletedProcess[str]) -> dict[str, str]:
    """A hook's answer, flattened. Raises when the hook failed."""
    if done.returncode or done.stderr:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise SeamsError(f"The hook failed with status {done.returncode}: {last_line}")
    answer = json.loads(done.stdout or "{}")
    return {**answer.pop("hookSpecificOutput", {}), **answer}


def _read(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SeamsError(f"{path} cannot be read ({error}).") from None
    return content
