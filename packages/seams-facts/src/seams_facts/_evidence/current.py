"""The receipts that speak for a work tree's code as it stands."""

from __future__ import annotations

from seams_facts._evidence.fingerprint import fingerprint
from seams_ledger._internal import Receipts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._evidence.snapshot import Snapshot
    from seams_facts._repository import Repository
    from seams_facts._settings.model import Settings
    from seams_ledger._internal import Evidence


def receipts_of(repository: Repository) -> Receipts:
    return Receipts(repository.common_dir, repository.git_dir)


def current_evidence(
    repository: Repository, settings: Settings, snapshot: Snapshot | None = None
) -> Evidence:
    return receipts_of(repository).evidence(fingerprint(repository, settings, snapshot))
