"""The files that a command line sees: those on disk, and those it has made so far."""

from __future__ import annotations

import os

from seams_gate._line.state import BELOW, MAX_PATH, NEW_FOLDER, UNSHOWN, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._line.nodes import Budget
    from seams_gate._line.state import State

# fmt: off
_DEVICES = (
    "/dev/null", "/dev/stdout", "/dev/stderr", "/dev/stdin", "/dev/tty", "/dev/zero", "/dev/full",
)
# fmt: on
_STREAMS = ("/dev/fd/", "/proc/self/fd/", "/dev/tcp/", "/dev/udp/", "/dev/pts/")
_MAX_LINKS = 40


def is_device(path: str) -> bool:
    return path in _DEVICES or (path.startswith(_STREAMS) and ".." not in path)


def has_wildcard(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path or BELOW in path


class Disk:
    """Without a context nothing on disk is looked at, and no path is resolved."""

    def __init__(self, context: Context | None, budget: Budget) -> None:
        self.context = context
        self.budget = budget
        self.links: dict[str, str] = {}
        self.texts: dict[str, str] = {}
        self.opened: dict[str, str] = {}  # on Linux, /dev/fd/3 opens the file of `3<file` anew
        self.removed: set[str] = set()
        self.entries_read = 0
        self._resolved: dict[str, str] = {}

    def absolute(self, path: str, state: State) -> str:
        """The absolute path, with no link resolved, if there is only one that it can be."""
        choices = self.spellings(path, state)
        return choices[0].removesuffix("/.") if len(choices) == 1 else UNSHOWN

    def spellings(self, path: str, state: State) -> list[str]:
        """The absolute path from each directory that the shell may be in."""
        start = self.context.cwd if self.context else UNSHOWN
        return list({joined(start, joined(here, path)): None for here in state.directories})

    def resolve(self, absolute: str, follow: bool = True) -> str:
        """The path with links resolved, but for a last one that is not followed."""
        if self.context is None or UNSHOWN in absolute or len(absolute) > MAX_PATH:
            return UNSHOWN
        if absolute.startswith("/proc/"):  # its links would lead where this process is
            return UNSHOWN
        folder, _, name = absolute.rpartition("/")
        is_named = name not in ("", ".", "..")
        if is_named and not follow:
            return os.path.join(self.resolve(folder or "/"), name)
        try:
            if self.links:
                return self._through_new_links(absolute)
            if is_named and absolute not in self._resolved:
                # Many files share a folder, which is then resolved once.
                self.budget.spend()
                path = os.path.join(self._on_disk(folder or "/", self.context), name)
                if not os.path.islink(path):
                    self._resolved[absolute] = path
            return self._on_disk(absolute, self.context)
        except (OSError, ValueError):  # a link that may not be read
            return UNSHOWN

    def _on_disk(self, absolute: str, context: Context) -> str:
        if absolute not in self._resolved:
            self.budget.spend(absolute.count("/"))
            self._resolved[absolute] = context._resolve(absolute)
        return self._resolved[absolute]

    def _through_new_links(self, absolute: str) -> str:
        resolved, followed = "/", 0
        names = absolute.split("/")[::-1]
        while names:
            self.budget.spend()
            step = os.path.normpath(os.path.join(resolved, names.pop()))
            target = self.links.get(step) or (os.path.islink(step) and os.readlink(step))
            if not target:
                resolved = step
                continue
            followed += 1
            if followed > _MAX_LINKS or UNSHOWN in target:
                return UNSHOWN
            resolved = "/" if target.startswith("/") else resolved
            names += target.split("/")[::-1]
        return resolved

    def is_folder(self, path: str, state: State) -> bool:
        """Whether the path is sure to be a folder."""
        places = [self.resolve(place) for place in self.spellings(path, state)]
        return all(self._is_folder(place, state) for place in places)

    def _is_folder(self, resolved: str, state: State) -> bool:
        if UNSHOWN in resolved:
            return False
        if resolved in state.facts:
            return True
        is_there = resolved.endswith(NEW_FOLDER) or os.path.isdir(resolved)
        return is_there and not self._was_removed(resolved)

    def exists(self, path: str, state: State) -> bool:
        """Whether something may be there."""
        resolved = self.resolve(self.absolute(path, state))
        if UNSHOWN in resolved or resolved in state.facts:
            return True
        return os.path.lexists(resolved) and not self._was_removed(resolved)

    def _was_removed(self, resolved: str) -> bool:
        while self.removed and resolved:
            if resolved in self.removed:
                return True
            resolved = resolved.rpartition("/")[0]
        return False

    def text_of(self, path: str, state: State) -> str | None:
        """What the command line itself has put in a file."""
        if not self.texts or is_device(path):
            return self.texts.get(path)
        text = self.texts.get(self.resolve(self.absolute(path, state)))
        # Something else may have changed the file since, so running it is never a proven read.
        return None if text is None else f"{text}\n#{UNSHOWN}"

    def remember(self, path: str, text: str, state: State, appends: bool = False) -> None:
        """Keep what is put in a file, since a later command in the line may run it."""
        resolved = UNSHOWN if is_device(path) else self.resolve(self.absolute(path, state))
        if UNSHOWN not in resolved:
            self.texts[resolved] = (self.texts.get(resolved, "") if appends else "") + text
            self.budget.count_expanded(len(self.texts[resolved]))

    def pipe_holding(self, text: str) -> str:
        """The path that `<(...)` stands for."""
        path = f"/dev/fd/{63 + len(self.texts)}"
        self.texts[path] = text
        return path

    def guarded(self) -> list[str]:
        """The folders that may lie in scratch without being scratch."""
        context = self.context
        if context is None:
            return []
        return [
            context.project,
            *context.worktrees,
            *filter(None, [context.ledger, context.config]),
        ]
