"""What a finished run has earned. `seams verify` and the hooks go by the same rules."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shlex

from seams_evidence._receipts.current import receipts_of
from seams_facts.snapshots import changed_between, counts_as_code, fingerprint
from seams_gate.text import as_data
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_evidence._reading.outcome import Outcome
    from seams_evidence._receipts.store import Receipt
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

NO_TEST_SELECTED = "it selected no test"
ALL_SKIPPED = "every test was skipped"
_MISTYPED = (
    r"^ERROR: (?:file or directory )?not found: |^Could not find '|^Error: No test files found"
    r"|^stat .*: directory not found|^no Go files in |^go: warning: .* matched no packages"
)


def narrow_id(repository: Repository, command: str, cwd: str) -> str:
    """The same for two runs of one command, however it was quoted, and keeping none of its text."""
    try:
        words = shlex.split(command)
    except ValueError:
        words = [command]
    folder = os.path.relpath(os.path.realpath(cwd), repository.root)
    return hashlib.sha256(ascii([folder, words]).encode()).hexdigest()[:12]


def moved_code(
    repository: Repository, settings: Settings, before: Snapshot, after: Snapshot
) -> list[str]:
    """The files that make two snapshots' fingerprints differ."""
    if fingerprint(repository, settings, before) == fingerprint(repository, settings, after):
        return []
    return [
        path
        for path in changed_between(repository, before, after)
        if any(counts_as_code(repository, settings, path, side) for side in (before, after))
    ]


def says_nothing(outcome: Outcome, command: str, wants_tests: bool) -> str | None:
    """Why a run is no verdict on the code, such as a missing tool or a mistyped test name.

    wants_tests: it is meant to run tests, so that running none is no pass.
    """
    from seams_evidence._reading.log import log_lines
    from seams_evidence._reading.output import could_not_run
    from seams_evidence._reading.read import read_report

    report = read_report(outcome.log_path, command=command)
    if report.no_test_ran:
        if report.skipped and (outcome.passed or wants_tests):
            return ALL_SKIPPED
        if wants_tests:
            return NO_TEST_SELECTED
    is_empty = not (report.passed or report.failed or report.uncounted or outcome.timed_out)
    if (
        wants_tests
        and is_empty
        and any(re.search(_MISTYPED, each) for each in log_lines(outcome.log_path))
    ):
        return NO_TEST_SELECTED
    return could_not_run(outcome)


def store(repository: Repository, receipt: Receipt) -> str | None:
    """Store a receipt, or give the sentence that says why it was not."""
    try:
        receipts_of(repository).add(receipt)
    except OSError as error:
        why = f"{error.filename or 'the git directory'}: {error.strerror}. Mend that"
    except SeamsError as error:
        why = f"{error} Do that"
    else:
        return None
    return f"The receipt for {as_data(receipt.check)} could not be stored: {why} and run it again."


def note_moved(repository: Repository, run: Receipt) -> None:
    """Let the done-check tell a run that earned nothing from no run at all."""
    # The caller already says aloud that nothing was stored.
    with contextlib.suppress(OSError, SeamsError):
        receipts_of(repository).note_moved(run)
