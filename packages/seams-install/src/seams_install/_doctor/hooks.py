"""Whether the installed hooks run, refuse, and do so quickly."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from seams_install._bundle import answer_of, launch, send_event, version_of
from seams_install._doctor.finding import Finding
from seams_install._programs import GIT, PYTHON, Requirement, StepError, run
from seams_install.claude_setup import ClaudeSetup
from seams_install.places import PLACES
from seams_ledger import SeamsError
from seams_ledger.crashes import recent_crashes

PROBE_FILE = "seams-doctor.py"
PROBE_COMMAND = f"touch {PROBE_FILE}"
_REINSTALL = "Run the installer again."
_WEEK = 7 * 24 * 3600
_SLOW_SHIM_MS = 25
_SLOW_HOOK_MS = 250


def examine(setup: ClaudeSetup) -> Iterator[Finding]:
    plugin = _loaded_plugin(setup)
    if plugin is None:
        yield not_installed("claude")
    else:
        yield from _live(plugin, setup)
        yield from _disowned(setup)


def programs(host: Requirement) -> Iterator[Finding]:
    for requirement in (host, PYTHON, GIT):
        detail, will_do = requirement.examine()
        if will_do:
            yield Finding(requirement.program, "ok", detail)
        else:
            # An IDE or a desktop app brings its own copy of the host, and the gate needs no git.
            # An old python3 hands over to a newer one, and the live check below shows if it does.
            fatal = (requirement is PYTHON) != ("or newer" in detail)
            yield Finding(
                requirement.program, "fail" if fatal else "warn", detail, requirement.remedy
            )


def not_installed(host: str) -> Finding:
    installer = "the installer" if host == "claude" else f"the installer with --host {host}"
    remedy = f"Run {installer} for the gate. The `seams` command works without it."
    return Finding("seams", "fail", f"not installed in {PLACES[host].config_folder()}", remedy)


def health() -> Iterator[Finding]:
    yield from _slow_shim()
    yield from _crashes()


def _loaded_plugin(setup: ClaudeSetup) -> Path | None:
    installs = setup.installs("seams")
    folders = [installs[name] for name in sorted(installs, key=setup.is_enabled, reverse=True)]
    if os.environ.get("CLAUDECODE"):
        # A session started with --plugin-dir has no install, but has put bin/ on PATH.
        own = Path(__file__).resolve().parents[3]
        on_path = {os.path.realpath(folder) for folder in os.get_exec_path()}
        folders += [str(own)] if str(own / "bin") in on_path else []
    return Path(folders[0]) if folders else None


def _live(plugin: Path, setup: ClaudeSetup) -> Iterator[Finding]:
    project = setup.project or "/"
    env = {**os.environ, "CLAUDE_PROJECT_DIR": project}
    search_path, set_in = setup.setting("env", "PATH")
    if isinstance(search_path, str):
        env["PATH"] = search_path
        if not shutil.which("python3", path=search_path):
            yield Finding(
                "gate", "fail", f"{set_in} sets a PATH without python3", "Add its folder."
            )
            return
    target = os.path.join(project, PROBE_FILE)

    def refuses(tool: str, **tool_input: str) -> None:
        event = {"hook_event_name": "PreToolUse", "session_id": "doctor", "cwd": project}
        done = send_event(plugin, {**event, "tool_name": tool, "tool_input": tool_input}, env)
        if answer_of(done).get("permissionDecision") != "deny":
            raise SeamsError(f"The hook let an undeclared {tool} call through.")

    yield from _timed(
        plugin,
        lambda: refuses("Write", file_path=target),
        lambda: refuses("Bash", command=PROBE_COMMAND),
    )


def launched(plugin: Path, project: str, edit: object, command: object) -> Iterator[Finding]:
    """Send a host's payloads for an undeclared edit and command through its hooks' launcher."""

    def refuses(what: str, payload: object) -> None:
        answer = answer_of(launch(plugin, payload, project))
        if "deny" not in (answer.get("decision"), answer.get("permissionDecision")):
            raise SeamsError(f"The hook let an undeclared {what} through.")

    return _timed(plugin, lambda: refuses("edit", edit), lambda: refuses("command", command))


def _timed(
    plugin: Path, refuses_edit: Callable[[], None], refuses_command: Callable[[], None]
) -> Iterator[Finding]:
    try:
        yield Finding("seams", "ok", f"seams {version_of(plugin)}, in {plugin}")
        edit, command = _fastest_ms(refuses_edit), _fastest_ms(refuses_command)
    except SeamsError as error:
        yield Finding("gate", "fail", str(error), _REINSTALL)
        return
    detail = f"refused an undeclared edit in {edit:.0f} ms, and a shell write in {command:.0f} ms"
    if max(edit, command) < _SLOW_HOOK_MS:
        yield Finding("gate", "ok", detail)
    else:
        remedy = "That is slow. Python caches its bytecode in the plugin's folder: is it writable?"
        yield Finding("gate", "warn", detail, remedy)


def _disowned(setup: ClaudeSetup) -> Iterator[Finding]:
    """One wrongly typed value makes Claude Code drop a whole settings file: only it can tell."""
    with contextlib.suppress(StepError, ValueError):
        printed = run(["claude", "plugin", "list", "--json"], cwd=setup.project or "/")
        listed, _ = json.JSONDecoder().raw_decode(printed, printed.index("["))
        ours = [plugin for plugin in listed if plugin["id"] in setup.installs("seams")]
        expected = [plugin["id"] for plugin in ours if setup.is_enabled(plugin["id"])]
        if expected and not any(plugin["enabled"] for plugin in ours):
            path = setup.setting("enabledPlugins", expected[0])[1]
            detail = f"{path} enables {expected[0]}, yet Claude Code has it off"
            yield Finding(
                "settings file", "fail", detail, "Run `claude doctor` to find the bad value."
            )


def _slow_shim() -> Iterator[Finding]:
    with contextlib.suppress(StepError):
        real = (
            run(["python3", "-ISc", "import sys; print(sys.executable)"]).strip() or sys.executable
        )
        direct = _fastest_ms(lambda: run([real, "-ISc", "pass"]))
        by_name = _fastest_ms(lambda: run(["python3", "-ISc", "pass"]))
        if by_name > max(2 * direct, direct + _SLOW_SHIM_MS):
            yield Finding(
                "python3 shim",
                "warn",
                f"the python3 on PATH adds {by_name - direct:.0f} ms to every hook",
                f"Put {os.path.dirname(real)} ahead of the shim on PATH.",
            )


def _crashes() -> Iterator[Finding]:
    try:
        crashes = recent_crashes(_WEEK)
    except (SeamsError, OSError) as error:
        yield Finding("ledger", "warn", str(error), "The plugin's data folder serves meanwhile.")
        return
    if crashes:
        last = crashes[-1]
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(last["time"]))
        yield Finding(
            "crashes",
            "warn",
            f"{len(crashes)} in the last week; the latest was {last['error']} at {last['at']}, "
            f"in the {last['event']} hook, on {when}",
            "Update Seams. If it goes on, `claude --debug` logs the traceback: report it.",
        )


def _fastest_ms(work: Callable[[], object]) -> float:
    """The best of three, since the first run of a bundle also compiles it."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times) * 1000
