"""Runs a command that another package was given, such as a ticket's, as a narrow check."""

from __future__ import annotations

import os
from dataclasses import dataclass

from seams_evidence._receipts.store import PASSED
from seams_evidence._running.logged import Echo
from seams_evidence._verify.narrow import narrow_check
from seams_evidence._verify.places import place_of
from seams_evidence._verify.red import prove_red
from seams_evidence._verify.verify import Verification
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_ledger import SeamsError


@dataclass(frozen=True)
class Tried:
    """Why it did not pass here, and why it was not shown to fail on the base. Each may be empty."""

    failure: str = ""
    red: str = ""


def try_command(
    repository: Repository, settings: Settings, command: str, echo: Echo, red_on: str | None = None
) -> Tried:
    """From the repository's root. With `red_on`, also on that commit's code with the new tests."""
    here = os.getcwd()
    os.chdir(repository.root)
    try:
        check, narrow = narrow_check(repository, settings, [command], None)
        verification = Verification(place_of(repository, settings, echo, None), False, None, narrow)
        report = prove_red(verification, check, red_on) if red_on else verification.run([check])
    except SeamsError as error:
        return Tried(str(error), str(error))
    finally:
        os.chdir(here)
    result = report.results[0]
    failure = "" if result.outcome == PASSED else f"{result.detail or result.outcome}."
    doubt = (
        report.notes[-1].removeprefix("Not shown: ") if report.red and not report.red.proven else ""
    )
    return Tried(failure, doubt)
