"""Where a path lies: the one rule that editor tools and shell commands both go by."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    Zone = Literal["ledger", "project", "settings", "config", "scratch", "elsewhere"]


def is_within(path: str, folder: str) -> bool:
    """Whether an absolute, resolved path is the folder or lies under it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


class Context:
    """The places that a tool call is compared with. Symlinks in each are resolved.

    cwd: where the command starts.
    project: the work tree that the agent was launched in. Defaults to `cwd`.
    worktrees: the project's other work trees and its git directory.
    temp: what `$TMPDIR` and `mktemp` stand for. Defaults to this process's.
    scratch: more folders that are free to write in, beside `temp` and /tmp.
    home: what `~` stands for. Defaults to this user's.
    config: the host's own folder, where editor tools may write all but settings and plugins.
    settings: more names in `config` that hold settings, such as `config.toml`.
    ledger: a folder that is never scratch and never open.
    """

    __slots__ = "config cwd home ledger project scratch settings temp worktrees".split()

    def __init__(
        self,
        cwd: str | os.PathLike[str],
        *,
        project: str | os.PathLike[str] | None = None,
        worktrees: Iterable[str | os.PathLike[str]] = (),
        temp: str | os.PathLike[str] | None = None,
        scratch: Iterable[str | os.PathLike[str]] = (),
        home: str | os.PathLike[str] | None = None,
        config: str | os.PathLike[str] | None = None,
        settings: Iterable[str] = (),
        ledger: str | os.PathLike[str] | None = None,
    ) -> None:
        resolve = os.path.realpath
        self.cwd: str = resolve(cwd)
        self.project: str = resolve(project) if project else self.cwd
        self.worktrees: tuple[str, ...] = tuple(resolve(tree) for tree in worktrees)
        self.temp: str = resolve(temp or os.environ.get("TMPDIR") or "/tmp")
        self.scratch: tuple[str, ...] = (self.temp, resolve("/tmp"), *(resolve(s) for s in scratch))
        self.home: str = resolve(home or os.path.expanduser("~"))
        self.config: str | None = resolve(config) if config else None
        self.settings: tuple[str, ...] = ("plugins", "seams", *settings)
        self.ledger: str | None = resolve(ledger) if ledger else None

    def _resolve(self, path: str) -> str:
        """The absolute path with links and `..` resolved."""
        return os.path.realpath(os.path.join(self.cwd, path.replace("\0", "")))

    def _zone(self, resolved: str) -> Zone:
        if self.ledger and is_within(resolved, self.ledger):
            return "ledger"
        tree = self._tree_of(resolved)
        config = self.config if self.config and is_within(resolved, self.config) else None
        # The innermost root decides, so a session launched in the home folder keeps its plans
        # and its temp directory, and a project under the temp directory stays the project.
        scratch = max((s for s in self.scratch if is_within(resolved, s)), key=len, default=None)
        innermost = max(filter(None, (tree, config, scratch)), key=len, default=None)
        if innermost is None:
            return "elsewhere"
        if innermost == tree:
            return "project"
        if innermost == config:
            name = resolved[len(innermost) + 1 :].partition("/")[0].lower()
            is_settings = name.endswith(".json") and ("settings" in name or name.startswith("."))
            return "settings" if is_settings or name in self.settings else "config"
        return "scratch"

    def _tree_of(self, resolved: str) -> str | None:
        """The innermost of the project's work trees that holds a path."""
        holding = (t for t in (self.project, *self.worktrees) if is_within(resolved, t))
        return max(holding, key=len, default=None)
