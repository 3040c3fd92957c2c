"""Receipts: which check ran on which fingerprint, and how it ended."""

from __future__ import annotations

import os
from collections import namedtuple

from seams_ledger._documents import Document
from seams_ledger._runs import running_checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PASSED, FAILED, ALREADY_FAILING = "passed", "failed", "already-failing"

# Narrow receipts are counted apart, so that a day of them cannot push out a full suite's.
_FULL_KEPT, _NARROW_KEPT = 300, 100
_BASELINES_KEPT = 20


class Receipt(
    namedtuple(
        "Receipt",
        "check fingerprint outcome exit_status duration time commit narrow log",
        defaults=(None, "", None),
    )
):
    """`narrow` is empty for a whole check, and else tells one narrow command from another.

    `exit_status` is None when the time limit ended the check. `commit` is HEAD at the time.
    """

    __slots__ = ()


class Evidence:
    """What the receipts say about one fingerprint."""

    __slots__ = ("already_failing", "failing", "fingerprint", "latest", "passing", "running")

    def __init__(self, fingerprint: str, receipts: list[Receipt], running: list[str]) -> None:
        present = [receipt for receipt in receipts if receipt.fingerprint == fingerprint]
        self.fingerprint = fingerprint
        self.passing = [receipt for receipt in present if receipt.outcome == PASSED]
        self.failing = [receipt for receipt in present if receipt.outcome == FAILED]
        self.already_failing = [r for r in present if r.outcome == ALREADY_FAILING]
        self.latest = receipts[-1] if receipts else None
        self.running = running

    @property
    def satisfied(self) -> bool:
        """Whether something passed, with no new failure beside it."""
        return bool(self.passing) and not self.failing

    @property
    def stale(self) -> bool:
        """Whether checks have run, but only on other code."""
        return bool(self.latest) and not (self.passing or self.failing or self.already_failing)

    def full(self, name: str) -> Receipt | None:
        """The receipt of a whole check, leaving narrow runs aside."""
        present = (*self.passing, *self.failing, *self.already_failing)
        return next((r for r in present if r.check == name and not r.narrow), None)


class Receipts:
    """The receipts of one work tree, kept in `seams/` of the common git directory."""

    def __init__(self, common_dir: str, git_dir: str) -> None:
        self._common_dir = common_dir
        self._all_trees = os.path.join(common_dir, "seams", "receipts")
        tree = "main" if git_dir == common_dir else "linked-" + os.path.basename(git_dir)
        self.folder = os.path.join(self._all_trees, tree)
        self._document = Document(os.path.join(self.folder, "receipts.json"))
        self._baselines = Document(os.path.join(self.folder, "baselines.json"))

    def all(self) -> list[Receipt]:
        """The last receipt of each check on each fingerprint, oldest first."""
        return _receipts_in(self._document.read())

    def evidence(self, fingerprint: str) -> Evidence:
        return Evidence(fingerprint, self.all(), running_checks(self.folder))

    def add(self, receipt: Receipt) -> None:
        """Store a receipt in place of those that it answers."""
        with self._document as data:
            kept = [old for old in _receipts_in(data) if not _answers(receipt, old)] + [receipt]
            full = [r for r in kept if not r.narrow][-_FULL_KEPT:]
            narrow = [r for r in kept if r.narrow][-_NARROW_KEPT:]
            recent = {*full, *narrow}
            data["receipts"] = [r._asdict() for r in kept if r in recent]
        self._forget_removed_work_trees()

    def baseline(self, check: str) -> tuple[str, list[str]] | None:
        """The base commit that a check was last run on, and the ids of the tests that failed."""
        stored = self._baselines.read().get("checks", {}).get(check)
        return (stored["commit"], stored["failing"]) if stored else None

    def set_baseline(self, check: str, commit: str, failing: list[str]) -> None:
        with self._baselines as data:
            others = [item for item in data.get("checks", {}).items() if item[0] != check]
            newest = (check, {"commit": commit, "failing": failing})
            data["checks"] = dict([*others, newest][-_BASELINES_KEPT:])

    def _forget_removed_work_trees(self) -> None:
        for tree in os.listdir(self._all_trees):
            git_dir = os.path.join(self._common_dir, "worktrees", tree.removeprefix("linked-"))
            if tree.startswith("linked-") and not os.path.exists(git_dir):
                import shutil

                shutil.rmtree(os.path.join(self._all_trees, tree), ignore_errors=True)


def _receipts_in(data: dict[str, Any]) -> list[Receipt]:
    return [Receipt(*map(stored.get, Receipt._fields)) for stored in data.get("receipts", [])]


def _answers(new: Receipt, old: Receipt) -> bool:
    """A run answers the same run before it, and a whole check answers its narrow failures."""
    if (new.check, new.fingerprint) != (old.check, old.fingerprint):
        return False
    return bool(new.narrow == old.narrow or (not new.narrow and old.outcome != PASSED))
