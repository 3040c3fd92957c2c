"""Whether the tests that ran bear on the code that changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from seams_evidence._related.definitions import Definition, changed_names, definitions, tests_in
from seams_evidence._related.scope import Scope
from seams_evidence._related.search import related_among
from seams_evidence._related.sources import Sources, language_of
from seams_gate.suite_paths import is_collected, is_test_path

_MOST_FILES_READ = 300
_DEEPEST = 5


class Bearing(NamedTuple):
    """untested: each changed file with the related tests, none of which ran.

    unreached: source that no test is known to reach, and that no suite or script has run.
    """

    untested: dict[str, list[str]]
    unreached: list[str]


def bearing_of(
    scopes: Sequence[Scope], changed: Sequence[str], before: Callable[[str], str], sources: Sources
) -> Bearing:
    found = Bearing({}, [])
    pending = [p for p in changed if not any(_has_whole_suite(scope, p) for scope in scopes)]
    for path, tests in related_among(sources, pending).by_file.items() if pending else ():
        if not tests:
            is_run = any(path in scope.exercised or scope.runs_all_of(path) for scope in scopes)
            if language_of(path) and not is_run and not is_test_path(path):
                found.unreached.append(path)
        elif not any(scope.runs_some_of(test) for scope in scopes for test in tests):
            found.untested[path] = list(tests)
        elif left_out := _left_out(scopes, path, tests, before, sources):
            found.untested[path] = left_out
    return found


def _has_whole_suite(scope: Scope, path: str) -> bool:
    return (".", "") in scope.suites or (".", language_of(path)) in scope.suites


def _left_out(
    scopes: Sequence[Scope],
    path: str,
    related: Sequence[str],
    before: Callable[[str], str],
    sources: Sources,
) -> list[str]:
    """The files with tests that name a changed function, where no test that ran leads to it."""
    if all(any(scope.runs_all_of(test) for scope in scopes) for test in related):
        return []
    files = related[:_MOST_FILES_READ]
    ran = [
        test
        for file in files
        if any(scope.runs_some_of(file) for scope in scopes)
        for test in tests_in(file, sources.text(file))
        if any(scope.runs(file, test.name) for scope in scopes)
    ]
    left_out: list[str] = []
    is_a_test = is_collected(path) and not path.endswith(".rs")
    for name in () if is_a_test else sorted(changed_names(path, before(path), sources.text(path))):
        naming = [
            file
            for file in files
            if name in sources.text(file)
            and any(name in test.words for test in tests_in(file, sources.text(file)))
        ]
        if naming and ran and not _leads_to(name, ran, sources):
            left_out += naming
    return list(dict.fromkeys(left_out))


def _leads_to(name: str, tests: Sequence[Definition], sources: Sources) -> bool:
    """By names alone, so that it errs towards yes."""
    used = {word for test in tests for word in (*test.words, *test.names[:-1])}
    seen, level = {name}, {name}
    for _ in range(_DEEPEST):
        if level & used:
            return True
        users = sources.holding(level)
        if len(users) > _MOST_FILES_READ:
            return True
        level = {
            caller
            for file in users
            for each in definitions(file, sources.text(file))
            if not each.is_test and level & each.words
            for caller in _callers_names(each)
        } - seen
        seen |= level
    return bool(level)


def _callers_names(definition: Definition) -> tuple[str, ...]:
    """A test class's `setUp` runs for every test in the class."""
    is_setup = definition.names[-1].lower().startswith("setup")
    return definition.names if is_setup else (definition.called_as,)
