"""Whether the tests that ran bear on the code that changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from seams_evidence._related.scope import Scope
from seams_evidence._related.search import related_among
from seams_evidence._related.sources import Sources, language_of
from seams_evidence._related.wanted import wanted_tests
from seams_gate.suite_paths import is_test_path


class Bearing(NamedTuple):
    """untested: each changed file with the test files that it still wants run.

    unreached: source that no test is known to reach, and that no suite or script has run.
    """

    untested: dict[str, list[str]]
    unreached: list[str]


def bearing_of(
    scopes: Sequence[Scope],
    changed: Sequence[str],
    before: Callable[[str], str],
    sources: Sources,
    most_files: int,
) -> Bearing:
    """most_files: how many test files can be run quickly. Of more, any one will do."""
    found = Bearing({}, [])
    pending = [p for p in changed if not any(_has_whole_suite(scope, p) for scope in scopes)]
    for path, tests in related_among(sources, pending).by_file.items() if pending else ():
        if not tests:
            is_run = any(path in scope.exercised or scope.runs_all_of(path) for scope in scopes)
            if language_of(path) and not is_run and not is_test_path(path):
                found.unreached.append(path)
        elif not all(any(scope.runs_all_of(test) for scope in scopes) for test in tests):
            wanted = wanted_tests(path, tests, before(path), sources)
            left = [each for each in wanted if not any(scope.runs(*each) for scope in scopes)]
            files = list(dict.fromkeys(file for file, _ in left))
            has_begun = any(scope.runs_some_of(test) for scope in scopes for test in tests)
            is_near = len(left) < len(wanted) or not all(name for _, name in wanted)
            if not has_begun or (left and not (len(files) > most_files and is_near)):
                found.untested[path] = (files or list(tests))[: max(most_files, 1)]
    return found


def _has_whole_suite(scope: Scope, path: str) -> bool:
    return (".", "") in scope.suites or (".", language_of(path)) in scope.suites
