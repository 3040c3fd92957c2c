"""Pi: a package, which it loads from the shelf."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from seams_install._bundle import Bundle
from seams_install._doctor import hooks, neighbours
from seams_install._doctor.finding import Finding
from seams_install._plan import Step, running
from seams_install._programs import Requirement, StepError, run
from seams_install._shelf import Shelf
from seams_install.claude_setup import read_object
from seams_install.upstream import Upstream

PROGRAM = Requirement(
    "pi", (1, 0), "Install @earendil-works/pi-coding-agent with npm, on Node 22.19 or newer."
)


def installing(bundle: Bundle, shelf: Shelf) -> Iterator[Step]:
    if not _is_listed(shelf):
        yield running("pi", "install", str(shelf.installed.plugin))


def uninstalling(shelf: Shelf) -> Iterator[Step]:
    if _is_listed(shelf):
        yield running("pi", "remove", str(shelf.installed.plugin))


def examine(shelf: Shelf, project: str | None) -> Iterator[Finding]:
    if not (shelf.installed.exists() and _is_listed(shelf)):
        yield hooks.not_installed("pi")
        return
    folder = project or "/"
    call = {"type": "tool_call", "session": "doctor", "cwd": folder}
    edit = {**call, "toolName": "write", "input": {"path": hooks.PROBE_FILE}}
    command = {**call, "toolName": "bash", "input": {"command": hooks.PROBE_COMMAND}}
    yield from hooks.launched(shelf.installed.plugin, folder, edit, command)
    if shutil.which("pi"):
        yield _loaded(folder)
    yield from neighbours.skills(Upstream.in_host("pi", project))


def _is_listed(shelf: Shelf) -> bool:
    config = shelf.folder.parent
    packages = read_object(str(config / "settings.json")).get("packages")
    entries = packages if isinstance(packages, list) else []
    sources = (entry.get("source") if isinstance(entry, dict) else entry for entry in entries)
    places = (os.path.normpath(config / os.path.expanduser(str(source))) for source in sources)
    return str(shelf.installed.plugin) in places


def _loaded(folder: str) -> Finding:
    """Start Pi with no prompt. Only if it loads the extension does a session ledger appear."""
    argv = ["pi", "--mode", "rpc", "--no-session", "--offline", "--no-mcp"]
    with tempfile.TemporaryDirectory(prefix="seams-doctor-") as temp:
        try:
            run(argv, env={**os.environ, "TMPDIR": temp}, cwd=folder, timeout=60)
        except StepError as error:
            detail = f"{error} {' '.join(error.output.split())[-200:]}"
            return Finding("extension", "fail", detail, "Mend that, so that Pi starts.")
        if any(Path(temp).glob("seams-*/*.json")):
            return Finding("extension", "ok", "Pi loads it, and its events reach Seams")
    return Finding(
        "extension", "fail", "Pi starts without Seams' extension", "Turn it on in `pi config`."
    )
