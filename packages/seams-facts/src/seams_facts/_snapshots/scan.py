"""Takes a snapshot: asks git which paths may differ from HEAD, then reads those."""

from __future__ import annotations

import os
import re
import stat
import time

from seams_facts._cache import Cache
from seams_facts._git.inert import inert
from seams_facts._git.run import git_text, run_git
from seams_facts._git.stored import STREAMING, stored_forms
from seams_facts._git.trees import entry, tree_entries
from seams_facts._snapshots.file_state import FileState
from seams_facts._snapshots.snapshot import Snapshot
from seams_facts._snapshots.untracked import Untracked
from seams_facts.contents import LARGEST_HASHED, SUBMODULE, is_storable, mode_of, unread_id
from seams_facts.repository import Repository, find_repository
from seams_ledger.files import is_draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.contents import Entry

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=none"),
)
# A second write this soon after the first may leave a file's times as they were.
_SETTLED_NANOSECONDS = 2 * 10**9
_MOST_BYTES_TO_READ = 2 << 30

_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # how Linux's and macOS's begin
# These hold timings, so each run writes them anew.
_RUNNERS_NOTES = re.compile(r"(?:^|/)\.(?:phpunit\.result\.cache$|phpunit\.cache/|rspec_status$)")
_ABSENT = (None, None)


class Scan:
    def __init__(self, repository: Repository, timeout: float, hasty: bool = False) -> None:
        self._repository = repository
        self._hasty = hasty
        self._timeout = timeout
        self._started = time.time_ns()
        self._headers: dict[str, str] = {}
        self._in_head: dict[str, Entry | None] = {}
        self._in_index: dict[str, Entry] = {}
        self._unmerged: set[str] = set()
        self._to_read: set[str] = set()
        self._settled: dict[str, tuple[os.stat_result, Entry]] = {}

    def snapshot(self) -> Snapshot:
        cache = Cache("files", self._repository.root)
        self._remembered = cache.read()
        self._to_remember = dict(self._remembered)
        self._index = self._index_stamp()
        index_changed = self._remembered.get("index") != self._index
        crowd = self._remembered.get("crowd", {})
        untracked = Untracked(self._repository.root, crowd, self._hasty and not index_changed)
        singles = self._read_status(untracked)
        commit, branch = self._headers["branch.oid"], self._headers["branch.head"]
        head = None if commit == "(initial)" else commit
        if self._unmerged:
            # After a rename, the index's side of a conflict need not be what HEAD has there.
            committed = tree_entries(self._repository, head)
            self._in_head.update((path, committed.get(path)) for path in self._unmerged)
        for path, mode, blob in self._hidden_from_status():
            if path not in self._in_head:
                self._in_head[path] = self._in_index[path] = (mode, blob)
            self._to_read.add(path)
        on_disk = self._read_files(head)
        if not untracked.is_hasty:
            singles = self._regroup(untracked, singles)
            self._to_remember["crowd"] = untracked.remember(singles, index_changed)
        if self._to_remember != self._remembered:
            cache.write(self._to_remember)
        files = {}
        for path, old in sorted(self._in_head.items()):
            new = (on_disk if path in self._to_read else self._in_index).get(path)
            if new != old or path in self._unmerged:
                (mode_now, id_now), (head_mode, head_id) = new or _ABSENT, old or _ABSENT
                unmerged = path in self._unmerged
                files[path] = FileState(mode_now, id_now, head_mode, head_id, unmerged)
        snapshot = Snapshot(head, None if branch == "(detached)" else branch, files)
        if untracked.crowd:
            from seams_facts._snapshots.crowd import CrowdedFiles

            snapshot.files = CrowdedFiles(files, untracked.crowd, untracked.gone)
            snapshot.assumed = (
                (self._started, untracked.passed_over) if untracked.is_hasty else None
            )
        return snapshot

    def _regroup(self, untracked: Untracked, singles: list[str]) -> list[str]:
        """Hand the settled untracked files to the crowd, if it wants them. Returns the others."""
        settled = {p: self._settled[p] for p in singles if p in self._settled}
        settled = {path: kept for path, kept in settled.items() if not self._in_head[path]}
        if not untracked.regroup(settled):
            return singles
        for path in settled:
            del self._in_head[path], self._to_remember["files"][path]
        return [path for path in singles if path not in settled]

    def _read_status(self, untracked: Untracked) -> list[str]:
        """Returns the untracked paths that are in no crowd."""
        root = self._repository.root
        passed_over = (f":(exclude,literal){folder}" for folder in untracked.passed_over)
        done = run_git(
            root,
            *(*STREAMING, *_STATUS, "--", *passed_over),
            timeout=self._timeout,
            env={**inert(root), "GIT_LITERAL_PATHSPECS": "0"},
            meanwhile=untracked.look_at_crowd,
        )
        end_of_tracked = done.stdout.find(b"\0? ") + 1 or len(done.stdout)
        self._read_tracked(done.stdout[:end_of_tracked])
        unstaged = [path for path in self._in_head if path not in self._in_index]
        listed = untracked.singles(done.stdout[end_of_tracked:], unstaged)
        singles = [path.rstrip("/") for path in listed if not is_draft(path)]
        for path in singles:
            self._in_head.setdefault(path, None)
        self._to_read.update(singles)
        return singles

    def _read_tracked(self, records: bytes) -> None:
        for record in os.fsdecode(records).split("\0")[:-1]:
            if record[0] == "#":
                _, name, self._headers[name] = record.split(" ", 2)
            elif record[0] == "u":
                _, _, _, _, mode, _, _, _, ours, _, path = record.split(" ", 10)
                self._note(path, None, entry(mode, ours), must_read=True)
                self._unmerged.add(path)
            else:
                _, letters, _, head_mode, mode, _, head_id, blob, path = record.split(" ", 8)
                self._note(path, entry(head_mode, head_id), entry(mode, blob), letters[1] != ".")
                if letters[1] == "D":
                    # Whatever stands there now, even behind a link, git lists as untracked.
                    self._to_read.discard(path)
                    self._in_index.pop(path, None)

    def _note(self, path: str, head: Entry | None, index: Entry | None, must_read: bool) -> None:
        self._in_head[path] = head
        if index:
            self._in_index[path] = index
        if must_read:
            self._to_read.add(path)

    def _hidden_from_status(self) -> list[list[str]]:
        """The files marked assume-unchanged, or skip-worktree outside a sparse checkout."""
        # git replaces the index and never edits it, so even a fresh stamp can be trusted.
        if self._remembered.get("index") != self._index:
            hidden = self._list_hidden() if self._index else []
            self._to_remember.update(index=self._index, hidden=hidden)
        return list(self._to_remember["hidden"])

    def _index_stamp(self) -> list[int]:
        try:
            return self._stamp(os.stat(os.path.join(self._repository.git_dir, "index")))
        except FileNotFoundError:
            return []

    def _list_hidden(self) -> list[list[str]]:
        root, timeout = self._repository.root, self._timeout
        # Few repositories have any, and the listing without ids is half the cost.
        tagged = b"\0" + run_git(root, "ls-files", "-vz", timeout=timeout).stdout
        tags = set(re.findall(b"\0([hsS])", tagged))
        if tags - {b"h"}:
            sparse = run_git(root, "config", "--bool", "core.sparseCheckout", accept=(0, 1))
            tags &= {b"h"} if sparse.stdout.startswith(b"true") else tags
        if not tags:
            return []
        listing = b"\0" + run_git(root, "ls-files", "-vsz", timeout=timeout).stdout
        found = re.findall(b"\0[%s] (\\d+) (\\w+) 0\t([^\0]+)" % b"".join(tags), listing)
        return [[os.fsdecode(path), mode.decode(), blob.decode()] for mode, blob, path in found]

    def _read_files(self, head: str | None) -> dict[str, Entry]:
        """The entry of each path that is there, reading only what changed since the last scan."""
        entries, unread, kept = {}, {}, {}
        known = self._remembered.get("files", {})
        for path in self._to_read:
            try:
                found = os.lstat(os.path.join(self._repository.root, path))
            except OSError:
                continue
            stamp, mode, blob = known.get(path, (None, "", ""))
            if stat.S_ISDIR(found.st_mode):
                if nested := self._nested_repository(path):
                    entries[path] = nested
            elif stat.S_ISCHR(found.st_mode) and path in self._in_index:
                # A sandbox hides a file by mounting /dev/null on it.
                entries[path] = self._in_index[path]
            elif path not in self._in_index and self._is_no_code(path, found):
                continue
            elif stamp == self._stamp(found):
                kept[path], entries[path] = known[path], (mode, blob)
                self._settled[path] = (found, entries[path])
            elif is_storable(found):
                unread[path] = found
        if unread:
            read = self._entries_of(unread, head)
            entries.update(read)
            for path, found in unread.items():
                if path in read and found.st_ctime_ns < self._started - _SETTLED_NANOSECONDS:
                    kept[path] = [self._stamp(found), *read[path]]
                    self._settled[path] = (found, read[path])
        self._to_remember["files"] = kept
        return entries

    def _entries_of(self, files: dict[str, os.stat_result], head: str | None) -> dict[str, Entry]:
        """The largest files, past what can be read in time, go by their size and time."""
        readable, entries, total = {}, {}, 0
        for path, found in sorted(files.items(), key=lambda file: (file[1].st_size, file[0])):
            total += found.st_size
            if found.st_size > LARGEST_HASHED or total > _MOST_BYTES_TO_READ:
                entries[path] = (mode_of(found), unread_id(found))
            else:
                readable[path] = found
        if readable:
            repository, algorithm = self._repository, self._algorithm(head)
            entries |= stored_forms(repository, readable, self._in_index, algorithm, self._timeout)
        return entries

    def _is_no_code(self, path: str, found: os.stat_result) -> bool:
        """Of untracked files: a mount point, a runner's notes, or what a compiler made."""
        is_note = _RUNNERS_NOTES.search(path) and not self._in_head.get(path)
        if is_note or _is_sandbox_mount_point(path, found):
            return True
        may_be = stat.S_ISREG(found.st_mode) and (found.st_mode & 0o100 or path.endswith(".o"))
        if not may_be or self._in_head.get(path):
            return False
        try:
            with open(os.path.join(self._repository.root, path), "rb") as stream:
                return stream.read(4) in _COMPILED
        except OSError:
            return False

    def _nested_repository(self, path: str) -> Entry | None:
        """A submodule's commit, or a hash of that and its uncommitted changes."""
        folder = os.path.join(self._repository.root, path)
        inner = find_repository(folder)
        if inner is None or inner.root != folder:
            indexed = self._in_index.get(path)
            return indexed if indexed and indexed[0] == SUBMODULE else None
        if inner.common_dir == self._repository.common_dir:
            return None
        snapshot = Scan(inner, self._timeout).snapshot()
        if snapshot.head and not snapshot.files:
            return (SUBMODULE, snapshot.head)
        import hashlib

        state = [snapshot.head, *sorted((name, file.now) for name, file in snapshot.files.items())]
        return (SUBMODULE, hashlib.sha1(ascii(state).encode()).hexdigest())

    def _algorithm(self, head: str | None) -> str:
        if head is None:
            return git_text(self._repository.root, "rev-parse", "--show-object-format")
        return "sha1" if len(head) == 40 else "sha256"

    @staticmethod
    def _stamp(found: os.stat_result) -> list[int]:
        return [found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _is_sandbox_mount_point(path: str, found: os.stat_result) -> bool:
    """While a command runs in Claude Code's sandbox, empty dotfiles show up outside it."""
    return found.st_size == 0 and found.st_mode == stat.S_IFREG | 0o444 and "/." in "/" + path


def take_snapshot(repository: Repository, timeout: float = 30, *, hasty: bool = False) -> Snapshot:
    """Look at the work tree with one `git status`, leaving the index and the objects alone.

    A hasty one assumes that a crowd of untracked files is as it was last seen. It is only good
    for comparing with a later snapshot, after `correct_assumptions`.
    """
    return Scan(repository, timeout, hasty).snapshot()
