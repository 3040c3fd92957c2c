"""Each source file as the turn found it, to tell at its end which tests and functions changed.

Git has the committed ones. The others are copied beside the ledger until the turn ends.
"""

from __future__ import annotations

import os

from seams_facts.contents import UNKNOWN_STATE, read_start
from seams_plugin.session.weakening import is_watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.hook import Hook

_ENDING = ".original"


def keep_original(hook: Hook, tree: str, relative: str, state: str | None) -> None:
    if state in (None, UNKNOWN_STATE) or not is_watched(relative):
        return
    if not os.path.exists(path := _path(hook, str(state))):
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as stream:
            stream.write(read_start(os.path.join(tree, relative)))


def original(hook: Hook, tree: str, relative: str, state: str | None) -> str:
    """Empty for a file that was not there. One that was not kept is taken from HEAD."""
    from seams_facts.git import run_git

    if state is None:
        return ""
    if os.path.exists(_path(hook, state)):
        return read_start(_path(hook, state)).decode(errors="replace")
    for name in (
        (state[6:], f"HEAD:{relative}") if state != UNKNOWN_STATE else (f"HEAD:{relative}",)
    ):
        if not (found := run_git(tree, "cat-file", "blob", name, accept=(0, 128))).returncode:
            return found.stdout.decode(errors="replace")
    return ""


def discard_originals(hook: Hook) -> None:
    import contextlib

    folder, stem = os.path.split(hook.session.path)
    for name in os.listdir(folder):
        if name.startswith(stem) and name.endswith(_ENDING):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(os.path.join(folder, name))


def _path(hook: Hook, state: str) -> str:
    return f"{hook.session.path}.{state[6:]}{_ENDING}"
