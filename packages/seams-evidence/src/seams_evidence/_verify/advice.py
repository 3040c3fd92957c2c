"""The shortest command that would supply what the evidence lacks."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from seams_evidence._receipts.evidence import Evidence
from seams_evidence._receipts.weighing import is_long, is_suite, testable
from seams_evidence._related.narrowing import related_check
from seams_evidence._related.scope import Scope
from seams_evidence._related.search import Related, related_among
from seams_evidence._related.sources import Sources
from seams_evidence._verify.selection import is_called_for
from seams_facts.checks import Check
from seams_facts.matching import known_checks
from seams_facts.repository import Repository
from seams_facts.settings import Settings

_LONGEST_COMMAND = 200


class Advice(NamedTuple):
    """Any of these may be empty.

    own: a command of the project's, from its root. through_seams: one that does the same.
    tests: the nearest test files, where a long suite cannot be told to run only those.
    """

    own: str = ""
    through_seams: str = ""
    tests: Sequence[str] = ()


def settling_commands(
    repository: Repository, settings: Settings, evidence: Evidence, changed: Sequence[str]
) -> Advice:
    sources, changed = Sources(repository.root), testable(changed)
    checks = {c.name: c for c in known_checks(repository, settings) if c.kind == "check"}
    # A failing test that was found in the source is run with its file, below.
    located = {debt.check for debt in evidence.owed if debt.file}
    failed = [
        r.check for r in (*evidence.failing, *evidence.failed_moving) if r.check not in located
    ]
    failed += [debt.check for debt in evidence.owed if not debt.file]
    whole = [checks[name] for name in dict.fromkeys(failed) if name in checks]
    if any(Scope(*debt.scope).wider for debt in evidence.owed):
        return Advice()  # it failed under options, such as a build tag, that are not stored
    called_for = [check for check in checks.values() if is_called_for(check, changed)]
    suites = [check for check in called_for if is_suite(check)]
    related = related_among(sources, changed)
    owed = {debt.file: (debt.file,) for debt in evidence.owed if debt.file}
    lacking = {path: tuple(tests) for path, tests in evidence.untested.items() if tests}
    wanted = Related({**related.by_file, **lacking, **owed})
    needs_all = any(not tests for tests in evidence.untested.values())
    parts = []
    for suite in () if any(map(is_suite, whole)) else suites:
        cut = related_check(suite, repository.root, wanted)
        is_quick = not is_long(suite, evidence, sources)
        if cut == suite and not is_quick:
            return Advice(tests=list(dict.fromkeys([*owed, *wanted.tests])))
        if cut and not (is_quick and (needs_all or len(_typed(suite)) <= len(_typed(cut)))):
            parts.append(cut)
        elif is_quick and (cut or not wanted.tests):
            whole.append(suite)
    if not whole and not parts:
        whole = sorted(called_for, key=lambda check: (is_suite(check), len(check.command)))[:1]
    lines = list(dict.fromkeys(map(_typed, [*whole, *parts])))
    own = " && ".join(f"({line})" if lines[1:] and "cd " in line else line for line in lines)
    through = "seams verify --related" if parts and not owed and not whole else ""
    if whole and not parts:
        through = shlex.join(["seams", "verify", *(check.name for check in whole)])
    if "\n" in own or len(own) > _LONGEST_COMMAND:
        return Advice("", through or "seams verify")
    return Advice(own, through)


def _typed(check: Check) -> str:
    variables = (f"{name}={shlex.quote(value)}" for name, value in check.env.items())
    line = " ".join([*(each for each in variables if "$" not in each), check.command.strip()])
    return line if check.directory == "." else f"cd {shlex.quote(check.directory)} && {line}"
