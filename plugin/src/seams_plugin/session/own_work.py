"""Notes each state in which the session finds a file, and each in which it leaves one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from seams_facts.snapshots import FileChange
    from seams_plugin.session.hook import Hook

_JOURNAL = "files"


def note_found(hook: Hook, states: Iterable[tuple[str, str | None]]) -> None:
    hook.session.append(_JOURNAL, [["found", path, state] for path, state in states])


def note_left(hook: Hook, states: Iterable[tuple[str, str | None]]) -> None:
    hook.session.append(_JOURNAL, [["left", path, state] for path, state in states])


def note_changes(hook: Hook, tree: str, changes: Sequence[FileChange]) -> None:
    """A file that was moved stays the work of whoever made it."""
    gone = {c.before: c.relative for c in changes if c.after is None and c.was_uncommitted}
    entries: list[list[str | None]] = []
    for change in sorted(changes, key=lambda change: change.after is None):
        path = f"{tree}/{change.relative}"
        if change.after and change.after in gone:
            entries.append(["moved", path, f"{tree}/{gone[change.after]}"])
        else:
            entries += [["found", path, change.before], ["left", path, change.after]]
    hook.session.append(_JOURNAL, entries)


def trails(hook: Hook) -> dict[str, list[str | None]]:
    """For each path, the states that it has had since anyone else last changed it."""
    found: dict[str, list[str | None]] = {}
    for what, path, state in hook.session.appended(_JOURNAL):
        if what == "moved":
            found[path] = list(found.get(state, ()))
        elif what == "left":
            found.setdefault(path, []).append(state)
        elif found.get(path, [])[-1:] != [state]:
            found[path] = [state]
    return found
