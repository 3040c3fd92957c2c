"""Timed records that all of a repository's work trees share."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from seams_evidence._receipts.store import Receipts
from seams_facts.credentials import without_secrets_in
from seams_ledger import Document


class Journal:
    """It is kept beside the main work tree's receipts, and so has their spare in a sandbox."""

    def __init__(self, common_dir: str, name: str, kept: int) -> None:
        self._beside = Receipts(common_dir, common_dir)
        self._file = name + ".json"
        self._kept = kept

    def read(self) -> list[dict[str, Any]]:
        """Oldest first."""
        files = (os.path.join(folder, self._file) for folder in self._beside.folders())
        records = [each for file in files for each in Document(file).read().get("records", [])]
        return sorted(without_secrets_in(records), key=lambda record: record["time"])

    def append(self, record: dict[str, Any]) -> None:
        record = without_secrets_in(record)
        with Document(os.path.join(self._beside.writable_folder(), self._file)) as data:
            data["records"] = [*data.get("records", []), record][-self._kept :]

    def amend(self, is_meant: Callable[[dict[str, Any]], bool], **fields: object) -> None:
        for file in (os.path.join(folder, self._file) for folder in self._beside.folders()):
            if any(map(is_meant, Document(file).read().get("records", []))):
                with Document(file) as data:
                    for record in filter(is_meant, data["records"]):
                        record.update(fields)
