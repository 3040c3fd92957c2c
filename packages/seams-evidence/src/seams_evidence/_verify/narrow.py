"""`seams verify -- COMMAND`: a check that the caller makes up."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence

from seams_evidence._verify.earning import narrow_id
from seams_facts.checks import Check, cannot_fail
from seams_facts.matching import match_check
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_gate.shell import invocations
from seams_gate.text import as_data
from seams_ledger import WrongUseError


def narrow_check(
    repository: Repository, settings: Settings, words: Sequence[str], timeout: float | None
) -> tuple[Check, str]:
    """The check to run from the current directory, and the id that its receipt goes under.

    One word is a shell line, and several are a program with its arguments.
    """
    command, cwd = words[0] if len(words) == 1 else shlex.join(words), os.getcwd()
    if why := cannot_fail(command, cwd):
        raise WrongUseError(
            f"That command earns nothing ({as_data(why).rstrip('.')}): "
            "give one that fails when the code is wrong."
        )
    matches = match_check(command, cwd, repository, settings)
    # The shell's `test` is not the check of that name, whose pass would answer its failure.
    programs = [c.program for c in invocations(command) if c.program not in ("cd", "test")]
    name = matches[0].name if len(matches) == 1 else as_data("".join(programs[:1]), 40)
    directory = os.path.relpath(cwd, repository.root)
    check = Check(name or "command", command, directory=directory, timeout=timeout)
    return check, narrow_id(repository, command, cwd)
