"""Runs a check for a person to watch: a heading, a clock, the telling lines and the log's path."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import sys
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


def run_logged(
    check: Check, root: str, echo: Echo, *, label: str = "", env: Mapping[str, str] | None = None
) -> tuple[Outcome, list[str]]:
    """Run a check in a tree, and give its outcome with the lines that were shown."""
    echo(f"== {clipped(check.name + label, 100)}: {clipped(check.command, 160)}")
    log = _new_log(check, root + label)
    with ticking(check.name):
        outcome = run_check(check, root, log, env={**os.environ, **(env or {}), VERIFYING: root})
    return outcome, show_log(log, echo)


def show_log(log: str, echo: Echo) -> list[str]:
    lines = telling_lines(log)
    echo("\n".join([*lines, f"Log: {log}", ""]))
    return lines


def how_it_ended(outcome: Outcome) -> str:
    if outcome.timed_out:
        return "stopped at its time limit: raise that with --timeout"
    return f"exit {outcome.status}"


@contextlib.contextmanager
def ticking(name: str) -> Iterator[None]:
    """Count the seconds on a terminal, so that a quiet check is not taken for a hung one."""
    started, done = time.monotonic(), threading.Event()

    def tick() -> None:
        while not done.wait(1):
            line = f"\r{clipped(name, 40)}: {time.monotonic() - started:.0f} s"
            print(line, end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield
        return
    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


def _new_log(check: Check, place: str) -> str:
    """One log for each command in each tree, so a rerun replaces the last."""
    folder = Path(private_folder(state_folder("-logs")))
    for old in folder.iterdir():
        with contextlib.suppress(OSError):
            if old.stat().st_mtime < time.time() - _LOG_LIFE_SECONDS:
                old.unlink()
    which = hashlib.sha256(
        ascii([place, check.name, check.command, check.directory]).encode()
    ).hexdigest()[:8]
    return str(folder / f"{re.sub(r'[^A-Za-z0-9]+', '-', check.name)[:40]}-{which}.log")
