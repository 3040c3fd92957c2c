"""Which checks are running. A run holds a lock, so one that was killed leaves no false sign."""

from __future__ import annotations

import os
import time

from seams_ledger import Document
from seams_ledger.files import FileLock, LockBusyError

# Long enough to outwait a hook that is only looking.
_PATIENCE_SECONDS = 0.1


class Run:
    """The turn to run checks in one lane. Entering raises LockBusyError while another has it."""

    def __init__(self, folder: str, lane: str) -> None:
        self._folder = folder
        self._lane = lane
        self._runs = _runs(folder)
        self._lock = FileLock(_lock_path(folder, lane), _PATIENCE_SECONDS)

    def __enter__(self) -> Run:
        os.makedirs(self._folder, exist_ok=True)
        self._lock.__enter__()
        self._started = time.time()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            with self._runs as runs:
                runs.pop(self._lane, None)
        except OSError:
            pass  # An entry whose lock is free is ignored.
        finally:
            self._lock.__exit__()

    def announce(self, check: str) -> None:
        with self._runs as runs:
            runs[self._lane] = {"check": check, "started": self._started}

    def announced(self) -> tuple[str, float] | None:
        """The check that the lane's holder is on, and when its run began."""
        run = self._runs.read().get(self._lane)
        return (run["check"], run["started"]) if run else None


def running_checks(folder: str) -> list[str]:
    return [run["check"] for lane, run in _runs(folder).read().items() if _is_held(folder, lane)]


def _is_held(folder: str, lane: str) -> bool:
    try:
        with FileLock(_lock_path(folder, lane), 0):
            return False
    except LockBusyError:
        return True
    except OSError:
        return False


def _runs(folder: str) -> Document:
    return Document(os.path.join(folder, "runs.json"))


def _lock_path(folder: str, lane: str) -> str:
    return os.path.join(folder, lane + ".lock")
