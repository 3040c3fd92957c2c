"""What `seams pr prove` found on a head."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from seams_evidence.proving import Proof
from seams_ledger import Document

_RECORD = "prove.json"


def save_proof(folder: Path, proof: Proof, remembered: dict[str, Any]) -> None:
    with Document(folder / _RECORD) as record:
        record.update(proof=proof.as_stored(), files=remembered)


def read_proof(folder: Path) -> Proof | None:
    stored = Document(folder / _RECORD).read().get("proof")
    return Proof.from_stored(stored) if stored else None


def remembered_lines(folder: Path) -> dict[str, Any]:
    return dict(Document(folder / _RECORD).read().get("files", {}))
