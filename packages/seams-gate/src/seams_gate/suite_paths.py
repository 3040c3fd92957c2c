"""Which paths belong to a project's tests."""

from __future__ import annotations

import re

__all__ = ["is_collected", "is_test_path", "may_hold_tests"]

_SOURCE_ENDINGS = frozenset(
    "py js jsx mjs cjs ts tsx mts cts go rs rb php java kt scala cs c cc cpp swift ex exs dart "
    "bats".split()
)
_TEST_PATH = (
    r"(?:^|/)(?:[Tt]ests?|specs?|e2e|testdata|testing|__(?:tests|snapshots|mocks|fixtures)__)/"
    r"|(?:^|[/._-])(?:[Tt]ests?|spec|conftest|cy)[._-][^/]*$|[a-zA-Z](?:Tests?|Spec)\.\w+$"
    r"|\.Tests?/|(?:^|/)Test[A-Z]\w*\.\w+$"
)
# What each language's runners look for unless they are told otherwise.
_COLLECTED = {
    "py": r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$",
    "js": r"(?:^|[/._-])(?:test|spec|cy)\.\w+$|(?:^|/)(?:test/|__tests__/|test-[^/]*$)",
    "go": r"(?:^|/)[^_./][^/]*_test\.go$",
    "rb": r"_(?:test|spec)\.rb$|(?:^|/)test_[^/]*$",
    "java": r"(?:Tests?|TestCase|IT)\.java$|(?:^|/)Test[^/]*$",
}


def is_test_path(relative: str) -> bool:
    """Whether a file is a test, or a fixture, helper or snapshot that tests need."""
    return bool(re.search(_TEST_PATH, relative))


def may_hold_tests(relative: str) -> bool:
    """Whether a file is source code among the tests. Rust keeps its tests beside the code."""
    ending = relative.rpartition(".")[2]
    return ending == "rs" or (ending in _SOURCE_ENDINGS and is_test_path(relative))


def is_collected(relative: str) -> bool:
    """Whether a runner finds the tests in a file of this name by default."""
    language = re.sub(r"^[cm]?[jt]sx?$", "js", relative.rpartition(".")[2])
    return may_hold_tests(relative) and bool(re.search(_COLLECTED.get(language, ""), relative))
