"""A built bundle on disk: the marketplace folder, with the plugin inside it."""

from __future__ import annotations

import hashlib
import json
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seams_ledger import SeamsError

MARKETPLACE = "seams"
PLUGIN_ID = "seams@seams"
NOT_BUILT = ("__pycache__", ".git")
_CLAUDES_PARTS = ("agents", "evals", "hooks", "skills")
_HOSTS_MARKS = (".in_use", ".orphaned_at")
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

    def for_host(self, host: str, workspace: Path) -> Bundle:
        """The bundle as a host loads it: the code, with that host's own files laid over it."""
        own, form = self.marketplace / "hosts" / host, Bundle(workspace / f"for-{host}")
        mark = self.plugin / "hooks/host"
        if host == (mark.read_text("utf-8").strip() if mark.exists() else "claude"):
            return self
        if not own.is_dir():
            raise SeamsError(
                f"{self.marketplace} holds no Seams for {host}. Install from a newer source."
            )

        def left_out(folder: str, _: object) -> tuple[str, ...]:
            return NOT_BUILT + (_CLAUDES_PARTS if Path(folder) == self.plugin else ())

        shutil.copytree(self.plugin, form.plugin, ignore=left_out)
        shutil.copytree(own, form.marketplace, dirs_exist_ok=True)
        return form

    def digest(self) -> str:
        return digest_of(self.marketplace)


def digest_of(folder: Path) -> str:
    """A hash of what was built, leaving out what running it, or a host's copying, has added."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if path.is_file() and set(relative.parts).isdisjoint((*NOT_BUILT, *_HOSTS_MARKS)):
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


def launch(plugin: Path, payload: object, project: str) -> subprocess.CompletedProcess[str]:
    """Run a plugin's hook on a payload, as the hosts other than Claude Code do."""
    try:
        return subprocess.run(
            ["python3", "-I", "-S", plugin / "hooks/launch.py", plugin],
            input=json.dumps(payload),
            cwd=project,
            capture_output=True,
            errors="replace",
            timeout=60,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SeamsError(f"The hook did not run: {error!r}.") from None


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
