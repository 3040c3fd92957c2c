"""Which files a written glob can reach."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from seams_gate._context import is_within
from seams_gate._shell.disk import has_wildcard
from seams_gate._shell.state import BELOW, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._shell.disk import Disk

_MAX_ENTRIES = 60_000
_MAX_MATCHES = 500


def expand_glob(pattern: str, disk: Disk, context: Context) -> list[str]:
    """The paths that match, or the pattern itself when none does, as bash would pass it."""
    if BELOW in pattern:
        return _found_below(pattern, disk, context)
    # These match although they are not on disk yet.
    expected = [*disk.links, *disk.guarded()]
    matches = ["/"]
    for name in pattern.lstrip("/").split("/"):
        if not has_wildcard(name):
            matches = [os.path.join(folder, name) for folder in matches]
            continue
        folders, matches = [disk.resolve(folder) for folder in matches], []
        for folder in folders:
            if UNKNOWN in folder or disk.entries_read > _MAX_ENTRIES:
                return [UNKNOWN]
            names = {*_names_in(folder, disk), *_next_names(folder, expected)}
            paths = [os.path.join(folder, n) for n in sorted(names) if _matches(n, name)]
            if len(paths) > _MAX_MATCHES:  # the plain files among so many are judged as one
                special = _next_names(folder, expected)
                paths = [p for p in paths if os.path.basename(p) in special or os.path.islink(p)]
                paths.append(os.path.join(folder, name))
            matches += paths
        disk.entries_read += 10 * len(matches)
    return matches or [pattern]


def _found_below(pattern: str, disk: Disk, context: Context) -> list[str]:
    """What `find` can reach: its starting point, and any guarded folder under that."""
    start, _, name = pattern.partition(BELOW)
    if ".." in name.split("/"):
        return [UNKNOWN]
    if context._zone(disk.resolve(start)) != "scratch" and not has_wildcard(start):
        return [start]
    reached = []
    for root in expand_glob(start, disk, context) if has_wildcard(start) else [start]:
        reached.append(os.path.join(root, "*"))
        for folder in disk.guarded():
            if is_within(folder, disk.resolve(root)):
                names = [os.path.basename(folder), *_names_in(folder, disk)]
                is_spared = folder == context.ledger and not any(
                    fnmatchcase(entry, name.strip("/") or "*") for entry in names
                )
                reached += [] if is_spared else [folder]
    return reached


def _matches(name: str, pattern: str) -> bool:
    if "(" in pattern:  # an extended glob may match anything
        return True
    return fnmatchcase(name, pattern) and (pattern.startswith(".") or not name.startswith("."))


def _names_in(folder: str, disk: Disk) -> list[str]:
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        names = []
    disk.entries_read += len(names) + 1
    return names


def _next_names(folder: str, paths: list[str]) -> set[str]:
    """The entries of a folder that lead to any of the paths."""
    prefix = folder.rstrip("/") + "/"
    return {path[len(prefix) :].partition("/")[0] for path in paths if path.startswith(prefix)}
