"""The work in hand: what it has changed over its requests, and whether it is finished."""

from __future__ import annotations

import os

from seams_facts.contents import file_state
from seams_plugin.session.state import Ledger, Stored, keep_newest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_plugin.session.hook import Hook

FILES_KEPT = 32
_FEW = 8


class Work(Stored):
    files: dict[str, str | None]  # each file that it changed, with its state before
    expected: dict[str, str | None]  # the same, for edits that may yet be denied
    features: list[str]  # those whose plans it touched
    lines: int  # at most this many outside tests, until git is asked
    committed: bool
    start: str  # the commit before its first one
    told: list[str]  # what has been said about its size and its reviews

    def changed(self, path: str, before: str | None) -> None:
        self.files.setdefault(path, before)
        keep_newest(self.files, FILES_KEPT)

    def planned(self, feature: str) -> None:
        self.features = [*(name for name in self.features if name != feature), feature][-_FEW:]


def note_features(hook: Hook, words: Sequence[str]) -> None:
    """Of a `seams` command's words, keep those that name a feature."""
    from seams_work.resume import features_named

    if names := features_named(hook.project, words):
        with hook.session as ledger:
            for name in names:
                Work(Ledger(ledger).work).planned(name)


def work_is_finished(hook: Hook) -> bool:
    """Whether it was committed or undone, or its feature closed. Work that has not begun is not."""
    work = Work(Ledger(hook.stored).work)
    if work.features:
        from seams_work.resume import is_closed

        if all(is_closed(hook.project, feature) for feature in work.features):
            return True
    differing = [path for path, before in work.files.items() if file_state(path) != before]
    return bool(work.files or work.committed) and not _any_uncommitted(hook, differing, work)


def open_features(hook: Hook, work: Work) -> list[str]:
    if not work.features:
        return []
    from seams_work.resume import is_open

    return [feature for feature in work.features if is_open(hook.project, feature)]


def _any_uncommitted(hook: Hook, paths: list[str], work: Work) -> bool:
    from seams_facts.repository import find_repository
    from seams_facts.snapshots import ignored_paths
    from seams_plugin.session.snapshots import look_at

    by_tree: dict[str, list[str]] = {}
    for path in paths:
        repository = find_repository(os.path.dirname(path))
        if repository is None:
            return True  # outside git, nothing is ever committed
        by_tree.setdefault(repository.root, []).append(os.path.relpath(path, repository.root))
    ignored = 0
    for repository in filter(None, map(find_repository, by_tree)):
        snapshot, relatives = look_at(hook, repository), by_tree[repository.root]
        if snapshot is None or any(relative in snapshot.files for relative in relatives):
            return True
        ignored += len(ignored_paths(repository, relatives))
    return ignored == len(work.files) and not work.committed
