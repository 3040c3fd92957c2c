"""Breaks a line by putting the old code back, where the edit looks like a change of behaviour."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence

from seams_evidence._diffs import FileDiff
from seams_evidence._prove.breaks import Break, is_about_an_error, is_declaration
from seams_evidence._prove.source import Source

_MOST_LINES = 12
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|[\w$]+|[-+*/%=!<>&|^]+|[^\s,;()]""")
_VALUE_OR_OPERATOR = re.compile(r'".*|\d\w*|[Tt]rue|[Ff]alse|[-+*/%<>&|]+=?|[=!]=+|and|or')
# What an edit adds that only a compiler or a type checker sees.
_FOR_THE_COMPILER = re.compile(
    r":|(?:as|cast|satisfies|const|final|static|mut|pub|export|readonly|private|public)\b"
    r"|\w+ \. cast|\. (?:clone|into|to_owned|as_\w+)\b|[<&*]|!$"
)


def undone_line(source: Source, line: int, removed: Sequence[str]) -> Iterator[Break]:
    """For a line that gained a part, or in which only values and operators changed."""
    if is_declaration(source, line) or is_about_an_error(source, line):
        return
    start, end = source.span(line)
    now = _tokens(source.text[start : source.whole(line)[1]])
    olds = [old.strip() for old in removed[: _MOST_LINES * 4]]
    written = source.text[start : source.whole(line)[1]].strip()
    for old in difflib.get_close_matches(written, olds, 1, 0.5):
        then = _tokens(old)
        edits = [
            (then[a:b], now[c:d], c)
            for how, a, b, c, d in difflib.SequenceMatcher(None, then, now, False).get_opcodes()
            if how != "equal"
        ]
        in_code = len(_tokens(source.code[start:end]))
        edits = [(was, new, at) for was, new, at in edits if at < in_code]
        is_telling = all(_changes_behaviour(was, new) for was, new, _ in edits)
        if edits and is_telling and _balance(old) == _balance(written):
            yield Break("undone", start, source.whole(line)[1], old)


def undone_hunk(source: Source, lines: Sequence[int], removed: Sequence[str]) -> Iterator[Break]:
    """For a small edit of which no line can be broken in any other way."""
    if not removed or max(len(lines), len(removed)) > _MOST_LINES:
        return
    if any(line in source.left_out or is_declaration(source, line) for line in lines):
        return
    start, end = source.whole(lines[0])[0], source.whole(lines[-1])[1]
    old = "\n".join(removed)
    edited = Source(source.path, source.with_edit(start, end, old), source.language)
    then, now = _tokens(edited.code[start : start + len(old)]), _tokens(source.code[start:end])
    # A name that is gone was renamed, and its return would only make the code crash.
    is_renamed = any(word.isidentifier() and word not in source.code for word in then)
    added = " ".join(word for word in now if word not in then)
    if then and now and then != now and not is_renamed and not _FOR_THE_COMPILER.match(added):
        yield Break("undone", start, end, old)


def undone_file(source: Source, diff: FileDiff) -> bytes:
    lines = source.text.split("\n")
    for hunk in reversed(diff.hunks):
        now = [line.number for line in hunk if line.sign != "-"] or [1]
        lines[now[0] - 1 : now[-1]] = [line.text for line in hunk if line.sign != "+"]
    return source.with_edit(0, len(source.text), "\n".join(lines))


def _changes_behaviour(was: list[str], new: list[str]) -> bool:
    if not was:
        return not _FOR_THE_COMPILER.match(" ".join(new).replace("&&", "and"))
    is_stricter = was == [word[:-1] for word in new if word in ("===", "!==")]
    is_alike = len(was) == len(new) and all(map(_VALUE_OR_OPERATOR.fullmatch, was + new))
    return is_alike and not is_stricter


def _tokens(text: str) -> list[str]:
    """Without what a formatter changes."""
    return _TOKEN.findall(text.replace("'", '"'))


def _balance(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
