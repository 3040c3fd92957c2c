"""Reads one shell word: its quoting, its variables and its substitutions."""

from __future__ import annotations

import re

from seams_gate._line.nodes import Parameter, Quoted, Substitution, Word, syntax_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._line.nodes import Budget, Node, Part

_BARE = re.compile(r"""[^ \t\n|&;()<>'"\\$`]+""").match
# Most commands need none of these, so `re` compiles them on first use.
_IN_QUOTES = r'[^"\\$`]+'
_IN_DOCUMENT = r"[^\\$`]+"
_IN_BRACES = r"""[^}'"\\$`]+"""
_NAME = r"[A-Za-z_][A-Za-z0-9_]*|[-0-9@*#?$!]"
_BRACED_NAME = r"[#!]?(?:[A-Za-z0-9_]+|[-@*#?$!])|"


class WordReader:
    """A position in a script. The lexer extends it with the commands between the words."""

    def __init__(self, text: str, budget: Budget) -> None:
        self.text = text
        self.at = 0
        self.budget = budget

    def script(self, in_parentheses: bool = False) -> Node:
        raise NotImplementedError

    def word(self) -> Word:
        """The word that starts here. It has no parts if an operator does."""
        text, start = self.text, self.at
        parts: list[Part] = []
        while True:
            self.budget.spend()
            if bare := _BARE(text, self.at):
                parts.append(bare[0])
                self.at = bare.end()
            character = text[self.at : self.at + 1]
            if character == "(" and bare and bare[0][-1] in "?*+@!":
                parts += self._extended_glob()
            elif character in ("<", ">") and text.startswith("(", self.at + 1):
                self.at += 2
                parts.append(Substitution(self.script(in_parentheses=True), True, is_file=True))
            elif character and character in "'\"\\$`":
                self._special(character, parts, quoted=False)
            else:
                return Word(parts, text[start : self.at])

    def inner_text(self, text: str) -> list[Part]:
        """The parts of text in which only `$`, backticks and backslashes are special."""
        return type(self)(text, self.budget)._until("", _IN_DOCUMENT, quoted=True)

    def arithmetic(self, start: int) -> list[Part] | None:
        """The expression of a `((` that ends before `start`, or None if it opens two subshells."""
        end = self._closing(start)
        if not self.text.startswith("))", end):
            return None
        self.at = end + 2
        return self.inner_text(self.text[start:end])

    def _closing(self, start: int, pair: str = "()") -> int:
        depth = 1
        for bracket in re.compile(rf"\\.|[\{pair[0]}\{pair[1]}]").finditer(self.text, start):
            self.budget.spend()
            depth += (bracket[0] == pair[0]) - (bracket[0] == pair[1])
            if depth == 0:
                return bracket.start()
        raise syntax_error(f"{pair[0]} is not closed")

    def _extended_glob(self) -> list[Part]:
        start, self.at = self.at, self._closing(self.at + 1) + 1
        return self.inner_text(self.text[start : self.at])

    def _special(self, character: str, parts: list[Part], quoted: bool) -> None:
        self.at += 1
        if character == "$":
            self._dollar(parts, quoted)
        elif character == "`":
            parts.append(self._backticks(quoted))
        elif character == '"':
            parts += self._until('"', _IN_QUOTES, quoted=True) or [Quoted()]
        elif character == "\\":
            escaped = self.text[self.at : self.at + 1]
            self.at += len(escaped)
            if escaped != "\n":
                keeps_backslash = not escaped or (quoted and escaped not in '$`"\\')
                parts.append(Quoted("\\" + escaped if keeps_backslash else escaped))
        elif quoted:
            parts.append(Quoted("'"))
        else:
            end = self.text.find("'", self.at)
            if end < 0:
                raise syntax_error("' is not closed")
            parts.append(Quoted(self.text[self.at : end]))
            self.at = end + 1

    def _until(self, closer: str, ordinary: str, quoted: bool) -> list[Part]:
        nests = closer != '"'  # quotes nest only through a substitution, which is counted
        if nests:
            self.budget.descend()
        parts: list[Part] = []
        match = re.compile(ordinary).match
        while True:
            self.budget.spend()
            if run := match(self.text, self.at):
                parts.append(Quoted(run[0]) if quoted else run[0])
                self.at = run.end()
            character = self.text[self.at : self.at + 1]
            if character == closer:
                self.at += 1
                self.budget.depth -= nests
                return parts
            if not character:
                raise syntax_error(f"a closing {closer} is missing")
            if not closer and self.text.startswith('\\"', self.at):
                parts.append(Quoted("\\"))  # a here-document keeps this backslash
                self.at += 1
            else:
                self._special(character, parts, quoted)

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        text = self.text
        character = text[self.at : self.at + 1]
        if character == "(":
            expression = self.arithmetic(self.at + 2) if text.startswith("((", self.at) else None
            if expression is None:
                self.at += 1
                parts.append(Substitution(self.script(in_parentheses=True), quoted))
            else:
                parts.append(Parameter("((", expression, quoted))
        elif character == "[":
            start, self.at = self.at + 1, self._closing(self.at + 1, "[]") + 1
            parts.append(Parameter("((", self.inner_text(text[start : self.at - 1]), quoted))
        elif character == "{":
            self.at += 1
            name = self._take(_BRACED_NAME)
            parts.append(Parameter(name, self._until("}", _IN_BRACES, quoted), quoted))
        elif character == "'" and not quoted:
            parts.append(Quoted(unescape(self._enclosed("'", self.at + 1))))
        elif name := self._take(_NAME):
            parts.append(Parameter(name, [], quoted))
        elif quoted or character != '"':
            parts.append(Quoted("$"))

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _enclosed(self, closer: str, start: int) -> str:
        """The text up to the first `closer` that no backslash escapes."""
        for found in re.compile(rf"(?s)\\.|{closer}").finditer(self.text, start):
            self.budget.spend()
            if found[0] == closer:
                self.at = found.end()
                return self.text[start : found.start()]
        raise syntax_error(f"{closer} is not closed")

    def _backticks(self, quoted: bool) -> Substitution:
        escaped = r'\\([$`\\"])' if quoted else r"\\([$`\\])"
        body = re.sub(escaped, r"\1", self._enclosed("`", self.at))
        return Substitution(type(self)(body, self.budget).script(), quoted)


def unescape(text: str) -> str:
    """Text with the backslash escapes of `$'...'`, `printf` and `echo -e` replaced."""

    def replace(escape: re.Match[str]) -> str:
        code = escape[1]
        if code[0] in "01234567" or (code[0] in "xu" and code[1:]):
            number = int(code, 8) if code[0].isdigit() else int(code[1:], 16)
            # The lowest characters mark text that is not shown. NUL separates, as a line does.
            return chr(number) if 3 < number < 0xD800 else "\n" if number == 0 else "\ufffd"
        known = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
        return known.get(code, escape[0])

    if "\\" not in text:
        return text
    return re.sub(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|[0-7]{1,3}|.)", replace, text)
