"""A file's content and state, from the disk alone."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A mode and an object id, as in git's index.
    Entry = tuple[str, str]

__all__ = ["MOST_BYTES_READ", "SUBMODULE", "UNKNOWN_STATE", "file_state", "read_start"]

UNKNOWN_STATE = "?"  # of a file whose content was not seen

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
MOST_BYTES_READ = 2 << 20
LARGEST_HASHED = 256 << 20
_CHUNK = 1 << 18


def content_id(path: str | os.PathLike[str]) -> str | None:
    """The SHA-1 blob id of a file's bytes as they are on disk, or None when there is no file."""
    try:
        # Editor hooks call this, and hashlib's OpenSSL takes a third of a Python start to load.
        sha1 = __import__("_sha1").sha1
    except ImportError:
        from hashlib import sha1
    try:
        found = os.lstat(path)
        if found.st_size > LARGEST_HASHED:
            return unread_id(found)
        return hash_file(os.fspath(path), found, sha1())[0] if is_storable(found) else None
    except OSError:
        return None


def unread_id(found: os.stat_result) -> str:
    """Stands for content that would take too long to read. Any write to the file changes it."""
    return f"unread-{found.st_ino}-{found.st_size}-{found.st_ctime_ns}"


def mode_of(found: os.stat_result) -> str:
    return LINK if stat.S_ISLNK(found.st_mode) else EXECUTABLE if found.st_mode & 0o100 else FILE


def is_storable(found: os.stat_result) -> bool:
    return stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)


def hash_file(path: str, found: os.stat_result, digest: Any) -> tuple[str, bool, bool]:
    """A file's blob id, whether it holds a carriage return, and whether it holds a NUL."""
    if stat.S_ISLNK(found.st_mode):
        target = os.fsencode(os.readlink(path))
        digest.update(b"blob %d\0%s" % (len(target), target))
        return digest.hexdigest(), False, False
    digest.update(b"blob %d\0" % found.st_size)
    has_return = has_null = False
    with open(path, "rb", buffering=0) as stream:
        while chunk := stream.read(_CHUNK):
            digest.update(chunk)
            has_return = has_return or b"\r" in chunk
            has_null = has_null or b"\0" in chunk
    return digest.hexdigest(), has_return, has_null


def file_state(path: str) -> str | None:
    """A file's mode and content id, from the disk alone."""
    content = content_id(path)
    if content is None:
        return UNKNOWN_STATE if os.path.lexists(path) else None
    return mode_of(os.lstat(path)) + content


def read_start(path: str) -> bytes:
    """As much of a file as is worth scanning; nothing when it is gone or is no plain file."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as stream:
        return stream.read(MOST_BYTES_READ)
