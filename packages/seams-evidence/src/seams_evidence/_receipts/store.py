"""Stores receipts: which check ran on which fingerprint, and how it ended."""

from __future__ import annotations

import errno
import os
import time
from contextlib import contextmanager

from seams_evidence._receipts.evidence import ALREADY_FAILING, FAILED, PASSED, Evidence, Receipt
from seams_evidence._receipts.runs import running_checks
from seams_ledger import Document
from seams_ledger.files import private_folder, state_folder
from seams_ledger.sandboxed import outside_and_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from seams_facts.repository import Repository

__all__ = ["ALREADY_FAILING", "FAILED", "PASSED", "Evidence", "Receipt", "Receipts"]

# Narrow receipts are counted apart, so that a day of them cannot push out a full suite's.
_FULL_KEPT, _NARROW_KEPT = 300, 100
_MOVED_KEPT = 20
_READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


class Receipts:
    """The receipts of one work tree, kept in `seams/` of the common git directory.

    A host's sandbox can make that read-only. Receipts then go to a spare folder under the
    sandbox's temp directory, where hooks look too.
    """

    def __init__(self, common_dir: str, git_dir: str) -> None:
        self._common_dir = common_dir
        self._git_dir = git_dir
        tree = "main" if git_dir == common_dir else "linked-" + os.path.basename(git_dir)
        self.folder = os.path.join(common_dir, "seams", "receipts", tree)

    def all(self) -> list[Receipt]:
        """The last receipt of each check on each fingerprint, oldest first."""
        return _standing(self._read("receipts"))

    def evidence(
        self, fingerprint: str, as_now: Callable[[Receipt], Receipt] = lambda receipt: receipt
    ) -> Evidence:
        """`as_now` gives each receipt the fingerprint that it speaks for today."""
        running = [name for folder in self.folders() for name in running_checks(folder)]
        receipts = _standing(list(map(as_now, self._read("receipts"))))
        moved = [run for run in self._read("moved") if run.fingerprint == fingerprint]
        unanswered = set(moved).intersection(_standing(sorted([*moved, *receipts], key=_time)))
        return Evidence(fingerprint, receipts, running, tuple(sorted(unanswered, key=_time)))

    def add(self, receipt: Receipt) -> None:
        """Store a receipt in place of those that it answers."""
        folder = self.writable_folder()
        with _document(folder, "receipts") as data:
            kept = _standing([*self.all(), receipt])
            full = [r for r in kept if not r.narrow][-_FULL_KEPT:]
            narrow = [r for r in kept if r.narrow][-_NARROW_KEPT:]
            recent = {*full, *narrow}
            data["receipts"] = [r._asdict() for r in kept if r in recent]
        if folder == self.folder:
            self._forget_removed_work_trees()

    def note_moved(self, run: Receipt) -> None:
        """Remember a run that the code moved under, by the fingerprint that it ended on."""
        with _document(self.writable_folder(), "moved") as data:
            data["receipts"] = [*data.get("receipts", []), run._asdict()][-_MOVED_KEPT:]

    def notes(self, name: str) -> dict[str, Any]:
        """A document beside the receipts, as it was last written in any of their folders."""
        stored = (_document(folder, name).read() for folder in self.folders())
        return max(stored, key=lambda data: data.get("time", 0), default={})

    @contextmanager
    def changing(self, name: str) -> Iterator[dict[str, Any]]:
        with _document(self.writable_folder(), name) as data:
            data.update(self.notes(name), time=time.time())
            yield data

    def inputs(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What each check's last pass depended on, and the snapshots of those fingerprints."""
        stored = [_document(folder, "inputs").read() for folder in self.folders()]
        checks, snapshots = (
            {name: value for data in stored for name, value in data.get(key, {}).items()}
            for key in ("checks", "snapshots")
        )
        return checks, snapshots

    def set_inputs(self, check: str, inputs: dict[str, Any], snapshot: dict[str, Any]) -> None:
        with _document(self.writable_folder(), "inputs") as data:
            data["checks"] = {**data.get("checks", {}), check: inputs}
            snapshots = {**data.get("snapshots", {}), inputs["fingerprint"]: snapshot}
            in_use = {each["fingerprint"] for each in data["checks"].values()}
            data["snapshots"] = {code: snapshots[code] for code in in_use}

    def note_all_passed(self) -> None:
        with _document(self.writable_folder(), "all-passed") as data:
            data["passed"] = True

    def have_all_passed(self) -> bool:
        """Whether a plain `seams verify` has ever passed in this work tree."""
        return any(_document(folder, "all-passed").read() for folder in self.folders())

    def leave_out(self, work_tree: str, commit: str) -> None:
        """Note that what sets the first fingerprint apart from the second is not this work."""
        with _document(self.writable_folder(), "left-out") as data:
            data.update(work_tree=work_tree, commit=commit)

    def is_left_out(self, work_tree: str, commit: str) -> bool:
        noted = {"work_tree": work_tree, "commit": commit}
        return any(_document(folder, "left-out").read() == noted for folder in self.folders())

    def writable_folder(self) -> str:
        try:
            os.makedirs(self.folder, exist_ok=True)
            if os.access(self.folder, os.W_OK):
                return self.folder
        except OSError as error:
            if error.errno not in _READ_ONLY:
                raise
        return os.path.join(private_folder(state_folder("-receipts")), self._spare_name())

    def folders(self) -> list[str]:
        """Every folder that this process or a sandboxed one may have written to."""
        _, sandboxed = outside_and_inside("-receipts")
        places = dict.fromkeys((state_folder("-receipts"), sandboxed))
        spares = [os.path.join(p, self._spare_name()) for p in places if _is_ours(p)]
        return [folder for folder in (self.folder, *spares) if os.path.isdir(folder)]

    def _read(self, name: str) -> list[Receipt]:
        found = (
            Receipt.from_json(stored)
            for folder in self.folders()
            for stored in _document(folder, name).read().get("receipts", [])
        )
        return sorted(filter(None, found), key=_time)

    def _spare_name(self) -> str:
        import hashlib

        return hashlib.sha256(os.fsencode(self._git_dir)).hexdigest()[:16]

    def _forget_removed_work_trees(self) -> None:
        all_trees = os.path.dirname(self.folder)
        for tree in os.listdir(all_trees):
            git_dir = os.path.join(self._common_dir, "worktrees", tree.removeprefix("linked-"))
            if tree.startswith("linked-") and not os.path.exists(git_dir):
                import shutil

                shutil.rmtree(os.path.join(all_trees, tree), ignore_errors=True)


def receipts_of(repository: Repository) -> Receipts:
    return Receipts(repository.common_dir, repository.git_dir)


def _document(folder: str, name: str) -> Document:
    return Document(os.path.join(folder, name + ".json"))


def _time(receipt: Receipt) -> float:
    return float(receipt.time)


def _is_ours(folder: str) -> bool:
    return os.path.isdir(folder) and os.lstat(folder).st_uid == os.getuid()


def _standing(oldest_first: list[Receipt]) -> list[Receipt]:
    """A run answers the same run before it, and a whole check answers its narrow failures."""
    later: set[tuple[str, str, str]] = set()
    standing = []
    for receipt in reversed(oldest_first):
        run = (receipt.check, receipt.fingerprint, receipt.narrow)
        whole = (receipt.check, receipt.fingerprint, "")
        if run not in later and (receipt.outcome == PASSED or whole not in later):
            standing.append(receipt)
        later.add(run)
    return standing[::-1]
