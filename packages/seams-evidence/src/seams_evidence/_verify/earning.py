"""What a finished run has earned. `seams verify` and the hooks go by the same rules."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shlex

from seams_evidence._receipts.current import receipts_of
from seams_facts.git import merge_base
from seams_facts.snapshots import changed_between, counts_as_code, fingerprint
from seams_gate.text import as_data
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_evidence._reading.outcome import Outcome
    from seams_evidence._reading.report import RunReport
    from seams_evidence._receipts.store import Receipt
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

NO_TEST_SELECTED = "it selected no test"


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


def says_nothing(outcome: Outcome, command: str, narrow: bool) -> str | None:
    """Why a run is no verdict on the code, such as a missing tool or a mistyped test name."""
    from seams_evidence._reading.output import could_not_run
    from seams_evidence._reading.read import read_report

    if narrow and read_report(outcome.log_path, command=command).no_test_ran:
        return NO_TEST_SELECTED
    return could_not_run(outcome)


def known_to_fail(repository: Repository, settings: Settings, name: str, here: RunReport) -> bool:
    """Whether an earlier `--baseline` saw all of these tests fail so before this work."""
    from seams_evidence._reading.report import RunReport

    fork, failing = receipts_of(repository).baseline(name) or (None, [])
    causes = dict(entry.rsplit("\t", 1) for entry in failing if "\t" in entry)
    base = RunReport(failed=len(causes), failures=causes, summarised=True)
    return here.beyond(base) == [] and fork == merge_base(repository, settings)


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
