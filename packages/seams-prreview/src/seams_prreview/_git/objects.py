"""Questions about a private repository's commits. pygit2 runs no hook, filter or merge driver."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from seams_prreview._evidence.hunks import FileDiff, Hunk
from seams_prreview._git.pygit import require_pygit2

if TYPE_CHECKING:
    import pygit2

_STATUS = {"A": "added", "D": "deleted", "R": "renamed"}
_RENAME_LIMIT = 1000


def _open(git_dir: Path) -> pygit2.Repository:
    require_pygit2()
    import pygit2

    return pygit2.Repository(str(git_dir), pygit2.enums.RepositoryOpenFlag.NO_SEARCH)


def merge_base(git_dir: Path, one: str, other: str) -> str | None:
    found = _open(git_dir).merge_base(one, other)
    return str(found) if found else None


def conflicts(git_dir: Path, base_tip: str, head: str) -> list[str]:
    """The paths that keep the head from merging."""
    merged = _open(git_dir).merge_commits(base_tip, head)
    return sorted({entry.path for sides in merged.conflicts or () for entry in sides if entry})


def read_blob(git_dir: Path, commit: str, path: str) -> bytes | None:
    """A file's content in a commit, or None when the commit has no such file."""
    repository = _open(git_dir)
    try:
        found = repository.revparse_single(f"{commit}:{path}")
    except (KeyError, ValueError):
        return None
    return found.read_raw() if found.type_str == "blob" else None


def diff(git_dir: Path, baseline: str, head: str) -> tuple[list[FileDiff], bytes]:
    """The changed files and the patch, cut into hunks as a forge cuts them."""
    repository = _open(git_dir)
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
    return FileDiff(patch.delta.new_file.path, patch.delta.old_file.path, status, hunks)
