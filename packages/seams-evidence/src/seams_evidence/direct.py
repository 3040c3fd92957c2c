"""Gives a receipt to one of the repository's checks that was run directly in Bash."""

from __future__ import annotations

import time

from seams_evidence._lending.foreign import venv_to_use_instead
from seams_evidence._reading.tally import closing_failures
from seams_evidence._receipts.store import ALREADY_FAILING, FAILED, PASSED, Receipt
from seams_evidence._verify.earning import (
    known_to_fail,
    moved_code,
    narrow_id,
    note_moved,
    says_nothing,
    store,
)
from seams_facts.matching import match_check
from seams_facts.snapshots import after_moving, fingerprint
from seams_gate.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.matching import Match
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

__all__ = ["record_direct_check"]


def record_direct_check(
    repository: Repository,
    settings: Settings,
    command: str,
    cwd: str,
    before: Snapshot,
    after: Snapshot,
    *,
    exit_status: int,
    duration: float = 0.0,
    output: str = "",
) -> str | None:
    """Store what a command that has really ended earned. The result is to be said aloud."""
    matches = match_check(command, cwd, repository, settings)
    matches = [match for match in matches if exit_status == 0 or match.owns_failure]
    if not matches:
        return None
    if venv := venv_to_use_instead(repository.git_dir, command):
        return (
            f"{listed([match.name for match in matches])} earned no receipt: that Python imports "
            "the main checkout's code, not this worktree's. Use `seams verify`, or run it after "
            f"`. {venv}/bin/activate`."
        )
    moved = moved_code(repository, settings, before, after)
    code = fingerprint(repository, settings, after)
    for match in matches:
        outcome = _outcome(repository, settings, match, command, exit_status, output, after)
        if outcome is None:
            continue
        narrow = narrow_id(repository, command, cwd) if match.narrow else ""
        ended = (exit_status, round(duration, 2), time.time())
        receipt = Receipt(match.name, code, outcome, *ended, after.head, narrow)
        if moved:
            note_moved(repository, receipt)
        elif trouble := store(repository, receipt):
            return trouble
    if not moved:
        return None
    return (
        f"{listed([match.name for match in matches])} earned no receipt, because the code "
        f"changed while it ran: {listed(moved)}. {after_moving(moved, after)}"
    )


def _outcome(
    repository: Repository,
    settings: Settings,
    match: Match,
    command: str,
    exit_status: int,
    output: str,
    snapshot: Snapshot,
) -> str | None:
    """How a check ended, or None when that says nothing about the code."""
    if exit_status == 0 and closing_failures(output):
        return FAILED
    if exit_status == 0 and not match.narrow:
        return PASSED
    import tempfile

    from seams_evidence._reading.outcome import Outcome
    from seams_evidence._reading.read import read_report
    from seams_evidence._verify.dependencies import missing_dependency

    with tempfile.NamedTemporaryFile(prefix="seams-output-", buffering=0) as log:
        log.write(output.encode(errors="replace"))
        if says_nothing(Outcome(exit_status, 0, log.name), command, match.narrow):
            return None
        if exit_status == 0:
            return PASSED
        if missing_dependency(repository, settings, snapshot, log.name):
            return None
        failures = read_report(log.name, root=repository.root, command=command)
    return ALREADY_FAILING if known_to_fail(repository, settings, match.name, failures) else FAILED
