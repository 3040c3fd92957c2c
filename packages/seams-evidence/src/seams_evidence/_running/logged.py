"""Runs a check for a person to watch: a clock, and on a failure the telling lines and the log."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import telling_lines
from seams_evidence._running.run import run_check
from seams_facts.checks import Check
from seams_gate.text import clipped
from seams_ledger.files import private_folder, state_folder

Echo = Callable[[str], object]

# Holds the root of the work tree whose check this process is part of.
VERIFYING = "SEAMS_VERIFYING"
_LOG_LIFE_SECONDS = 7 * 24 * 3600
_LOGS_KEPT = 1000
_SECONDS_BETWEEN_LINES = 60


def run_logged(
    check: Check, root: str, echo: Echo, *, label: str = "", env: Mapping[str, str]
) -> tuple[Outcome, list[str]]:
    """Run a check in a tree, and give its outcome and telling lines. A pass prints nothing.

    `env` replaces this process's environment.
    """
    log = new_log(check)
    with ticking(check.name):
        outcome = run_check(check, root, log, env={**env, VERIFYING: root})
    if outcome.passed:
        return outcome, telling_lines(log)
    echo(f"== {clipped(check.name + label, 100)}: {clipped(check.headline(), 160)}")
    return outcome, show_log(log, echo)


def show_log(log: str, echo: Echo) -> list[str]:
    lines = telling_lines(log)
    echo("\n".join([*lines, f"Log: {log}", ""]))
    return lines


def how_it_ended(outcome: Outcome) -> str:
    if outcome.timed_out:
        return "stopped at its time limit: raise that with --timeout"
    if outcome.counted_failures:
        return f"exit 0, but it ends with `{outcome.counted_failures}`"
    return f"exit {outcome.status}"


@contextlib.contextmanager
def ticking(name: str) -> Iterator[None]:
    """Count the seconds, so that a quiet check is not taken for a hung one."""
    started, done = time.monotonic(), threading.Event()

    def tick() -> None:
        while not done.wait(1):
            line = f"\r{clipped(name, 40)}: {time.monotonic() - started:.0f} s"
            print(line, end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def report() -> None:
        while not done.wait(_SECONDS_BETWEEN_LINES):
            line = f"{clipped(name, 40)}: still running after {time.monotonic() - started:.0f} s"
            print(line, file=sys.stderr, flush=True)

    clock = threading.Thread(target=tick if sys.stderr.isatty() else report, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


def new_log(check: Check) -> str:
    """Each run has a log of its own, so a receipt never points at another run's output."""
    folder = Path(private_folder(state_folder("-logs")))
    written = {}
    for log in folder.iterdir():
        with contextlib.suppress(OSError):
            written[log] = log.stat().st_mtime
    for newer, log in enumerate(sorted(written, key=written.__getitem__, reverse=True)):
        if newer >= _LOGS_KEPT or written[log] < time.time() - _LOG_LIFE_SECONDS:
            with contextlib.suppress(OSError):
                log.unlink()
    name = re.sub(r"[^A-Za-z0-9]+", "-", check.name)[:40]
    descriptor, path = tempfile.mkstemp(".log", f"{name}-", folder)
    os.close(descriptor)
    return path
