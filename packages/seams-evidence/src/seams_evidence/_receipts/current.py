"""The receipts that speak for a work tree's code as it stands."""

from __future__ import annotations

import functools

from seams_evidence._receipts.evidence import OUTDATED
from seams_evidence._receipts.loose import loose_files, still_applies
from seams_evidence._receipts.store import receipts_of
from seams_evidence._receipts.surroundings import stamp_of
from seams_facts.snapshots import Code, committed_content, counts_as_code, snapshot_to_fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from seams_evidence._receipts.store import Evidence, Receipt
    from seams_evidence._related.sources import Sources
    from seams_facts.checks import Check
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

__all__ = ["checks_have_passed", "current_evidence", "receipts_of", "stored_evidence"]

_RECENT = 8


def checks_have_passed(repository: Repository) -> bool:
    """Whether a plain `seams verify` has ever passed here. It runs no git."""
    return receipts_of(repository).have_all_passed()


def current_evidence(
    repository: Repository,
    settings: Settings,
    snapshot: Snapshot | None = None,
    changed: Sequence[str] = (),
    *,
    before: Callable[[str], str] | None = None,
    checks: Sequence[Check] | None = None,
    sources: Sources | None = None,
) -> Evidence:
    """The receipts of this code, what is owed, and whether a test bore on the `changed` files.

    before: a changed file's earlier text. By default that is HEAD's.
    checks: their earlier passes count while their inputs are unchanged. Without them, packages'
        earlier passes count if together their inputs hold every changed file.
    sources: the snapshot's files, when they are not the work tree's.
    """
    from seams_evidence._receipts.weighing import weigh

    now = snapshot or snapshot_to_fingerprint(repository, settings)
    # Documentation is only ever among the changed files because code reads it.
    all_read_prose = not all(counts_as_code(repository, settings, path, now) for path in changed)
    evidence = stored_evidence(repository, settings, now, checks or (), all_read_prose)
    if checks is None and changed and (receipts := receipts_of(repository)).inputs()[0]:
        from seams_evidence._receipts.carried import carried_passes
        from seams_facts.globs import matches_any

        carried = carried_passes(repository, settings, now, receipts, evidence)
        held = (any(matches_any(globs, [path]) for globs in carried.values()) for path in changed)
        evidence.passing += carried if evidence.passing or all(held) else ()

    def committed(path: str) -> str:
        return committed_content(repository, now.head, path).decode(errors="replace")

    weigh(evidence, repository, settings, now, changed, before or committed, sources)
    return evidence


def stored_evidence(
    repository: Repository,
    settings: Settings,
    snapshot: Snapshot,
    checks: Sequence[Check] = (),
    all_read_prose: bool = False,
) -> Evidence:
    """The receipts of this code, and the earlier passes of checks whose inputs are unchanged."""
    receipts, code = receipts_of(repository), Code(repository, settings, snapshot)
    has_loose = bool(loose_files(snapshot))
    stamp = functools.cache(functools.partial(stamp_of, repository.root))

    @functools.cache
    def recent() -> list[Receipt]:
        return receipts.all()[-_RECENT:]

    def applies(run: Receipt) -> bool:
        may_differ = run.exit_status == 0 and (run.loose or has_loose) and run in recent()
        return bool(may_differ) and still_applies(run, repository, settings, snapshot)

    def as_now(receipt: Receipt) -> Receipt:
        differing = [path for path, then in receipt.local if stamp(path) != then]
        if (receipt.reads_prose or all_read_prose) and receipt.prose != code.prose:
            differing.append("documentation")
        if code.is_named_by(receipt.fingerprint, receipt.commit) or applies(receipt):
            speaks_for = OUTDATED + differing[0] if differing else code.fingerprint
            return receipt._replace(fingerprint=speaks_for)
        return receipt._replace(fingerprint="") if differing else receipt

    evidence = receipts.evidence(code.fingerprint, as_now)
    if any(check.inputs for check in checks):
        from seams_evidence._receipts.carried import carried_passes

        evidence.passing += carried_passes(
            repository, settings, snapshot, receipts, evidence, checks
        )
    return evidence
