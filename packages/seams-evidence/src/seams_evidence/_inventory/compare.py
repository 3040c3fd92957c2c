"""What became of a project's tests between two versions of its files."""

from __future__ import annotations

import fnmatch
import os
import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from seams_evidence._inventory.entry import DeclaredTest
from seams_evidence._inventory.python import python_tests
from seams_facts.contents import read_start
from seams_facts.git import run_git
from seams_gate.suite_paths import is_collected, may_hold_tests

Read = Callable[[str], "str | None"]

_LEAVES_TESTS_OUT = re.compile(
    r"conftest\.py|pyproject\.toml|setup\.cfg|(?:tox|pytest)\.ini|package\.json|jest\.config\.\w+"
)
_IGNORED_LISTS = r"(?m)^[^#\n]*(?:collect_ignore|testPathIgnorePatterns)[^\[(\n]*[\[(]([^\])]*)"
_IGNORED_BY_OPTION = r"""--(?:ignore|ignore-glob|deselect)(?:[= ]|["'],\s*["'])([^\s"',]+)"""


class Located(NamedTuple):
    file: str
    test: DeclaredTest

    def __str__(self) -> str:
        return f"{self.file} > {self.test.name}"


class SuiteChanges(NamedTuple):
    """`lost`, `skipped` and `edited` name each test as it was, and `added` as it is.

    moved: each test as it was and as it is, where its file or name changed.
    unreadable: files that do not parse, about whose tests nothing is said.
    files: every changed path.
    """

    lost: list[Located]
    skipped: list[Located]
    edited: list[Located]
    added: list[Located]
    moved: list[tuple[Located, Located]]
    unreadable: list[str]
    files: frozenset[str] = frozenset()


def declared_tests(path: str, text: str) -> list[DeclaredTest] | None:
    """The tests in a file's text, which is never run. None when it cannot be read."""
    ending, text = path.rpartition(".")[2], text.removeprefix("\ufeff").replace("\r\n", "\n")
    if "\n<<<<<<< " in f"\n{text}":
        return None  # a conflict holds both sides' tests
    if ending == "py":
        return python_tests(text)
    # Pygments takes long to load, and most turns change no such test.
    from seams_evidence._inventory.blocks import GRAMMARS, block_tests

    return block_tests(f"{text}\n", GRAMMARS[ending]) if ending in GRAMMARS else None


def compare_tests(
    changed: Iterable[str], before: Read, after: Read, every_path: Iterable[str] = ()
) -> SuiteChanges:
    """`before` and `after` give a path's text, or None where there is no such file.

    every_path: the project's files, among which a changed setting may leave tests out.
    """
    paths = set(changed)
    settings = [path for path in paths if _LEAVES_TESTS_OUT.fullmatch(posixpath.basename(path))]
    ignored = [
        {each for path in settings for each in _ignored_by(path, read)} for read in (before, after)
    ]
    if newly := ignored[1] - ignored[0]:
        files = {each.partition("::")[0] for each in newly}
        paths.update(path for path in every_path if _is_ignored(path, "", files))
    changes = SuiteChanges([], [], [], [], [], [], frozenset(paths))
    old: list[Located] = []
    new: list[Located] = []
    for path in sorted(filter(may_hold_tests, paths)):
        texts = [read(path) or "" for read in (before, after)]
        if path.endswith(".rs") and "test" not in "".join(texts):
            continue
        sides = [declared_tests(path, text) for text in texts]
        if None in sides:
            changes.unreadable.append(path)
            continue
        for found, tests, left_out in zip((old, new), sides, ignored):
            for test in tests or ():
                is_off = test.skipped or _is_ignored(path, test.name, left_out)
                found.append(Located(path, test._replace(skipped=is_off)))
    for was, now in _paired(old, new):
        is_hidden = is_collected(was.file) and not is_collected(now.file)
        if (now.test.skipped or is_hidden) and not was.test.skipped:
            changes.skipped.append(was)
        elif was.test.body != now.test.body and now.test.skipped == was.test.skipped:
            changes.edited.append(was)
        if (was.file, was.test.name) != (now.file, now.test.name):
            changes.moved.append((was, now))
    changes.lost.extend(old)
    changes.added.extend(new)
    return changes


def compare_commits(
    root: str | os.PathLike[str], start: str, end: str | None, changed: Iterable[str]
) -> SuiteChanges:
    """With no `end`, to the work tree."""

    def text_in(commit: str | None, path: str) -> str:
        if commit is None:
            return read_start(os.path.join(root, path)).decode(errors="replace")
        found = run_git(root, "cat-file", "blob", f"{commit}:{path}", accept=(0, 128))
        return found.stdout.decode(errors="replace")

    def every_path() -> Iterator[str]:
        yield from run_git(root, "ls-tree", "-rz", "--name-only", "--end-of-options", start).fields

    return compare_tests(changed, partial(text_in, start), partial(text_in, end), every_path())


def _paired(old: list[Located], new: list[Located]) -> list[tuple[Located, Located]]:
    """Takes the tests that are on both sides out of the lists, surest likeness first."""
    likenesses: tuple[Callable[[Located], Hashable], ...] = (
        lambda each: (each.file, each.test.name, each.test.body),
        lambda each: (each.file, each.test.name),
        lambda each: (each.test.title, each.test.body),
        lambda each: each.test.body,
        lambda each: each.test.name,
        lambda each: (each.file, each.test.title),
    )
    pairs = []
    for likeness in likenesses:
        waiting: dict[Hashable, list[Located]] = {}
        for each in new:
            waiting.setdefault(likeness(each), []).append(each)
        unpaired = []
        for each in old:
            if alike := waiting.get(likeness(each)):
                pairs.append((each, alike.pop(0)))
            else:
                unpaired.append(each)
        old[:], new[:] = unpaired, [each for rest in waiting.values() for each in rest]
    return pairs


def _ignored_by(path: str, read: Read) -> list[str]:
    text, folder = read(path) or "", posixpath.dirname(path)
    listed = [
        w
        for each in re.findall(_IGNORED_LISTS, text)
        for w in re.findall(r"""["']([^"']+)""", each)
    ]
    words = [*listed, *re.findall(_IGNORED_BY_OPTION, text)]
    if not path.endswith((".py", ".toml", ".cfg", ".ini")):  # jest matches any part of a path
        words = [
            "*" + re.sub(r"<rootDir>/?|[\\$^]", "", word).replace(".*", "*") + "*"
            for word in listed
        ]
    return [
        posixpath.normpath(posixpath.join(folder, word))
        for word in words
        if word.strip(", \n*") or word == "*"
    ]


def _is_ignored(path: str, name: str, patterns: set[str]) -> bool:
    test = f"{path}::{name.replace(' > ', '::')}::"
    return any(
        fnmatch.fnmatch(path, each) or test.startswith((f"{each}/", f"{each}::"))
        for each in patterns
    )
