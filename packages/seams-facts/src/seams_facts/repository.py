"""Finds a work tree and its git directories from the files alone, as hooks cannot afford git."""

from __future__ import annotations

import os

from seams_ledger import WrongUseError

__all__ = ["Repository", "current_repository", "find_repository", "project_root"]


class Repository:
    """One work tree. All three paths are absolute, with links resolved."""

    __slots__ = ("common_dir", "git_dir", "root")

    def __init__(self, root: str, git_dir: str, common_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir

    def work_trees(self) -> list[str]:
        """The roots of all the repository's work trees, the main one first."""
        parent, name = os.path.split(self.common_dir)
        roots = [parent] if name == ".git" else []
        linked = os.path.join(self.common_dir, "worktrees")
        for entry in sorted(os.listdir(linked)) if os.path.isdir(linked) else ():
            marker = _follow(os.path.join(linked, entry, "gitdir"))
            if marker and os.path.exists(marker):
                roots.append(os.path.dirname(marker))
        return roots if self.root in roots else [*roots, self.root]


def find_repository(start: str | os.PathLike[str]) -> Repository | None:
    """The innermost work tree that holds a path, or None outside git."""
    folder = os.path.realpath(start)
    while True:
        marker = os.path.join(folder, ".git")
        git_dir = os.path.realpath(marker) if os.path.isdir(marker) else _follow(marker)
        if git_dir and os.path.lexists(os.path.join(git_dir, "HEAD")):
            common_dir = _follow(os.path.join(git_dir, "commondir"))
            return Repository(folder, git_dir, common_dir or git_dir)
        if folder == "/":
            return None
        folder = os.path.dirname(folder)


def current_repository() -> Repository:
    """The work tree that a command was started in."""
    repository = find_repository(os.getcwd())
    if repository is None:
        raise WrongUseError(f"{os.getcwd()} is not in a git repository: cd to one, or pass -C DIR.")
    return repository


def project_root() -> str:
    """The root of the work tree that a command was started in. Outside git, its folder."""
    repository = find_repository(os.getcwd())
    return repository.root if repository else os.getcwd()


def _follow(pointer_file: str) -> str | None:
    """The path named by one of git's one-line pointer files."""
    try:
        with open(pointer_file, "rb") as stream:
            named = os.fsdecode(stream.read(4096)).removeprefix("gitdir: ").rstrip("\r\n")
        return os.path.realpath(os.path.join(os.path.dirname(pointer_file), named))
    except (OSError, ValueError):
        return None
