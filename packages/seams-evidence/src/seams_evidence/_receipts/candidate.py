"""One sentence on the commit that is about to leave the machine."""

from __future__ import annotations

from seams_evidence._receipts.current import stored_evidence
from seams_facts.snapshots import Snapshot, take_snapshot
from seams_gate.text import as_data
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_evidence._receipts.store import Evidence, Receipt
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings


def describe_candidate(repository: Repository, settings: Settings) -> str:
    try:
        snapshot = take_snapshot(repository, timeout=10)
        present = stored_evidence(repository, settings, snapshot)
        if snapshot.head is None:
            return f"With no commit yet, on this code {_outcome(present)}."
        committed = stored_evidence(repository, settings, Snapshot(snapshot.head, None, {}))
        branch = f" ({as_data(snapshot.branch, 80)})" if snapshot.branch else ""
        told = f"On commit {snapshot.head[:7]}{branch} {_outcome(committed)}."
        if present.fingerprint != committed.fingerprint:
            told += f" On the uncommitted code beside it {_outcome(present)}."
    except SeamsError as error:
        return f"The commit and its checks could not be read: {error}"
    return told


def _outcome(evidence: Evidence) -> str:
    failing = [*evidence.failing, *evidence.already_failing]
    whole = [receipt for receipt in evidence.passing if not receipt.narrow]
    if failing:
        return f"these checks failed: {_names(failing)}"
    if whole:
        return f"these checks passed: {_names(whole)}"
    return "only a narrow check passed" if evidence.passing else "no check has run"


def _names(receipts: Iterable[Receipt]) -> str:
    return as_data(", ".join(receipt.check for receipt in receipts))
