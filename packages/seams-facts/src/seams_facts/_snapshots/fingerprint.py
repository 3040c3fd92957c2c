"""One hash of a project's code, the same whether that code is committed or not.

It is built on the sum of one hash for each file. A commit's sums are cached, so a work tree's
cost only its dirty files, and the next commit's only what it changed.
"""

from __future__ import annotations

import contextlib

from seams_facts._cache import Cache
from seams_facts._git.run import GitError
from seams_facts._git.trees import commit_named, tree_changes, tree_records
from seams_facts._settings.kinds import CODE, PROSE, TEXT, kind_of
from seams_facts._snapshots.changes import changed_between
from seams_facts._snapshots.scan import take_snapshot
from seams_facts._snapshots.snapshot import Snapshot
from seams_facts._snapshots.tally import Tally
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._settings.model import Settings
    from seams_facts._snapshots.crowd import CrowdedFiles
    from seams_facts.repository import Repository

_COMMITS_KEPT = 32


def fingerprint(
    repository: Repository, settings: Settings, snapshot: Snapshot | None = None
) -> str:
    """The fingerprint of a work tree, now or as a snapshot found it."""
    snapshot = snapshot or snapshot_to_fingerprint(repository, settings)
    return _snapshot_tally(repository, settings, snapshot).digest()


class Code:
    """The code of one snapshot, to hold stored records against.

    prose: a hash of the documentation, which the fingerprint leaves out.
    """

    def __init__(self, repository: Repository, settings: Settings, snapshot: Snapshot) -> None:
        self._repository, self._settings, self._snapshot = repository, settings, snapshot
        tally = _snapshot_tally(repository, settings, snapshot)
        self.fingerprint, self.prose = tally.digest(), tally.prose_digest()
        self._first_version = tally.first_version_digest()

    def is_named_by(self, stored: str, commit: str | None) -> bool:
        """Whether a fingerprint of any version, stored while HEAD was `commit`, is this code's."""
        if stored != self._first_version or commit is None:
            return stored in (self.fingerprint, self._first_version)
        # Version 1 is blind to some of today's code, so the commit is asked about that.
        try:
            then = _commit_tally(self._repository, self._settings, commit)
            since = changed_between(self._repository, Snapshot(commit, None, {}), self._snapshot)
        except GitError:  # It has been pruned.
            return True
        was_committed = then.first_version_digest() == stored
        return not (was_committed and any(kind_of(self._settings, p) == TEXT for p in since))


def snapshot_to_fingerprint(repository: Repository, settings: Settings) -> Snapshot:
    """Take a snapshot. The first time in a repository, sum up HEAD while `git status` runs."""
    if _cache(repository, settings).read():
        return take_snapshot(repository)

    def sum_up_head() -> None:
        # Whoever needs the sums meets the same error, unless it is that there is no commit.
        with contextlib.suppress(SeamsError):
            fingerprint_of_commit(repository, settings, "HEAD")

    import threading

    summing = threading.Thread(target=sum_up_head, daemon=True)
    summing.start()
    snapshot = take_snapshot(repository)
    summing.join()
    return snapshot


def fingerprint_of_commit(repository: Repository, settings: Settings, commit: str) -> str:
    """The fingerprint that a clean checkout of a commit has under these settings."""
    return _commit_tally(repository, settings, commit_named(repository, commit)).digest()


def counts_as_code(
    repository: Repository, settings: Settings, relative: str, snapshot: Snapshot
) -> bool:
    """Whether the fingerprint covers a path that git does not ignore."""
    kind = kind_of(settings, relative)
    if kind != PROSE:
        return kind in (CODE, TEXT)
    rules = settings.code_rules()
    if rules not in snapshot.prose_is_code:
        snapshot.prose_is_code[rules] = _snapshot_tally(repository, settings, snapshot).is_prose()
    return snapshot.prose_is_code[rules]


def _snapshot_tally(repository: Repository, settings: Settings, snapshot: Snapshot) -> Tally:
    tally = _commit_tally(repository, settings, snapshot.head) if snapshot.head else Tally()
    for path, state in snapshot.singles.items():
        tally.replace(settings, path, state.in_head, state.now)
    if snapshot.crowded is not None:
        _add_crowd(repository, settings, snapshot.crowded, tally)
    return tally


def _add_crowd(
    repository: Repository, settings: Settings, files: CrowdedFiles, tally: Tally
) -> None:
    cache, crowd = Cache("crowd-sums", repository.root + settings.code_rules()), files.crowd
    known = cache.read().get(crowd.path)
    if known is None:
        whole = Tally()
        for path, word in crowd.entries.items():
            whole.replace(settings, path, None, (word[:6], word[6:]))
        known = [whole.sums, whole.counts]
        cache.write({crowd.path: known})
    tally.sums = [own + more for own, more in zip(tally.sums, known[0])]
    tally.counts = [own + more for own, more in zip(tally.counts, known[1])]
    for path in files.gone:
        tally.replace(settings, path, (crowd.entries[path][:6], crowd.entries[path][6:]), None)


def _commit_tally(repository: Repository, settings: Settings, commit: str) -> Tally:
    cache = _cache(repository, settings)
    known = cache.read()
    if commit in known:
        return Tally(*known[commit])
    tally = None
    if last := next(reversed(known), None):
        with contextlib.suppress(GitError):  # It may have been pruned since.
            changes = tree_changes(repository, last, commit)
            tally = Tally(*known[last])
            for path, (old, new) in changes.items():
                tally.replace(settings, path, old, new)
    if tally is None:
        tally = Tally()
        tally.add_tree(settings, tree_records(repository, commit))
    known[commit] = [tally.sums, tally.counts]
    cache.write(dict(list(known.items())[-_COMMITS_KEPT:]))
    return tally


def _cache(repository: Repository, settings: Settings) -> Cache:
    return Cache("commits", repository.common_dir + settings.code_rules())
