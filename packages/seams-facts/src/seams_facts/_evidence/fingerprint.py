"""One hash of a project's code, the same whether that code is committed or not.

It is built on the sum of one hash for each file. A commit's sums are cached, so a work tree's
cost only its dirty files, and the next commit's only what it changed.
"""

from __future__ import annotations

import hashlib
import re

from seams_facts._cache import Cache
from seams_facts._evidence.snapshot import take_snapshot
from seams_facts._evidence.trees import commit_named, tree_changes
from seams_facts._git import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts._evidence.content import Entry
    from seams_facts._evidence.snapshot import Snapshot
    from seams_facts._repository import Repository
    from seams_facts._settings.model import Settings

_CODE, _PROSE = 0, 1
_RECORD_FOLDERS = (".scratch/", ".claude/worktrees/")
_RECORD_FILES = (".claude/seams-findings.jsonl", ".claude/.gitattributes")
# Found beside code and prose alike, so they say nothing about which a repository mostly is.
_BOILERPLATE = re.compile(
    r"(?i)\.|(?:readme|change|history|news|licen[cs]e|copying|notice|authors|contribut|security"
    r"|code.of.conduct)[^/]*$|(?:claude|agents)\.md$"
)
_PICTURES = (".gif", ".ico", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp")
_COMMITS_KEPT = 32


def fingerprint(
    repository: Repository, settings: Settings, snapshot: Snapshot | None = None
) -> str:
    """The fingerprint of a work tree, now or as a snapshot found it."""
    return _snapshot_tally(repository, settings, snapshot or take_snapshot(repository)).digest()


def fingerprint_of_commit(repository: Repository, settings: Settings, commit: str) -> str:
    """The fingerprint that a clean checkout of a commit has under these settings."""
    return _commit_tally(repository, settings, commit_named(repository, commit)).digest()


def counts_as_code(
    repository: Repository, settings: Settings, relative: str, snapshot: Snapshot
) -> bool:
    """Whether the fingerprint covers a path that git does not ignore."""
    kind = _kind(settings, relative)
    if kind != _PROSE:
        return kind == _CODE
    rules = settings.code_rules()
    if rules not in snapshot.prose_is_code:
        snapshot.prose_is_code[rules] = _snapshot_tally(repository, settings, snapshot).is_prose()
    return snapshot.prose_is_code[rules]


def _kind(settings: Settings, relative: str) -> int | None:
    if relative.startswith(_RECORD_FOLDERS) or relative in _RECORD_FILES:
        return None
    if settings.is_generated(relative):
        return None
    if not settings.is_documentation(relative):
        return _CODE
    return None if settings.marks("documentation", relative) else _PROSE


class _Tally:
    """For code and for prose: the sum of the files' hashes, and how many files there are."""

    def __init__(self, sums: Iterable[int] = (0, 0), counts: Iterable[int] = (0, 0)) -> None:
        self.sums = list(sums)
        self.counts = list(counts)

    def replace(self, settings: Settings, path: str, old: Entry | None, new: Entry | None) -> None:
        kind = _kind(settings, path)
        if kind is None:
            return
        for sign, found in ((-1, old), (1, new)):
            if found:
                line = f"{found[0]} {found[1]} {path}".encode(errors="surrogateescape")
                self.sums[kind] += sign * int.from_bytes(hashlib.sha256(line).digest(), "big")
                if not (path.endswith(_PICTURES) or _BOILERPLATE.match(path)):
                    self.counts[kind] += sign

    def is_prose(self) -> bool:
        return self.counts[_PROSE] > 2 * self.counts[_CODE] or not self.counts[_CODE]

    def digest(self) -> str:
        total = sum(self.sums) if self.is_prose() else self.sums[_CODE]
        return hashlib.sha256(b"%x" % total).hexdigest()[:16]


def _snapshot_tally(repository: Repository, settings: Settings, snapshot: Snapshot) -> _Tally:
    tally = _commit_tally(repository, settings, snapshot.head) if snapshot.head else _Tally()
    for path, state in snapshot.files.items():
        tally.replace(settings, path, state.in_head, state.now)
    return tally


def _commit_tally(repository: Repository, settings: Settings, commit: str) -> _Tally:
    cache = Cache("commits", repository.common_dir + settings.code_rules())
    known = cache.read()
    if commit in known:
        return _Tally(*known[commit])
    start = next(reversed(known), None)
    try:
        changes = tree_changes(repository, start, commit)
    except GitError:
        # The commit last seen may have been pruned since.
        start, changes = None, tree_changes(repository, None, commit)
    tally = _Tally(*known[start]) if start else _Tally()
    for path, (old, new) in changes.items():
        tally.replace(settings, path, old, new)
    known[commit] = [tally.sums, tally.counts]
    cache.write(dict(list(known.items())[-_COMMITS_KEPT:]))
    return tally
