"""Codex: a plugin, which it copies from the shelf. Only the user may trust its hooks."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli

from seams_install._bundle import MARKETPLACE, PLUGIN_ID, Bundle, digest_of
from seams_install._doctor import hooks, neighbours
from seams_install._doctor.finding import TRUST, Finding
from seams_install._plan import Step, running
from seams_install._programs import Requirement
from seams_install._shelf import Shelf
from seams_install.upstream import Upstream
from seams_ledger import SeamsError
from seams_ledger.files import state_folder

PROGRAM = Requirement("codex", (0, 177), "Install Codex, or run `npm install -g @openai/codex`.")

_HOW_TO_TRUST = "Start Codex, type /hooks, and trust Seams' hooks. Codex asks after each update."
_ANSWER_SECONDS = 60


def installing(bundle: Bundle, shelf: Shelf) -> Iterator[Step]:
    place, known = str(shelf.installed.marketplace), _entry(shelf, "marketplaces", MARKETPLACE)
    # Codex records the folder that the shelf's link points to, so each bundle is added anew.
    is_known = shelf.holds(bundle) and known.get("source") == os.path.realpath(place)
    if not is_known:
        if known:
            yield running("codex", "plugin", "marketplace", "remove", MARKETPLACE)
        yield running("codex", "plugin", "marketplace", "add", place)
    is_current = digest_of(_cache(shelf) / "seams" / bundle.version) == digest_of(bundle.plugin)
    if not (is_known and is_current and _entry(shelf, "plugins", PLUGIN_ID).get("enabled")):
        yield running("codex", "plugin", "add", PLUGIN_ID)


def uninstalling(shelf: Shelf) -> Iterator[Step]:
    if _entry(shelf, "plugins", PLUGIN_ID):
        yield running("codex", "plugin", "remove", PLUGIN_ID)
    if _entry(shelf, "marketplaces", MARKETPLACE):
        yield running("codex", "plugin", "marketplace", "remove", MARKETPLACE)
    for left in filter(Path.exists, (_cache(shelf), _cache(shelf).parents[1] / "data/seams-seams")):
        yield Step(f"Remove {left}", functools.partial(shutil.rmtree, left, ignore_errors=True))


def examine(shelf: Shelf, project: str | None) -> Iterator[Finding]:
    copies = sorted(_cache(shelf).glob("seams/*/hooks/launch.py"), key=os.path.getmtime)
    if not copies:
        yield hooks.not_installed("codex")
        return
    folder = project or "/"
    call = {"hook_event_name": "PreToolUse", "session_id": "doctor", "cwd": folder}
    patch = f"*** Begin Patch\n*** Add File: {hooks.PROBE_FILE}\n*** End Patch"
    edit = {**call, "tool_name": "apply_patch", "tool_input": {"command": patch}}
    command = {**call, "tool_name": "Bash", "tool_input": {"command": hooks.PROBE_COMMAND}}
    yield from hooks.launched(copies[-1].parents[1], folder, edit, command)
    yield _trust(folder)
    yield from neighbours.skills(Upstream.in_host("codex", project))


def _cache(shelf: Shelf) -> Path:
    return shelf.folder.parent / "plugins/cache" / MARKETPLACE


def _entry(shelf: Shelf, table: str, name: str) -> dict[str, Any]:
    file = shelf.folder.parent / "config.toml"
    try:
        settings = tomli.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except ValueError as error:
        raise SeamsError(f"{file} is not TOML in UTF-8: {error}. Mend it.") from None
    return dict(settings.get(table, {}).get(name, {}))


def _trust(folder: str) -> Finding:
    try:
        ours = [hook for hook in _listed_hooks(folder) if hook.get("pluginId") == PLUGIN_ID]
    except (OSError, LookupError, ValueError):
        # The server cannot start inside the sandbox, but there the session itself shows it.
        if Path(state_folder(), f"{os.environ.get('CODEX_SESSION_ID')}.json").exists():
            return Finding(TRUST, "ok", "Seams' hooks have run in this session")
        detail = "`codex app-server` did not say whether Seams' hooks are trusted"
        return Finding("hooks", "fail", detail, "Run this in a terminal, outside Codex's sandbox.")
    if not ours:
        remedy = (
            "Run the installer again, and remove `hooks = false` under [features], if it is set."
        )
        return Finding("hooks", "fail", "Codex does not load Seams' hooks here", remedy)
    if untrusted := [hook for hook in ours if hook["trustStatus"] not in ("trusted", "managed")]:
        detail = f"Codex does not run {len(untrusted)} of Seams' hooks until you trust them"
        return Finding(TRUST, "fail", detail, _HOW_TO_TRUST)
    if off := [hook["eventName"] for hook in ours if not hook["enabled"]]:
        return Finding("hooks", "fail", f"turned off: {', '.join(off)}", "Turn them on in /hooks.")
    return Finding(TRUST, "ok", f"Codex trusts all {len(ours)} of Seams' hooks")


def _listed_hooks(folder: str) -> list[dict[str, Any]]:
    """Ask the server behind Codex's front ends, which alone knows what it would run."""
    client = {"clientInfo": {"name": "seams-doctor", "version": "1"}}
    messages = [
        {"id": 0, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 1, "method": "hooks/list", "params": {"cwds": [folder]}},
    ]
    with subprocess.Popen(
        ["codex", "app-server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        start_new_session=True,
    ) as server:

        def stop() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)

        watchdog = threading.Timer(_ANSWER_SECONDS, stop)
        watchdog.start()
        try:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answers = (json.loads(line) for line in server.stdout or () if line.startswith("{"))
            answer: dict[str, Any] = next((each for each in answers if each.get("id") == 1), {})
            server.communicate()
            return list(answer["result"]["data"][0]["hooks"])
        finally:
            watchdog.cancel()
            stop()
