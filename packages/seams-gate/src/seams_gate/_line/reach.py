"""Which files a write reaches, through globs and links."""

from __future__ import annotations

import os
import stat
from fnmatch import fnmatchcase

from seams_gate._context import is_within
from seams_gate._line.disk import has_wildcard, is_device
from seams_gate._line.state import BELOW, MAX_PATH, NAME, UNSHOWN, is_shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._line.disk import Disk
    from seams_gate._line.state import State

_MAX_ENTRIES = 60_000
_MAX_MATCHES = 500


def matches(disk: Disk, pattern: str, state: State) -> list[str]:
    """The files that a glob stands for, or the operand itdisk if that cannot be told."""
    absolute = disk.absolute(pattern, state)
    if not (disk.context and has_wildcard(pattern) and is_shown(absolute)):
        return [pattern]
    return _expand(absolute, disk, disk.context)


def written(disk: Disk, absolute: str, follow: bool, whole_tree: bool) -> list[str | None]:
    """What a write to one path changes outside scratch. None is a place that is not shown."""
    context, absolute = disk.context, disk.opened.get(absolute, absolute)
    if context is None or is_device(absolute):
        return []
    if UNSHOWN in absolute or len(absolute) > MAX_PATH:
        return [None]
    disk.budget.spend(3)
    places: list[str | None] = []
    candidates = [absolute]
    if has_wildcard(absolute):
        candidates = _expand(absolute, disk, context)
        if not whole_tree and BELOW not in absolute:  # a plain write cannot change a folder
            candidates = [path for path in candidates if path not in disk.guarded()]
    for candidate in candidates:
        resolved = disk.resolve(candidate, follow)
        if UNSHOWN in resolved:
            places.append(None)
        elif context._zone(resolved) != "scratch":
            places.append(None if NAME in resolved else resolved)
        elif follow and _has_other_names(resolved):
            places.append(None)
        if whole_tree:
            places += [kept for kept in disk.guarded() if is_within(kept, resolved)]
    return places


def _expand(pattern: str, disk: Disk, context: Context) -> list[str]:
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
            if UNSHOWN in folder or disk.entries_read > _MAX_ENTRIES:
                return [UNSHOWN]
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
        return [UNSHOWN]
    if context._zone(disk.resolve(start)) != "scratch" and not has_wildcard(start):
        return [start]
    reached = []
    for root in _expand(start, disk, context) if has_wildcard(start) else [start]:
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


def _has_other_names(resolved: str) -> bool:
    """Whether a scratch file is a hard link, whose other name may be in the project."""
    try:
        status = os.stat(resolved)
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(status.st_mode) and status.st_nlink > 1
