"""The one locked, atomic write, and the private folder that it writes in."""

from __future__ import annotations

import os
import stat
import time

from seams_ledger._errors import SeamsError

__all__ = [
    "FileLock",
    "LockBusyError",
    "is_draft",
    "private_folder",
    "quick_digest",
    "state_folder",
    "write_atomic",
]

_LOCK_POLL_SECONDS = 0.002
_LONGEST_WRITE_SECONDS = 60


class FileLock:
    """An exclusive lock on a file or a folder, held for the length of a `with` block.

    Lock the folder when a file in it is about to be replaced: that leaves no lock file in a
    committed tree. The system frees the lock when its holder dies. It is not re-entrant.
    """

    def __init__(self, path: str | os.PathLike[str], timeout: float = 8.0) -> None:
        self._path = os.fspath(path)
        self._timeout = timeout
        self._descriptor = -1

    def __enter__(self) -> FileLock:
        import fcntl

        flags = os.O_RDONLY if os.path.isdir(self._path) else os.O_RDWR | os.O_CREAT
        self._descriptor = os.open(self._path, flags, 0o600)
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    os.close(self._descriptor)
                    raise LockBusyError(
                        f"Another Seams process holds {self._path}: try again when it ends."
                    ) from None
                time.sleep(_LOCK_POLL_SECONDS)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


class LockBusyError(SeamsError):
    """A lock was still held when the wait for it ran out."""


def write_atomic(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace a file so that a reader, or a kill, finds the old content or the new.

    The file keeps its permissions, and a symlink keeps pointing at it.
    """
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    if not os.fspath(path).startswith(state_folder()):  # which is swept as a whole
        _remove_stale_drafts(folder)
    try:
        with open(draft, "xb") as stream:
            stream.write(content)
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException:
        if os.path.exists(draft):
            os.unlink(draft)
        raise


def is_draft(path: str) -> bool:
    """Whether a file is one that `write_atomic` is writing, or left when it was killed."""
    if not path.endswith(".tmp"):
        return False
    name, _, token = os.path.basename(path)[:-4].rpartition(".")
    return name.startswith(".") and len(token) == 8 and not token.strip("0123456789abcdef")


def _remove_stale_drafts(folder: str) -> None:
    import contextlib

    with contextlib.suppress(OSError):
        for path in (os.path.join(folder, name) for name in os.listdir(folder) if is_draft(name)):
            if time.time() - os.lstat(path).st_mtime > _LONGEST_WRITE_SECONDS:
                os.unlink(path)


def quick_digest(text: str) -> str:
    """A file name for a text. hashlib would load OpenSSL, a quarter of a hook's time."""
    number = int.from_bytes(text.encode(errors="backslashreplace"), "big")
    return f"{number % (2**128 - 159):032x}"


def state_folder(suffix: str = "") -> str:
    """Where this user's temporary state lives: `<temp>/seams-<uid><suffix>`."""
    return os.path.join(os.environ.get("TMPDIR") or "/tmp", f"seams-{os.getuid()}{suffix}")


def private_folder(path: str) -> str:
    """Make a folder that only this user can enter, refusing one that someone else planted."""
    if not os.path.lexists(path):
        os.makedirs(path, 0o700, exist_ok=True)
    found = os.lstat(path)
    if not stat.S_ISDIR(found.st_mode):
        raise SeamsError(f"{path} is a link or a file, not a folder, and is not used: remove it.")
    if found.st_uid != os.getuid():
        raise SeamsError(
            f"{path} belongs to another user and is not used: "
            "have it removed, or set TMPDIR to a folder of your own."
        )
    if found.st_mode & 0o077:
        os.chmod(path, 0o700)
    return path
