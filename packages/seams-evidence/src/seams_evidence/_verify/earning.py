"""What a finished run has earned. `seams verify` and the hooks go by the same rules."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shlex

from seams_evidence._receipts.current import receipts_of
from seams_facts.git import merge_base
from seams_facts.snapshots import changed_between, counts_as_code, fingerprint
from seams_gate.text import as_data
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_evidence._reading.failures import Failures
    from seams_evidence._reading.outcome import Outcome
    from seams_evidence._receipts.store import Receipt
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_facts.snapshots import Snapshot

NO_TEST_SELECTED = "it selected no test"
_LONGEST_EMPTY_RUN_BYTES = 1 << 20
_EMPTY_RUN = (
    r"^(?:=+ )?no tests ran in |^No test(?: file)?s found|^(?:=+ )?\d+ deselected in "
    r"|^NO TESTS RAN$"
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


def says_nothing(outcome: Outcome, command: str, narrow: bool) -> str | None:
    """Why a run is no verdict on the code, such as a missing tool or a mistyped test name."""
    from seams_evidence._reading.log import log_lines
    from seams_evidence._reading.output import could_not_run, ran_no_tests

    if narrow and os.path.getsize(outcome.log_path) < _LONGEST_EMPTY_RUN_BYTES:
        lines = list(filter(None, log_lines(outcome.log_path)))
        if outcome.passed:
            is_empty = ran_no_tests("\n".join(lines), command)
        else:
            is_empty = any(re.search(_EMPTY_RUN, line) for line in lines[-3:])
        if is_empty:
            return NO_TEST_SELECTED
    return could_not_run(outcome)


def known_to_fail(repository: Repository, settings: Settings, name: str, here: Failures) -> bool:
    """Whether an earlier `--baseline` saw all of these tests fail before this work."""
    fork, failing = receipts_of(repository).baseline(name) or (None, [])
    return here.complete and here.names <= set(failing) and fork == merge_base(repository, settings)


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
