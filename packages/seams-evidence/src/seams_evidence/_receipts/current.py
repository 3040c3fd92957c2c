"""The receipts that speak for a work tree's code as it stands."""

from __future__ import annotations

from seams_evidence._receipts.store import Receipts
from seams_facts.snapshots import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence._receipts.store import Evidence
    from seams_facts.checks import Check
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot


def receipts_of(repository: Repository) -> Receipts:
    return Receipts(repository.common_dir, repository.git_dir)


def checks_have_passed(repository: Repository) -> bool:
    """Whether a plain `seams verify` has ever passed here. It runs no git."""
    return receipts_of(repository).have_all_passed()


def current_evidence(
    repository: Repository,
    settings: Settings,
    snapshot: Snapshot | None = None,
    changed: Sequence[str] = (),
) -> Evidence:
    """Packages' earlier passes count too, if their unchanged inputs hold every `changed` file."""
    receipts = receipts_of(repository)
    evidence = receipts.evidence(fingerprint(repository, settings, snapshot))
    if snapshot and changed and not evidence.passing and receipts.inputs()[0]:
        from seams_evidence._receipts.carried import carried_passes
        from seams_facts.globs import matches_any

        carried = carried_passes(repository, settings, snapshot, receipts, evidence)
        if all(any(matches_any(globs, [path]) for globs in carried.values()) for path in changed):
            evidence.passing += carried
    return evidence


def evidence_for_checks(
    repository: Repository, settings: Settings, snapshot: Snapshot, checks: Sequence[Check]
) -> Evidence:
    """The receipts of this code, and the earlier passes of checks whose inputs are unchanged."""
    receipts = receipts_of(repository)
    evidence = receipts.evidence(fingerprint(repository, settings, snapshot))
    if any(check.inputs for check in checks):
        from seams_evidence._receipts.carried import carried_passes

        evidence.passing += carried_passes(
            repository, settings, snapshot, receipts, evidence, checks
        )
    return evidence
