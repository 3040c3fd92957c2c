"""Stores what `seams prove` found on each fingerprint."""

from __future__ import annotations

import os
from collections import namedtuple

from seams_evidence._receipts.store import Receipts
from seams_ledger import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts.repository import Repository

HELD, SURVIVED, NOT_REACHED, NOT_TRIED = "held", "survived", "not-reached", "not-tried"
_PROOFS_KEPT = 10


class ProvedLine(
    namedtuple("ProvedLine", "path line state kind code broken advice", defaults=("", "", "", ""))
):
    """One changed line that can be broken.

    state: held, survived, not-reached (the budget ran out) or not-tried (no break proved anything).
    kind: the break, such as `boundary`. `code` is the line as it is, and `broken` as it was tried.
    advice: for a survivor, the test to write. For a line that was not tried, the reason.
    """

    __slots__ = ()

    @property
    def unnoticed(self) -> str:
        """The break, as the end of "No test failed when ..."."""
        code, broken = (text.replace("`", "'") for text in (self.code, self.broken))
        if self.kind == "reverted":
            return "the whole change was undone"
        if self.kind == "dropped":
            return f"`{code}` was dropped"
        return f"`{code}` {'went back to' if self.kind == 'undone' else 'became'} `{broken}`"


class Proof(
    namedtuple(
        "Proof",
        "fingerprint start lines notes problem seconds time",
        defaults=((), "", 0.0, 0.0),
    )
):
    """What the tests hold of the change from the commit `start` to a fingerprint.

    problem: why the tests could say nothing of some lines, such as a control run that failed.
    """

    __slots__ = ()

    def having(self, state: str) -> list[ProvedLine]:
        return [line for line in self.lines if line.state == state]

    @property
    def survivors(self) -> list[ProvedLine]:
        return self.having(SURVIVED)

    @property
    def headline(self) -> str:
        """Such as "tests hold 14 of 17 changed lines"."""
        if not self.lines:
            return "no changed line can be broken"
        noun = "line" if len(self.lines) == 1 else "lines"
        return f"tests hold {len(self.having(HELD))} of {len(self.lines)} changed {noun}"

    @property
    def summary(self) -> str:
        """The headline, and what became of the other lines."""
        counts = ((len(self.having(s)), s) for s in (SURVIVED, NOT_REACHED, NOT_TRIED))
        others = ", ".join(f"{count} {state.replace('-', ' ')}" for count, state in counts if count)
        return f"{self.headline} ({others})" if others else self.headline

    def as_stored(self) -> dict[str, Any]:
        return {**self._asdict(), "lines": [line._asdict() for line in self.lines]}

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> Proof:
        proof = Proof(*map(stored.get, Proof._fields))
        lines = [ProvedLine(*map(line.get, ProvedLine._fields)) for line in proof.lines]
        return proof._replace(lines=lines)


def stored_proof(repository: Repository, fingerprint: str) -> Proof | None:
    """The last result of `seams prove` on this code. It runs no git."""
    found = [
        stored
        for document in documents(repository, "proofs")
        for stored in document.read().get("proofs", [])
        if stored["fingerprint"] == fingerprint
    ]
    return Proof.from_stored(max(found, key=lambda each: each["time"])) if found else None


def store_proof(repository: Repository, proof: Proof) -> None:
    with writable_document(repository, "proofs") as data:
        others = [p for p in data.get("proofs", []) if p["fingerprint"] != proof.fingerprint]
        data["proofs"] = [*others, proof.as_stored()][-_PROOFS_KEPT:]


def documents(repository: Repository, name: str) -> list[Document]:
    """Beside the main work tree's receipts, so that a result outlives a linked work tree."""
    folders = Receipts(repository.common_dir, repository.common_dir).folders()
    return [Document(os.path.join(folder, f"{name}.json")) for folder in folders]


def writable_document(repository: Repository, name: str) -> Document:
    folder = Receipts(repository.common_dir, repository.common_dir).writable_folder()
    return Document(os.path.join(folder, f"{name}.json"))
