"""Questions about a private repository's commits. pygit2 runs no hook, filter or merge driver."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from seams_ledger import SeamsError
from seams_prreview._evidence.hunks import FileDiff, Hunk
from seams_prreview._git.pygit import require_pygit2

if TYPE_CHECKING:
    import pygit2

_STATUS = {"A": "added", "D": "deleted", "R": "renamed"}
_RENAME_LIMIT = 1000


@contextmanager
def _opened(git_dir: Path) -> Iterator[pygit2.Repository]:
    require_pygit2()
    import pygit2

    try:
        yield pygit2.Repository(str(git_dir), pygit2.enums.RepositoryOpenFlag.NO_SEARCH)
    except (pygit2.GitError, KeyError) as error:
        raise SeamsError(
            f"{git_dir} cannot be read ({error}): delete it, and prepare the pull request again."
        ) from None


def merge_base(git_dir: Path, one: str, other: str) -> str | None:
    with _opened(git_dir) as repository:
        found = repository.merge_base(one, other)
    return str(found) if found else None


def conflicts(git_dir: Path, base_tip: str, head: str) -> list[str]:
    """The paths that keep the head from merging."""
    with _opened(git_dir) as repository:
        merged = repository.merge_commits(base_tip, head)
    try:
        return sorted({entry.path for sides in merged.conflicts or () for entry in sides if entry})
    except UnicodeDecodeError as error:  # pygit2 1.15 stops at a name that is not UTF-8
        return [os.fsdecode(error.object)]


def read_blob(git_dir: Path, commit: str, path: str) -> bytes | None:
    """A file's content in a commit, or None when the commit has no such file."""
    with _opened(git_dir) as repository:
        try:
            found = repository.revparse_single(f"{commit}:{path}")
        except (KeyError, ValueError):
            return None
        return found.read_raw() if found.type_str == "blob" else None


def diff(git_dir: Path, baseline: str, head: str) -> tuple[list[FileDiff], bytes]:
    """The changed files and the patch, cut into hunks as a forge cuts them."""
    with _opened(git_dir) as repository:
        import pygit2

        old, new = (repository[commit].peel(pygit2.Tree) for commit in (baseline, head))
        changes = old.diff_to_tree(new, pygit2.enums.DiffOption.INDENT_HEURISTIC, 3, 0)
        changes.find_similar(pygit2.enums.DiffFind.FIND_RENAMES, rename_limit=_RENAME_LIMIT)
        patches = [patch for patch in changes if patch]
    return [_file_diff(patch) for patch in patches], b"".join(patch.data for patch in patches)


def _file_diff(patch: pygit2.Patch) -> FileDiff:
    hunks = [
        Hunk(
            hunk.old_start,
            hunk.new_start,
            "".join(line.origin for line in hunk.lines if line.origin in " +-"),
        )
        for hunk in patch.hunks
    ]
    status = _STATUS.get(patch.delta.status_char(), "modified")
    new, old = (os.fsdecode(file.raw_path) for file in (patch.delta.new_file, patch.delta.old_file))
    return FileDiff(new, old, status, hunks)
