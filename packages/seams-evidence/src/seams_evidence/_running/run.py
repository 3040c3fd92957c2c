"""Runs one check: with a time limit, its output streamed to a log, and no process left behind."""

from __future__ import annotations

import contextlib
import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from seams_evidence._reading.log import LogWriter
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.tally import END_LENGTH, closing_failures
from seams_facts.checks import Check, fails_fast
from seams_facts.git import without_git_location
from seams_ledger import SeamsError

DEFAULT_TIMEOUT = 1800.0
_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))
_TIMED_OUT = 124
_USUAL_BASH_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/bin")


def run_check(
    check: Check,
    root: str | os.PathLike[str],
    log_path: str | os.PathLike[str],
    *,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    wrapper: Sequence[str] = (),
    bash: str = "bash",
) -> Outcome:
    """Run a check in a tree.

    `env` replaces this process's environment, and `wrapper` goes in front of the shell. The
    check's own variables are set inside the wrapper, so they cannot steer a sandbox.
    """
    if check.kind not in ("check", "setup"):
        raise SeamsError(f"{check.name} is not run: {check.reason or check.kind}.")
    limit = timeout or check.timeout or DEFAULT_TIMEOUT
    shell, *options = check.shell.split()
    base_env = without_git_location(os.environ if env is None else env)
    script = _preamble(check, os.path.abspath(root), base_env) + check.command
    order = {
        "argv": [*wrapper, bash if shell == "bash" else shell, *options, "-c", script],
        "env": base_env,
    }
    started, clock = time.time(), time.monotonic()
    with LogWriter(log_path) as log, _signals_as_exits():
        status = _supervise(order, root, log, clock + limit)
        if status is None:
            log.note(f"stopped at the time limit of {limit:g} s")
        elif status and fails_fast(check, os.fspath(root)):
            log.note("the command stops at its first failure, so there may be more")
    return Outcome(
        _TIMED_OUT if status is None else status,
        time.monotonic() - clock,
        os.fspath(log_path),
        timed_out=status is None,
        started=started,
        counted_failures=closing_failures(_end_of(log_path)) if status == 0 else "",
    )


def _end_of(log_path: str | os.PathLike[str]) -> str:
    with open(log_path, "rb") as stream:
        stream.seek(max(os.path.getsize(log_path) - END_LENGTH, 0))
        return stream.read().decode(errors="replace")


def newest_bash() -> tuple[str, str]:
    """The path and version of the newest bash here. The one that macOS ships dates from 2007."""
    folders = [f for f in (*os.get_exec_path(), *_USUAL_BASH_FOLDERS) if os.path.isabs(f)]
    versions = {}
    for path in dict.fromkeys(os.path.realpath(os.path.join(f, "bash")) for f in folders):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            said = subprocess.check_output([path, "--version"], timeout=5, env={"LC_ALL": "C"})
            if found := re.search(rb"version (\d+)\.(\d+)\.(\d+)", said):
                versions[path] = tuple(map(int, found.groups()))
    if not versions:
        raise SeamsError("bash is not on PATH: install it.")
    newest = max(versions, key=versions.__getitem__)
    return newest, ".".join(map(str, versions[newest]))


def _preamble(check: Check, root: str, env: Mapping[str, str]) -> str:
    """Kept to one line, so that the shell's errors give the command's own line numbers."""
    steps = [f"cd -- {shlex.quote(os.path.join(root, check.directory))} || exit 126"]
    for folder in (".", check.directory):
        # CI installs into the Python on its PATH. A person's copy has a .venv instead.
        venv = os.path.normpath(os.path.join(root, folder, ".venv"))
        if "VIRTUAL_ENV" not in env and os.path.exists(f"{venv}/bin/python"):
            steps[1:] = [f'export VIRTUAL_ENV={shlex.quote(venv)}; PATH="$VIRTUAL_ENV/bin:$PATH"']
    for name, value in check.env.items():
        pieces = re.split(r"(\$\{(?:HOME|PATH)\})", value.replace("${ROOT}", root))
        quoted = "".join(f'"{p}"' if i % 2 else shlex.quote(p) for i, p in enumerate(pieces))
        if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            steps.append(f"export {name}={quoted}")
    return "; ".join(steps) + "; "


def _supervise(
    order: Mapping[str, object], root: str | os.PathLike[str], log: LogWriter, deadline: float
) -> int | None:
    """The command's exit status, or None when the deadline came first."""
    supervisor = subprocess.Popen(
        [sys.executable, "-I", "-S", _SUPERVISOR],
        cwd=root,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert supervisor.stdin and supervisor.stdout
    with supervisor:
        try:
            supervisor.stdin.write(json.dumps(order).encode() + b"\n")
            supervisor.stdin.flush()
            in_time = _copy_output(supervisor, log, deadline)
        finally:
            supervisor.stdin.close()
            _copy_output(supervisor, log, time.monotonic() + 10)
    status = supervisor.returncode
    return None if not in_time else status if status >= 0 else 128 - status


def _copy_output(supervisor: subprocess.Popen[bytes], log: LogWriter, deadline: float) -> bool:
    """Copy until the supervisor has ended, and say whether that was before the deadline."""
    assert supervisor.stdout
    while (left := deadline - time.monotonic()) > 0:
        ended = supervisor.poll() is not None
        if select.select([supervisor.stdout], [], [], 0 if ended else min(left, 0.2))[0]:
            if not (chunk := os.read(supervisor.stdout.fileno(), 1 << 16)):
                return True
            log.write(chunk)
        elif ended:
            return True
    return False


@contextlib.contextmanager
def _signals_as_exits() -> Iterator[None]:
    """Unwind on SIGTERM and SIGHUP as on Ctrl-C, so that the children are gone before we are."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if on_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
