"""A package's pass stays good on later code, while none of the check's `inputs` has changed."""

from __future__ import annotations

import contextlib
import hashlib

from seams_facts.git import GitError
from seams_facts.globs import matches_any
from seams_facts.settings import SETTINGS_FILE
from seams_facts.snapshots import Snapshot, changed_between, counts_as_code
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence._receipts.store import Evidence, Receipt, Receipts
    from seams_facts.checks import Check
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings

_MOST_UNCOMMITTED_FILES = 1000


def remember_inputs(receipts: Receipts, check: Check, code: str, snapshot: Snapshot) -> None:
    """Note what a whole pass depended on. If that fails, the check simply runs again next time."""
    if check.inputs and len(snapshot.files) <= _MOST_UNCOMMITTED_FILES:
        noted = {"fingerprint": code, "globs": check.inputs, "definition": _definition(check)}
        with contextlib.suppress(OSError, SeamsError):
            receipts.set_inputs(check.name, noted, snapshot.to_json())


def carried_passes(
    repository: Repository,
    settings: Settings,
    snapshot: Snapshot,
    receipts: Receipts,
    evidence: Evidence,
    checks: Sequence[Check] | None = None,
) -> dict[Receipt, list[str]]:
    """The earlier passes that hold for this snapshot, each with the globs of its inputs.

    Given `checks`, only those of them that are still defined as they were.
    """
    noted, snapshots = receipts.inputs()
    definitions = {check.name: _definition(check) for check in checks or ()}
    last_failure = {run.check: run.time for run in receipts.all() if run.outcome != "passed"}
    changes: dict[str, list[str] | None] = {}
    carried = {}
    for name, inputs in noted.items():
        receipt, code = evidence.latest_whole.get(name), inputs["fingerprint"]
        if receipt is None or receipt.fingerprint != code or evidence.full(name):
            continue
        if name in last_failure and last_failure[name] >= receipt.time:
            continue
        if checks is not None and definitions.get(name) != inputs["definition"]:
            continue
        if code not in changes:
            before = Snapshot.from_json(snapshots[code])
            changes[code] = _code_changed(repository, settings, before, snapshot)
        changed = changes[code]
        if changed is None or SETTINGS_FILE in changed or matches_any(inputs["globs"], changed):
            continue
        carried[receipt] = inputs["globs"]
    return carried


def _code_changed(
    repository: Repository, settings: Settings, before: Snapshot, after: Snapshot
) -> list[str] | None:
    try:
        changed = changed_between(repository, before, after)
    except GitError:  # The commit has been pruned.
        return None
    return [path for path in changed if counts_as_code(repository, settings, path, after)]


def _definition(check: Check) -> str:
    parts = [check.command, check.directory, check.shell, sorted(check.env.items()), check.inputs]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
