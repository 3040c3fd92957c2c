"""Runs one command, then ends every process that it left. Started as a script, by `run.py`.

It is a process of its own so that it outlives a caller who is killed outright: standard input
is a pipe from the caller, and its closing means "stop". The command comes down that pipe too, as
one line of JSON, since Python would add to an environment that was simply inherited.
"""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import time

_GRACE_SECONDS = 2.0
_PR_SET_CHILD_SUBREAPER = 36


def main() -> int:
    order = json.loads(sys.stdin.buffer.readline())
    _adopt_orphans()
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        child = subprocess.Popen(
            order["argv"], env=order["env"], stdin=subprocess.DEVNULL, start_new_session=True
        )
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        print(f"{order['argv'][0]}: {'command not found' if missing else error.strerror}")
        return 127 if missing else 126
    try:
        while (status := _reap().get(child.pid)) is None:
            if sys.stdin in select.select([sys.stdin, woken], [], [])[0]:
                return 128 + signal.SIGTERM
            os.read(woken, 4096)
        return status if status >= 0 else 128 - status
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _end_all(child.pid)


def _adopt_orphans() -> None:
    """On Linux a daemon then stays our descendant, however it detaches itself."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):  # a Python built without libffi
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _reap() -> dict[int, int]:
    """The exit status of each child that has ended."""
    ended = {}
    with contextlib.suppress(ChildProcessError):
        while (found := os.waitpid(-1, os.WNOHANG))[0]:
            ended[found[0]] = os.waitstatus_to_exitcode(found[1])
    return ended


def _end_all(group: int) -> None:
    """Ask, so that a suite can stop its own services, and then insist."""
    alive: set[int] = set()
    for number in (signal.SIGTERM, signal.SIGKILL):
        signalled: set[int] = set()
        deadline = time.monotonic() + _GRACE_SECONDS
        while (alive := _descendants(group, alive)) and time.monotonic() < deadline:
            for pid in alive - signalled:
                with contextlib.suppress(OSError):
                    os.kill(pid, number)
            signalled |= alive
            time.sleep(0.02)
        _reap()
        if not alive:
            return


def _descendants(group: int, known: set[int]) -> set[int]:
    """The living processes that we started, that are in the group, or that descend from such."""
    table = _read_proc() if sys.platform == "linux" else _ask_ps()
    found = {
        pid
        for pid, parent, its_group in table
        if parent == os.getpid() or its_group == group or pid in known
    }
    while more := {pid for pid, parent, _ in table if parent in found} - found:
        found |= more
    return found


def _read_proc() -> list[tuple[int, int, int]]:
    table = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as stream:
            state, parent, group, *_ = stream.read().rpartition(b")")[2].split()
            if state != b"Z":
                table.append((int(pid), int(parent), int(group)))
    return table


def _ask_ps() -> list[tuple[int, int, int]]:
    columns = ["-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat="]
    with subprocess.Popen(["/bin/ps", "-A", *columns], stdout=subprocess.PIPE, text=True) as ps:
        rows = [line.split() for line in ps.communicate()[0].splitlines()]
    return [
        (int(pid), int(parent), int(group))
        for pid, parent, group, state in rows
        if not state.startswith("Z") and int(pid) != ps.pid
    ]


if __name__ == "__main__":
    sys.exit(main())
