"""A source file's functions, classes and tests, found by their heads and their indentation."""

from __future__ import annotations

import functools
import hashlib
import re
from typing import NamedTuple

from seams_evidence._related.sources import language_of

_TITLED = re.compile(
    r"(?:RSpec\.)?[xf]?(?:(?P<group>describe|suite|context)|it|test|specify)(?:\.\w+)*"
    r"(?:\(.*\))??[( ]\s*(?P<quote>['\"`])(?P<name>.*?)(?P=quote)"
)
_MODIFIERS = r"(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|protected|static|final) )*"
_NAMED = re.compile(
    rf"{_MODIFIERS}(?:(?P<group>class|module|mod|impl(?:<.*?>)?(?: \S+ for)?|RSpec\.describe)"
    r"|def|fn|fun|function\*?|func(?: \([^)]*\))?|struct|enum|type) +(?:self\.)?(?P<name>\w+)"
)
_METHOD = re.compile(
    r"(?!(?:if|for|while|switch|catch|return|else|before\w*|after\w*)\b)"
    r"(?:[\w<>\[\],*]+ +\*?)*(?P<name>\w+)\(.*\)[^;=]*\{"
)
_ASSIGNED = re.compile(
    r"(?:export )?(?:(?:const|let|var) |(?:module\.)?exports\.)?(?P<name>\w+) *(?::[^=]*)?=(?!=)"
)
_GOES_ON = re.compile(r"[)\]{}]|(?:end|rescue|ensure)\b")
_COMMENT = re.compile(r"#(?!\[)|//|/?\*")
_SKIP = re.compile(r"\.[sS]kip|\bxfail\b|\bskip[:(]|\.todo\b|^\s*x(?:it|test)\b|#\[ignore|@Disab")
_CONSTRUCTOR = re.compile(r"__\w+__|constructor|initialize")


class Definition(NamedTuple):
    """names: from the outermost class or suite down to itself. text: its own lines alone."""

    names: tuple[str, ...]
    text: str
    is_test: bool = False

    @property
    def name(self) -> str:
        return " > ".join(self.names)

    @property
    def called_as(self) -> str:
        is_implicit = self.names[1:] and _CONSTRUCTOR.fullmatch(self.names[-1])
        return self.names[-2 if is_implicit else -1]

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))

    @property
    def body(self) -> str:
        """A hash that a formatter does not change."""
        plain = re.sub(r"[\s;,()]+", "", self.text).replace("'", '"')
        return hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:10]

    @property
    def is_skipped(self) -> bool:
        return bool(_SKIP.search(self.text))


class _Open(NamedTuple):
    indent: int
    names: tuple[str, ...]
    is_group: bool
    is_test: bool
    lines: list[str]


def definitions(path: str, text: str) -> list[Definition]:
    """A function that is nested in another is part of it."""
    return _parts(path, text)[0]


def other_lines(path: str, text: str) -> list[str]:
    """What stands outside every definition, such as imports and exports."""
    return _parts(path, text)[1]


@functools.lru_cache(maxsize=256)
def _parts(path: str, text: str) -> tuple[list[Definition], list[str]]:
    others: list[str] = []
    found: list[_Open] = []
    around: list[_Open] = []
    marks: list[str] = []
    for whole in text.splitlines() if language_of(path) else ():
        line = whole.strip()[:400]
        if not line or _COMMENT.match(line):
            continue
        indent = len(whole) - len(whole.lstrip())
        while around and around[-1].indent >= indent + bool(_GOES_ON.match(line)):
            around.pop()
        if around and not around[-1].is_group:
            around[-1].lines.append(line)
        elif head := _head(line, indent, bool(marks), path):
            name, is_group, is_test = head
            is_test |= not is_group and bool(re.search(r"[@\[:](?:Test|Fact|test)", "".join(marks)))
            names = (*(around[-1].names if around else ()), name)
            around.append(_Open(indent, names, is_group, is_test, [*marks, line]))
            found.append(around[-1])
            marks = []
        elif marks or line.startswith(("@", "#[", "[")):
            marks.append(line)
        elif around:
            around[-1].lines.append(line)
        else:
            others.append(line)
    named = [Definition(each.names, "\n".join(each.lines), each.is_test) for each in found]
    return named, others + marks


def _head(line: str, indent: int, is_marked: bool, path: str) -> tuple[str, bool, bool] | None:
    """What a line begins: its name, whether it holds others, and whether it is a test."""
    if found := _TITLED.match(line):
        return found["name"], bool(found["group"]), not found["group"]
    if found := _NAMED.match(line):
        is_test = found["name"].startswith(("test", "Test", "Example", "Fuzz"))
        return found["name"], bool(found["group"]), is_test and not found["group"]
    if language_of(path) not in ("py", "rb") and (found := _METHOD.fullmatch(line)):
        return found["name"], False, found["name"].startswith("test")
    if not indent and not is_marked and (found := _ASSIGNED.match(line)):
        return found["name"], False, False
    return None


def tests_in(path: str, text: str) -> list[Definition]:
    return [each for each in definitions(path, text) if each.is_test]


def changed_names(path: str, before: str, after: str) -> set[str]:
    """What was edited or removed, by the names under which other code calls it."""
    now = {(each.names, each.body) for each in definitions(path, after)}
    old = (each for each in definitions(path, before) if not each.is_test)
    return {each.called_as for each in old if (each.names, each.body) not in now}
