"""Finds the tests that reach a changed file, by following imports and names backwards."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from seams_evidence._related.links import known_as, loosely_known_as, mentions
from seams_evidence._related.sources import Sources, is_under, language_of, stem_of
from seams_gate.suite_paths import is_collected, may_hold_tests

_DEEPEST = 10
_MOST_FILES_READ = 3000
_SETS_UP_TESTS = re.compile(
    r"conftest\.py|pyproject\.toml|setup\.(?:cfg|py)|(?:tox|pytest)\.ini|requirements.*\.txt"
    r"|package(?:-lock)?\.json|pnpm-lock\.yaml|.*\.lock|tsconfig.*\.json|\.(?:babelrc|mocharc).*"
    r"|(?:jest|vitest|vite|babel)\.(?:config|setup)\..*|setupTests\..*|go\.(?:mod|sum)|Cargo\.toml"
    r"|build\.rs|Gemfile|Rakefile|.*\.gemspec|\.rspec|(?:spec|rails|test)_helper\.rb|pom\.xml"
    r"|.*\.gradle(?:\.kts)?|.*\.csproj|CMakeLists\.txt|Makefile"
)
_A_TEST = re.compile(
    r"\bdef test|^class \w+\(.*Test|\bfunc (?:Test|Example|Fuzz)|#\[(?:\w+::)?(?:rs)?test\b"
    r"|@\w*Test\b|\b(?:it|test|describe|specify)\b[.( ]"
    r"|\[(?:Fact|Theory|Test)|\bmain *\(|\bTEST\w*\(|assert",
    re.MULTILINE,
)
_TEST_AFFIX = re.compile(r"^tests?[_-]|[._-](?:tests?|spec|cy)$|(?:Tests?|Spec)$|^Test(?=[A-Z])")


class Related(NamedTuple):
    """The tests that bear on some changed files.

    by_file: each changed file's test files, nearest first. Empty where none reaches it.
    setup: the changed files that set tests up, which relate to every test in their folder.
    is_partial: the search met its limit, so more tests may be related.
    """

    by_file: Mapping[str, tuple[str, ...]]
    setup: tuple[str, ...] = ()
    is_partial: bool = False

    @property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(test for tests in self.by_file.values() for test in tests))

    @property
    def untested(self) -> list[str]:
        return [path for path, tests in self.by_file.items() if not tests]


def related_tests(root: str | os.PathLike[str], changed: Iterable[str]) -> Related:
    """Paths are relative to the root of a git work tree. A changed file may be a deleted one."""
    return related_among(Sources(os.fspath(root)), changed)


def related_among(sources: Sources, changed: Iterable[str]) -> Related:
    changed = list(dict.fromkeys(changed))
    setup = tuple(filter(_sets_up_tests, changed))
    search = _Search(sources)
    search.follow([path for path in changed if path not in setup])
    return Related({path: search.tests_of(path) for path in changed}, setup, search.is_partial)


def _sets_up_tests(path: str) -> bool:
    return bool(_SETS_UP_TESTS.fullmatch(posixpath.basename(path)))


def _subject(path: str) -> str:
    """What a test is named after: `cart` for `test_cart.py` and for `CartTest.java`."""
    return re.sub(r"[_-]", "", _TEST_AFFIX.sub("", stem_of(path))).lower()


class _Search:
    def __init__(self, sources: Sources) -> None:
        self.is_partial = False
        self._sources = sources
        self._users: dict[str, set[str]] = defaultdict(set)
        self._mentioned_in: dict[str, set[str]] = defaultdict(set)
        self._read: set[str] = set()
        self._is_test: dict[str, bool] = {}
        self._suite = sorted(filter(may_hold_tests, sources.paths))
        self._named_after: dict[str, list[str]] = defaultdict(list)
        for path in self._suite:
            self._named_after[_subject(path)].append(path)

    def follow(self, changed: list[str]) -> None:
        self._link({path: known_as(path, self._sources, is_changed=True) for path in changed})
        unnamed = [path for path in changed if not language_of(path) and not self._users[path]]
        self._link({path: loosely_known_as(path) for path in unnamed})
        seen, level = set(changed), set(changed)
        for _ in range(_DEEPEST):
            level = {user for path in level for user in self._users[path]} - seen
            seen |= level
            if not level or self.is_partial:
                return
            self._link({path: known_as(path, self._sources, is_changed=False) for path in level})
        self.is_partial = True

    def _link(self, keys_of: dict[str, dict[str, str]]) -> None:
        words = {word for keys in keys_of.values() for word in keys.values()}
        # A neighbour need not name a file: Go's packages, and `from . import x`.
        folders = {posixpath.dirname(path) for path in keys_of}
        near = (
            p for p in self._sources.paths if p.rpartition("/")[0] in folders and language_of(p)
        )
        unread = {*self._sources.holding(words), *near} - self._read
        room = max(_MOST_FILES_READ - len(self._read), 0)
        self.is_partial |= len(unread) > room
        for path in sorted(unread, key=lambda each: (not may_hold_tests(each), each))[:room]:
            self._read.add(path)
            for key in mentions(path, self._sources):
                self._mentioned_in[key].add(path)
        for path, keys in keys_of.items():
            self._users[path].update(*(self._mentioned_in.get(key, ()) for key in keys))
            self._users[path].discard(path)

    def tests_of(self, changed: str) -> tuple[str, ...]:
        namesakes = self._named_after.get(_subject(changed), [])
        kind = language_of(changed)
        # Every crate has a lib.rs, so in Rust a name alone says nothing.
        alike = [
            p for p in namesakes if kind in ("", language_of(p)) and _TEST_AFFIX.search(stem_of(p))
        ]
        reached, level = dict.fromkeys([changed, *alike]), [changed]
        while level:
            users = {user for path in level for user in self._users.get(path, ())}
            for path in filter(_sets_up_tests, level):
                users.update(t for t in self._suite if is_under(t, posixpath.dirname(path)))
            level = sorted(users.difference(reached))
            reached |= dict.fromkeys(level)
        return tuple(filter(self._holds_tests, reached))

    def _holds_tests(self, path: str) -> bool:
        if path not in self._is_test:
            text = self._sources.text(path) if may_hold_tests(path) else ""
            if path.endswith(".rs"):
                self._is_test[path] = bool(re.search(r"#\[(?:\w+::)?(?:rs)?test\b|/// ```", text))
            else:
                is_named = is_collected(path) and not _sets_up_tests(path)
                self._is_test[path] = is_named and bool(_A_TEST.search(text))
        return self._is_test[path]
