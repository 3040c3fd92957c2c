"""What discovery asked of the file system, so that a hook can tell whether the answers hold."""

from __future__ import annotations

import fnmatch
import os
import stat


def stamp(root: str, question: str) -> object:
    """The answer to `is:PATH`, `read:PATH` or `list:PATH/GLOB`, in a form that survives JSON."""
    how, _, relative = question.partition(":")
    path = os.path.join(root, relative)
    try:
        if how == "list":
            folder, pattern = os.path.split(path)
            return sorted(fnmatch.filter(os.listdir(folder), pattern))
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if how == "read":
        return [found.st_mtime_ns, found.st_ctime_ns, found.st_size]
    return "file" if stat.S_ISREG(found.st_mode) else "folder"
