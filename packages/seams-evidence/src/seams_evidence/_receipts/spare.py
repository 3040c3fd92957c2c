"""Moves what a sandboxed command stored into the git directory, which outlasts the temp one."""

from __future__ import annotations

import os

from seams_evidence._receipts.store import Receipts
from seams_ledger import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts.repository import Repository

# One goes with the locks beside it, and the other only saves time.
_STAYING = ("runs.json", "inputs.json")
_LONGEST_LIST = 1000


def keep_spare_records(repository: Repository) -> None:
    """For a process outside the sandbox. Reviews lie beside the main work tree's receipts."""
    for git_dir in dict.fromkeys((repository.git_dir, repository.common_dir)):
        receipts = Receipts(repository.common_dir, git_dir)
        spares = [folder for folder in receipts.folders() if folder != receipts.folder]
        if not spares or receipts.writable_folder() != receipts.folder:
            continue
        for spare in spares:
            for name in os.listdir(spare):
                if name.endswith(".json") and name not in _STAYING:
                    _move(Document(f"{spare}/{name}"), Document(f"{receipts.folder}/{name}"))


def _move(spare: Document, lasting: Document) -> None:
    if not spare.read():
        return
    with spare as newer:
        with lasting as kept:
            kept.update({key: _joined(kept.get(key), value) for key, value in newer.items()})
        newer.clear()


def _joined(older: Any, newer: Any) -> Any:
    if isinstance(older, list) and isinstance(newer, list):
        return [*(each for each in older if each not in newer), *newer][-_LONGEST_LIST:]
    return {**older, **newer} if isinstance(older, dict) and isinstance(newer, dict) else newer
