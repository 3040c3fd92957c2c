"""Private folders that are removed however their maker ends.

Run as a script, this is the janitor. It waits for its standard input to close, as that does when
the maker is killed outright, and removes the folder. So it imports nothing of Seams'.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

# A killed run's check has a few seconds to end, and may write until then.
_SECONDS_TO_END = 5


@contextlib.contextmanager
def temporary_folder(parent: str) -> Iterator[Path]:
    """A new folder in `parent`. Any there whose maker and janitor were both killed goes first."""
    with contextlib.ExitStack() as held:
        with _locked(parent):
            for old in Path(parent).iterdir():
                with contextlib.suppress(OSError), _locked(old, fcntl.LOCK_NB):
                    remove_path(old)
            folder = Path(tempfile.mkdtemp(prefix="seams-trial-", dir=parent)).resolve()
            held.enter_context(_locked(folder))
        janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, folder],
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        held.enter_context(janitor)
        held.callback(janitor.kill)
        # What a container wrote as root cannot be removed, and is no reason to lose a result.
        held.callback(_remove_what_can_be, folder)
        yield folder


def remove_path(path: Path) -> None:
    """Remove a file, a link or a folder, even one with read-only parts like Go's module cache."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        for parent, folders, _ in os.walk(path):
            for folder in (Path(parent, name) for name in folders):
                if not folder.is_symlink():
                    with contextlib.suppress(OSError):
                        folder.chmod(stat.S_IRWXU)
        shutil.rmtree(path)


def _remove_what_can_be(folder: Path) -> None:
    with contextlib.suppress(OSError):
        remove_path(folder)


@contextlib.contextmanager
def _locked(folder: str | Path, flags: int = 0) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | flags)
        yield
    finally:
        os.close(descriptor)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    _remove_what_can_be(Path(sys.argv[1]))
    time.sleep(_SECONDS_TO_END)
    _remove_what_can_be(Path(sys.argv[1]))
