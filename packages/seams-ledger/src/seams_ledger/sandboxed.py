"""Finds Seams' temporary state from either side of a host's command sandbox.

Inside it, TMPDIR is a subfolder of the temp directory, and the rest of that is read-only.
The plugin, which knows its hosts, names that subfolder in SEAMS_SANDBOX_TEMP.
"""

from __future__ import annotations

import contextlib
import os

from seams_ledger.files import private_folder, state_folder

__all__ = ["outside_and_inside", "reviews_folder"]


def outside_and_inside(suffix: str = "") -> tuple[str, str]:
    """What `state_folder` gives outside the sandbox, and what it gives inside."""
    here = state_folder(suffix)
    temp, name = os.path.split(here)
    sandbox = os.environ.get("SEAMS_SANDBOX_TEMP")
    if temp == sandbox:
        return os.path.join(os.path.dirname(temp), name), here
    return here, os.path.join(sandbox or temp, name)


def reviews_folder() -> str:
    """It lies where both sides can write, and the usual place is then a link to it."""
    outside, inside = outside_and_inside("-reviews")
    if outside == inside or not _is_own_folder(os.path.dirname(inside)):
        if os.path.islink(outside) and os.readlink(outside) == inside:  # the temp was cleared
            os.unlink(outside)
        return private_folder(state_folder("-reviews"))
    private_folder(inside)
    with contextlib.suppress(OSError):  # read-only from inside, or another process is at it
        if _is_own_folder(outside):
            _move_contents(outside, inside)
        os.symlink(inside, outside)
    return inside


def _is_own_folder(path: str) -> bool:
    is_folder = os.path.isdir(path) and not os.path.islink(path)
    return is_folder and os.stat(path).st_uid == os.getuid()


def _move_contents(source: str, target: str) -> None:
    """Where both have an entry of one name, the older one is set aside in a subfolder."""
    for name in os.listdir(source):
        moved, place = os.path.join(source, name), os.path.join(target, name)
        if os.path.lexists(place):
            older = min(moved, place, key=os.path.getmtime)
            aside = os.path.join(target, "set-aside", os.urandom(4).hex())
            os.makedirs(aside)
            os.rename(older, os.path.join(aside, name))
        if os.path.lexists(moved):
            os.rename(moved, place)
    os.rmdir(source)
