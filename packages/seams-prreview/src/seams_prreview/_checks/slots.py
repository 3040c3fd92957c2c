"""How many installs and suites run at once, across processes. A lock dies with its holder."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

_POLL_SECONDS = 0.05


def default_slots() -> int:
    return max(1, (os.cpu_count() or 2) // 2)


@contextmanager
def take_slot(
    folder: Path, count: int, on_wait: Callable[[], None], *, alone: bool = False
) -> Iterator[None]:
    """Wait for one of `count` slots, or with `alone` until nothing else runs."""
    folder.mkdir(exist_ok=True)
    with ExitStack() as held:
        if not alone:
            slots = [held.enter_context(open(folder / str(n), "ab")) for n in range(count)]
            _lock_any(slots, fcntl.LOCK_EX, on_wait)
        floor = held.enter_context(open(folder / "floor", "ab"))
        # Whoever waits to be alone holds the door, so that newcomers cannot starve it.
        with open(folder / "door", "ab") as door:
            _lock_any([door], fcntl.LOCK_EX, on_wait)
            _lock_any([floor], fcntl.LOCK_EX if alone else fcntl.LOCK_SH, on_wait)
        yield


def _lock_any(files: Sequence[IO[bytes]], mode: int, on_wait: Callable[[], None]) -> None:
    polls = 0
    while not any(_try_lock(file, mode) for file in files):
        polls += 1
        if polls == 10:
            on_wait()
        time.sleep(_POLL_SECONDS)


def _try_lock(file: IO[bytes], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
