"""The uncommitted work that a step would discard, and that this session did not make."""

from __future__ import annotations

import os

from seams_facts.contents import UNKNOWN_STATE, file_state
from seams_facts.git import GitError, git_text, tree_changes, tree_entries, uncommitted_files
from seams_facts.repository import find_repository
from seams_facts.snapshots import is_litter
from seams_gate.paths import is_irreplaceable
from seams_plugin.session.own_work import trails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from seams_facts.repository import Repository
    from seams_gate.decision import Discard
    from seams_plugin.session.hook import Hook

_MOST_STASHES = 20


class OthersWork:
    def __init__(self, hook: Hook) -> None:
        self._hook, self._trails = hook, trails(hook)

    def lost_by(self, discard: Discard) -> list[str]:
        """The files, named from the project's root where they lie in it."""
        lost = dict.fromkeys(self._in_repositories(discard))
        return [path.removeprefix(f"{self._hook.project}/") for path in lost]

    def _in_repositories(self, discard: Discard) -> Iterator[str]:
        project = self._hook.repository
        if project and discard.pathspecs == ["."] and "history" in discard.kinds:
            inside = f"{discard.folder.rstrip('/')}/"
            if f"{project.common_dir}/".startswith(inside):
                yield project.common_dir
            for tree in project.work_trees():
                if tree.startswith(inside) and (nested := find_repository(tree)):
                    yield from self._in_work_tree(nested, tree, discard)
        repository = find_repository(discard.folder)
        if repository is None or not os.path.isdir(discard.folder):
            return
        if discard.stashes:
            yield from self._in_stashes(repository, discard.stashes)
        elif not f"{discard.folder}/".startswith(f"{repository.common_dir}/"):
            yield from self._in_work_tree(repository, discard.folder, discard)

    def _in_work_tree(self, repository: Repository, folder: str, discard: Discard) -> Iterator[str]:
        kinds = discard.kinds
        try:
            listed = uncommitted_files(
                folder, discard.pathspecs, "untracked" in kinds, "ignored" in kinds
            )
        except GitError:  # such as a pathspec outside the repository, which git will refuse too
            return
        for file in listed:
            path = f"{repository.root}/{file.relative.rstrip('/')}"
            if kinds.isdisjoint(file.kinds) or is_litter(file.relative):
                continue
            if "ignored" in file.kinds:
                if not is_irreplaceable(file.relative) or self._has_twin(repository, file.relative):
                    continue
            elif os.path.isdir(path) and not os.path.islink(path):
                continue  # a repository of its own, which git's commands leave alone
            elif "staged" not in file.kinds and not os.path.lexists(path):
                continue  # bringing a deleted file back loses nothing
            kept = file.in_head if "staged" in kinds else file.in_index
            if os.path.lexists(path) or file.in_index:
                yield from [] if self._is_own(path, kept) else [path]

    def _is_own(self, path: str, kept: str | None) -> bool:
        """Whether the session alone took the file from the state that will be kept to this one."""
        trail = self._trails.get(path, [])
        return kept in trail and trail[-1] == file_state(path)

    def _has_twin(self, repository: Repository, relative: str) -> bool:
        """Whether a linked worktree's ignored file is a copy of the main one's."""
        main = repository.work_trees()[0]
        state = file_state(f"{repository.root}/{relative}")
        is_copy = state != UNKNOWN_STATE and state == file_state(f"{main}/{relative}")
        return main != repository.root and is_copy

    def _in_stashes(self, repository: Repository, named: str) -> Iterator[str]:
        """What a stash holds is lost, unless the session made it or the work tree has it too."""
        listing = git_text(repository.root, "stash", "list", "--format=%gd %H %P").splitlines()
        stashes = [line.split() for line in listing if named in ("*", line.partition(" ")[0])]
        for _, commit, base, _, *untracked in stashes[:_MOST_STASHES]:
            held = tree_changes(repository, base, commit)
            for tree in untracked:
                held.update({r: (None, e) for r, e in tree_entries(repository, tree).items()})
            for relative, entries in held.items():
                path = f"{repository.root}/{relative}"
                before, stashed = ("".join(entry) if entry else None for entry in entries)
                trail = self._trails.get(path, [])
                is_own = before in trail and stashed in trail[1:]
                if stashed and not is_own and stashed != file_state(path):
                    yield path
