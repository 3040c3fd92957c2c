"""OpenCode: a link in its folder of plugins, so that no settings file is edited."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from seams_install._bundle import Bundle
from seams_install._doctor import hooks, neighbours
from seams_install._doctor.finding import Finding
from seams_install._plan import Step
from seams_install._programs import Requirement, StepError, run
from seams_install._shelf import Shelf
from seams_install.upstream import Upstream
from seams_ledger import SeamsError

PROGRAM = Requirement("opencode", (1, 19), "Install OpenCode, or run `opencode upgrade`.")


def installing(bundle: Bundle, shelf: Shelf) -> Iterator[Step]:
    link = _link(shelf)
    if _is_linked(shelf):
        return
    if os.path.lexists(link):
        raise SeamsError(f"{link} is not Seams' own, and is in the way: rename it.")

    def add() -> None:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(_script(shelf))

    yield Step(f"Link {link} to it", add)


def uninstalling(shelf: Shelf) -> Iterator[Step]:
    if _is_linked(shelf):
        yield Step(f"Remove {_link(shelf)}", _link(shelf).unlink)


def examine(shelf: Shelf, project: str | None) -> Iterator[Finding]:
    if not (shelf.installed.exists() and _is_linked(shelf)):
        yield hooks.not_installed("opencode")
        return
    folder = project or "/"
    call = {"type": "tool.execute.before", "session": "doctor", "cwd": folder}
    edit = {**call, "tool": "write", "args": {"filePath": hooks.PROBE_FILE}}
    command = {**call, "tool": "bash", "args": {"command": hooks.PROBE_COMMAND}}
    yield from hooks.launched(shelf.installed.plugin, folder, edit, command)
    if shutil.which("opencode"):
        yield _loaded(project or str(shelf.folder))
    yield from neighbours.skills(Upstream.in_host("opencode", project))


def _link(shelf: Shelf) -> Path:
    return shelf.folder.parent / "plugins/seams.js"


def _script(shelf: Shelf) -> Path:
    return shelf.installed.plugin / "hooks/opencode.js"


def _is_linked(shelf: Shelf) -> bool:
    return _link(shelf).is_symlink() and _link(shelf).readlink() == _script(shelf)


def _loaded(folder: str) -> Finding:
    """OpenCode passes over a plugin that fails to load. One that loaded has added its agents."""
    # At each start it tries to fetch packages, for over a minute when there is no network.
    offline = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}
    try:
        printed = run(["opencode", "agent", "list"], env={**os.environ, **offline}, cwd=folder)
    except StepError as error:
        detail = f"{error} {' '.join(error.output.split())[-200:]}"
        return Finding("plugin", "fail", detail, "Mend that, so that OpenCode starts.")
    if "seams:" in printed:
        return Finding("plugin", "ok", "OpenCode loads it")
    remedy = "Unset OPENCODE_PURE if it is set. Else `opencode agent list --print-logs` says why."
    return Finding("plugin", "fail", "OpenCode starts without Seams' plugin", remedy)
