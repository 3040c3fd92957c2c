"""Adds to the receipts of a fingerprint what is still owed, and what no test bore on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from seams_evidence._receipts.debt import Debt
from seams_evidence._receipts.evidence import ALREADY_FAILING, Evidence, Receipt
from seams_evidence._receipts.excuses import Excuses
from seams_evidence._receipts.owed import Debts, answers
from seams_evidence._related.reach import bearing_of
from seams_evidence._related.scope import Scope
from seams_evidence._related.search import related_among
from seams_evidence._related.sources import Sources, language_of
from seams_facts.checks import Check
from seams_facts.matching import known_checks
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import Snapshot
from seams_gate.suite_paths import is_collected

_LONG_SECONDS = 60
_MANY_TEST_FILES = 50
_FEW_TEST_FILES = 10


def is_suite(check: Check) -> bool:
    """A check named `test` is one, even where Seams does not know its runner."""
    return check.kind != "setup" and (check.runs_tests or check.name in ("test", "tests"))


def testable(changed: Sequence[str]) -> list[str]:
    """Seams' settings and an agent's instructions count as code, but no test bears on them."""
    return [path for path in changed if path not in (SETTINGS_FILE, "CLAUDE.md", "AGENTS.md")]


def is_long(suite: Check, evidence: Evidence, sources: Sources) -> bool:
    """By its last whole run or, before one, by the number of test files."""
    last = evidence.latest_whole.get(suite.name)
    if last and (last.finished or last.exit_status == 0):
        return bool(last.duration > _LONG_SECONDS)
    return sum(map(is_collected, sources.paths)) > _MANY_TEST_FILES


def _quick_files(suites: Sequence[Check], evidence: Evidence, sources: Sources) -> int:
    """How many test files may be asked for: a minute's share of a long suite, and at most ten."""
    count = sum(map(is_collected, sources.paths))
    long = [suite for suite in suites if is_long(suite, evidence, sources)]
    if not long and (suites or count <= _MANY_TEST_FILES):
        return len(sources.paths)
    runs = filter(None, (evidence.latest_whole.get(suite.name) for suite in long))
    seconds = max([_LONG_SECONDS, *(run.duration for run in runs)])
    return min(_FEW_TEST_FILES, int(count * _LONG_SECONDS / seconds))


def weigh(
    evidence: Evidence,
    repository: Repository,
    settings: Settings,
    snapshot: Snapshot,
    changed: Sequence[str],
    before: Callable[[str], str],
    sources: Sources | None = None,
) -> None:
    sources = sources or Sources(repository.root)
    excuses = Excuses(repository, settings, snapshot, sources)
    _weigh_failures(evidence, excuses)
    _weigh_debts(evidence, Debts(repository, settings, snapshot, sources), excuses)
    if only_on_base := [debt for debt in evidence.owed if _is_the_bases(debt, evidence, excuses)]:
        related = related_among(sources, changed).tests
        apart = [debt for debt in only_on_base if debt.file not in related]
        evidence.failed_before += [debt.name for debt in apart]
        evidence.owed = [debt for debt in evidence.owed if debt not in apart]
    evidence.excused = sorted(set(evidence.excused))
    if changed := testable(changed):
        suites = [
            c for c in known_checks(repository, settings) if c.kind == "check" and is_suite(c)
        ]
        _weigh_bearing(evidence, suites, changed, before, sources)


def _scope(run: Receipt) -> Scope:
    return Scope(*run.scope or ())


def _weigh_failures(evidence: Evidence, excuses: Excuses) -> None:
    """The base may have been run after a failure was, and a narrow one may have passed since."""
    for run in list(evidence.failing):
        later = [_scope(each) for each in evidence.passing if each.time > run.time]
        if run.narrow and _scope(run).has_tests and any(s.holds(_scope(run)) for s in later):
            evidence.failing.remove(run)
        elif (
            run.finished
            and excuses.excuses(dict(run.failures), _scope(run))
            and run.fingerprint != excuses.base_fingerprint
        ):
            evidence.failing.remove(run)
            evidence.already_failing.append(run._replace(outcome=ALREADY_FAILING))
            evidence.excused += dict(run.failures)


def _weigh_debts(evidence: Evidence, debts: Debts, excuses: Excuses) -> None:
    evidence.altered = debts.altered
    present = (*evidence.passing, *evidence.already_failing)
    for debt in map(debts.followed, debts.debts):
        if debts.is_removed(debt):
            evidence.removed += [debt] * debts.hides_a_failure(debt)
        elif debt.fingerprint != evidence.fingerprint and any(answers(r, debt) for r in present):
            continue  # the code is back where it passed
        elif (
            debt.finished
            and excuses.excuses({debt.name: debt.cause}, Scope(*debt.scope))
            and debt.fingerprint != excuses.base_fingerprint
        ):
            evidence.excused.append(debt.name)
        elif Scope(*debt.scope).has_tests or not debt.is_told:
            # A linter has no way to be excused, so its failure is raised only once.
            evidence.owed.append(debt)
        else:
            evidence.failed_before.append(debt.check)


def _is_the_bases(debt: Debt, evidence: Evidence, excuses: Excuses) -> bool:
    """Whether it was last seen to fail before any of this work was done."""
    is_earlier = bool(debt.file) and debt.fingerprint != evidence.fingerprint
    return is_earlier and debt.fingerprint == excuses.base_fingerprint


def _weigh_bearing(
    evidence: Evidence,
    suites: Sequence[Check],
    changed: Sequence[str],
    before: Callable[[str], str],
    sources: Sources,
) -> None:
    if suites and all(evidence.full(suite.name) for suite in suites):
        return  # nothing more can be run here
    scopes = [_scope(run) for run in (*evidence.passing, *evidence.already_failing)]
    most_files = _quick_files(suites, evidence, sources)
    evidence.untested, unreached = bearing_of(scopes, changed, before, sources, most_files)
    languages = {language_of(path) for path in sources.paths if unreached and is_collected(path)}
    is_quick = unreached and any(not is_long(suite, evidence, sources) for suite in suites)
    for path in unreached:
        if is_quick and language_of(path) in languages:
            evidence.untested[path] = []
        elif languages:
            evidence.unreached.append(path)
