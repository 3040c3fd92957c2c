"""The receipts that speak for a work tree's code as it stands."""

from __future__ import annotations

from seams_evidence._receipts.store import Receipts
from seams_facts.snapshots import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_evidence._receipts.store import Evidence
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot


def receipts_of(repository: Repository) -> Receipts:
    return Receipts(repository.common_dir, repository.git_dir)


def current_evidence(
    repository: Repository, settings: Settings, snapshot: Snapshot | None = None
) -> Evidence:
    return receipts_of(repository).evidence(fingerprint(repository, settings, snapshot))
