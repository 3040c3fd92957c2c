"""A source file read as tokens: where its code, brackets and statements are."""

from __future__ import annotations

import ast
import bisect
import codecs
import re
import warnings
from collections.abc import Iterator
from functools import cached_property

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, Punctuation, String

from seams_evidence._prove.languages import Language

_C_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
_JSX_TEXT = re.compile(r"(?<=>)[^<>{}]*(?=</|<[A-Za-z]|\{)|[^<>{}]*(?=</)")
_STOPS = r"[(\[{)\]};\n]"


class Source:
    """`text` has plain newlines and no BOM. `code` and `shape` are as long as it is.

    code: the text with its comments blank. shape: that, with each string as `"___"`.
    Lines count from 1, and every other number is an offset.
    """

    def __init__(self, path: str, content: bytes, language: Language) -> None:
        self.path, self.content, self.language = path, content, language
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._newline = "\r\n" if b"\r\n" in content else "\n"
        text = content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
        self.text = text if text.endswith("\n") else text + "\n"
        self.code, self.shape = _masked(self.text, language)
        self._starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        self.partner: dict[int, int] = {}
        self._open_at: list[tuple[int, ...]] = []
        self._pair_brackets()
        self._goes_on = re.compile(language.goes_on)
        self._is_joined = re.compile(rf"\s*(?:{language.is_joined_by})")

    def with_edit(self, start: int, end: int, replacement: str) -> bytes:
        text = (self.text[:start] + replacement + self.text[end:]).replace("\n", self._newline)
        return self._mark + text.encode(errors="surrogateescape")

    def is_known_not_to_parse(self, edited: bytes) -> bool:
        """Only Python can be told without a run, and only if this Python reads the file itself."""
        return self._is_python_we_read and not _parses(edited)

    @property
    def line_count(self) -> int:
        return len(self._starts) - 1

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def whole(self, line: int) -> tuple[int, int]:
        return self._starts[line - 1], self._starts[line] - 1

    def span(self, line: int) -> tuple[int, int]:
        """A line's code, without its indent and its comment."""
        start, end = self.whole(line)
        shape = self.shape[start:end]
        start += len(shape) - len(shape.lstrip())
        return start, start + len(shape.strip())

    def shape_of(self, line: int) -> str:
        return self.shape[slice(*self.span(line))]

    def indent(self, line: int) -> int:
        return self.span(line)[0] - self._starts[line - 1]

    def open_brackets(self, line: int) -> tuple[int, ...]:
        """Those that are open where a line starts, innermost first."""
        return self._open_at[line - 1][::-1]

    def code_lines(self, line: int, step: int) -> Iterator[int]:
        """The lines with code after this one, or with a step of -1 before it."""
        lines = range(line + step, self.line_count + 1 if step > 0 else 0, step)
        return (each for each in lines if self.shape_of(each))

    def begins_statement(self, line: int) -> bool:
        inner = self.open_brackets(line)[:1]
        if inner and (self.language.is_indented or self.shape[inner[0]] != "{"):
            return False
        before = next(self.code_lines(line, -1), None)
        if before is None:
            return True
        end = self.span(before)[1]
        return self.shape[self.whole(before)[1]] == "\n" and not self._continues(end)

    def end_of(self, start: int, also: str = "") -> int:
        """Where the statement that holds an offset ends, before any `;`. Or where `also` is."""
        stops, at = re.compile(f"(?P<also>{also})|{_STOPS}" if also else _STOPS), start
        while found := stops.search(self.shape, at):
            at = found.start()
            if not found.lastgroup and found[0] in "([{":
                at = self.partner.get(at, at) + 1
            elif found[0] == "\n" and self._continues(at):
                at += 1
            else:
                break
        return start + len(self.shape[start:at].rstrip())

    def block_of(self, line: int) -> list[int]:
        """The lines with code that are indented under this one."""
        block = []
        for each in self.code_lines(line, 1):
            if self.indent(each) <= self.indent(line) and not self._is_inside(each, line):
                break
            block.append(each)
        return block

    def parent_of(self, line: int) -> int | None:
        above = self.code_lines(line, -1)
        return next((each for each in above if self.indent(each) < self.indent(line)), None)

    @cached_property
    def left_out(self) -> frozenset[int]:
        """The lines that nobody should test: imports, types, logging, and tests beside the code."""
        lines: set[int] = set()
        pattern = re.compile(self.language.left_out, re.MULTILINE)
        for line in self.code_lines(0, 1):
            start = self.span(line)[0]
            is_inner = self.language.is_indented and not self.begins_statement(line)
            if line not in lines and not is_inner and (found := pattern.match(self.shape, start)):
                # A match that runs past its line is a mark on the statement that follows.
                start = found.end() if found[0].rstrip(" \t").endswith("\n") else start
                last = self.line_at(self.end_of(start))
                is_block = self.language.is_indented and self.shape_of(last).endswith(":")
                lines.update(range(line, last + 1))
                lines.update(self.block_of(self.line_at(start)) if is_block else ())
        return frozenset(lines)

    def _is_inside(self, line: int, head: int) -> bool:
        """Whether a line only goes on with a bracket or a string that began after a head did."""
        in_string = self.shape[self._starts[line - 1] - 1] != "\n"
        in_bracket = len(self._open_at[line - 1]) > len(self._open_at[head - 1])
        return in_string or (in_bracket and self.language.is_indented)

    def _continues(self, end: int) -> bool:
        before = self.shape[max(end - 200, 0) : end].rstrip()
        if before.endswith((";", "{")):
            return False
        return bool(self._goes_on.search(before[-6:]) or self._is_joined.match(self.shape, end))

    def _pair_brackets(self) -> None:
        opened: list[int] = []
        for line in range(1, self.line_count + 1):
            self._open_at.append(tuple(opened))
            start, end = self.whole(line)
            for found in re.finditer(r"[(\[{)\]}]", self.shape[start:end]):
                if found[0] in "([{":
                    opened.append(start + found.start())
                elif opened:
                    self.partner[opened.pop()] = start + found.start()

    @cached_property
    def _is_python_we_read(self) -> bool:
        return self.language.name == "python" and _parses(self.content)


def _parses(content: bytes) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(content)
        except (SyntaxError, ValueError, RecursionError):
            return False
    return True


def _masked(text: str, language: Language) -> tuple[str, str]:
    readings = []
    for name in language.lexers:
        tokens = list(get_lexer_by_name(name).get_tokens_unprocessed(text))
        readings.append((sum(kind is Error for _, kind, _ in tokens), name, tokens))
        if not readings[-1][0]:
            break
    _, name, tokens = min(readings, key=lambda reading: reading[0])
    # What no token covers is taken for a string, so that it is never touched.
    code, kinds = list(text), ["s"] * len(text)
    depth = 0  # of the expressions inside strings
    for at, kind, token in _in_order(text, tokens):
        if kind in String.Interpol:
            depth = max(depth + token.count("{") - token.count("}"), 0)
        if kind in Comment and kind not in Comment.Preproc and not depth:
            code[at : at + len(token)] = re.sub(r"[^\n]", " ", token)
        if not (depth or kind in String or kind is Error) or kind in String.Symbol:
            kinds[at : at + len(token)] = "c" * len(token)
    for at, kind, token in _in_order(text, tokens):
        if kind in Comment.Preproc:
            for found in _C_STRING.finditer(token):
                kinds[at + found.start() : at + found.end()] = "s" * len(found[0])
        elif name in ("jsx", "tsx") and kind in Punctuation and token.endswith((">", "}")):
            prose = _JSX_TEXT.match(text, at + len(token))
            is_operator = token == "=>" or re.fullmatch(r"\S >", text[at - 2 : at + 1])
            if prose and not is_operator and not re.search(r"[;=()]", prose[0]):
                end = prose.start() + len(prose[0].rstrip())
                kinds[prose.start() : end] = "s" * (end - prose.start())
    shape = code.copy()
    for string in re.finditer("s+", "".join(kinds)):
        start = string.start()
        end = start + len(text[start : string.end()].rstrip("\n"))
        shape[start:end] = f'"{"_" * (end - start - 2)}"'[: end - start]
    return "".join(code), "".join(shape)


def _in_order(
    text: str, tokens: list[tuple[int, tuple[str, ...], str]]
) -> Iterator[tuple[int, tuple[str, ...], str]]:
    """A lexer inside another gives offsets of its own, so each token is found in the text."""
    at = 0
    for _, kind, token in tokens:
        if (found := text.find(token, at)) >= 0:
            yield found, kind, token
            at = found + len(token)
