"""Which of a changed file's related tests the change could break."""

from __future__ import annotations

import re
from collections.abc import Sequence

from seams_evidence._related.definitions import (
    Definition,
    changed_names,
    definitions,
    other_lines,
    tests_in,
)
from seams_evidence._related.sources import Sources, language_of

_MOST_FILES_READ = 300
_DEEPEST = 8
_ONLY_NAMES = re.compile(
    r"(?:import|from|export|package|use|require\w*|module\.exports)\b(?!.*(?:\*|=>|\bfunction\b))"
    r"|(?:const|let|var) \{|[\w\s,;\"'./@(){}-]*from ['\"]|[\w\"'./@-]*[,;]?$|[)}\];]+$"
)
_KEYWORDS = {"import", "from", "export", "module", "exports", "const", "require", "as"}

Wanted = list[tuple[str, str]]


def wanted_tests(path: str, related: Sequence[str], before: str, sources: Sources) -> Wanted:
    """Each a file and a test's name, nearest first. An empty name stands for the whole file.

    They are the new and edited tests, and those that lead to a name which changed. Where names
    cannot tell, as for data or a statement at the top level, they are all of them.
    """
    after, everything = sources.text(path), [(file, "") for file in related]
    old = {(each.names, each.body) for each in definitions(path, before)}
    fresh = [each for each in definitions(path, after) if (each.names, each.body) not in old]
    around = _changed_around(path, before, after) if before and after else set()
    if around is None or not language_of(path):
        return everything
    wanted = [(path, each.name) for each in fresh if each.is_test and path in related]
    edited = changed_names(path, before, after)
    added = {each.called_as for each in fresh if not each.is_test} - edited
    # Code that was there before may be called in ways that no name shows, unless it is unused.
    needed = {name for name in edited if re.search(rf"\b{re.escape(name)}\b", after)}
    for names in (*({name} for name in sorted(needed)), (edited - needed) | added | around):
        callers = _callers(names, sources)
        if callers is None:
            return everything
        leading = [each for file in related for each in _leading_to(callers, file, sources)]
        if not leading and names & needed:
            return everything
        wanted += leading
    return sorted(set(wanted), key=lambda each: (related.index(each[0]), each[1]))


def _changed_around(path: str, before: str, after: str) -> set[str] | None:
    """The names that imports and exports lost or rebound. None if another statement changed."""
    old, new = other_lines(path, before), other_lines(path, after)
    gone, come = [each for each in old if each not in new], [e for e in new if e not in old]
    if not all(map(_ONLY_NAMES.match, gone + come)):
        return None
    kept = [_words(line) for line in come]
    lost = [_words(line) for line in gone if not any(_words(line) <= each for each in kept)]
    known = {word for line in old for word in _words(line)}
    shadowed = {each.called_as for each in definitions(path, before)} - known
    return set().union(*lost, *(each & shadowed for each in kept))


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line)) - _KEYWORDS


def _callers(names: set[str], sources: Sources) -> set[str] | None:
    """These names and all that use them, in turn. None when they cannot be followed."""
    seen, level = set(names), names
    for _ in range(_DEEPEST):
        users, found = sources.holding(level), set[str]()
        if len(users) > _MOST_FILES_READ:
            return None
        for file in users:
            for each in definitions(file, sources.text(file)):
                if not each.is_test and level & each.words:
                    found.update(_names_of(each))
            lines = other_lines(file, sources.text(file))
            for line in (line for line in lines if level & _words(line)):
                if not _ONLY_NAMES.match(line):
                    found.update(*map(_words, lines))  # code with no name of its own
                elif re.search(r"\bas\b|\w: *\w", line):
                    found.update(_words(line))  # under another name
        if not (level := found - seen):
            return seen
        seen |= level
    return None


def _names_of(definition: Definition) -> tuple[str, ...]:
    """A test class's `setUp` runs for every test in the class."""
    is_setup = definition.names[-1].lower().startswith("setup")
    return definition.names if is_setup else (definition.called_as,)


def _leading_to(names: set[str], file: str, sources: Sources) -> Wanted:
    text = sources.text(file)
    tests = tests_in(file, text)
    if not tests:
        return [(file, "")] if names & _words(text) else []
    return [(file, test.name) for test in tests if names & {*test.words, *test.names[:-1]}]
