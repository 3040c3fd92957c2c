"""Splits a script into the tokens of bashlex's grammar, and lifts out its here-documents.

bashlex's own tokenizer loses commands in substitutions and invents others inside quotes, so
only its grammar is used.
"""

from __future__ import annotations

from seams_gate._line.grammar import build_tree
from seams_gate._line.nodes import Parameter, Quoted, Word, syntax_error
from seams_gate._line.words import WordReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._line.grammar import Token
    from seams_gate._line.nodes import Budget, Node

# fmt: off
_OPERATORS = {
    "\n": "NEWLINE", ";": "SEMICOLON", "&": "AMPERSAND", "&&": "AND_AND", "||": "OR_OR",
    "|": "BAR", "|&": "BAR_AND", "(": "LEFT_PAREN", ")": "RIGHT_PAREN",
    ";;": "SEMI_SEMI", ";&": "SEMI_AND", ";;&": "SEMI_SEMI_AND",
    "<": "LESS", "<<": "LESS_LESS", "<<-": "LESS_LESS_MINUS", "<<<": "LESS_LESS_LESS",
    "<&": "LESS_AND", "<>": "LESS_GREATER", ">": "GREATER", ">>": "GREATER_GREATER",
    ">&": "GREATER_AND", ">|": "GREATER_BAR", "&>": "AND_GREATER", "&>>": "AND_GREATER_GREATER",
}
_RESERVED = {
    "if": "IF", "then": "THEN", "else": "ELSE", "elif": "ELIF", "fi": "FI", "case": "CASE",
    "esac": "ESAC", "for": "FOR", "select": "SELECT", "while": "WHILE", "until": "UNTIL",
    "do": "DO", "done": "DONE", "function": "FUNCTION", "coproc": "COPROC", "time": "TIME",
    "{": "LEFT_CURLY", "}": "RIGHT_CURLY", "!": "BANG", "[[": "COND_START",
}
_BEFORE_A_COMMAND = {
    "NEWLINE", "SEMICOLON", "AMPERSAND", "AND_AND", "OR_OR", "BAR", "BAR_AND", "LEFT_PAREN",
    "RIGHT_PAREN", "IF", "THEN", "ELSE", "ELIF", "FI", "ESAC", "WHILE", "UNTIL", "DO", "DONE",
    "COPROC", "TIME", "TIMEOPT", "LEFT_CURLY", "RIGHT_CURLY", "BANG", "COND_END", "ARITH_CMD",
    "ARITH_FOR_EXPRS",
}
# fmt: on
_PLAIN_ARGUMENTS = r"(?: [-+,./0-9:=A-Z_a-z]+(?![^ \n;&|])){1,500}"
_LONG_SCRIPT = 1000  # below this, compiling that pattern costs more than it saves


class _Tokens:
    """The tokens so far, and what they make of the next word."""

    __slots__ = ("awaits_in", "in_pattern", "items", "parentheses")

    def __init__(self) -> None:
        self.items: list[Token] = [("NEWLINE", "\n"), ("NEWLINE", "\n")]
        self.awaits_in = ""
        self.in_pattern = False
        self.parentheses = 0

    @property
    def last(self) -> str:
        return self.items[-1][0]

    def at_command(self) -> bool:
        is_named = self.last == "WORD" and self.items[-2][0] in ("FUNCTION", "COPROC")
        return not self.in_pattern and (self.last in _BEFORE_A_COMMAND or is_named)

    def takes_arguments(self) -> bool:
        return self.last == "WORD" and not (self.awaits_in or self.in_pattern or self.at_command())

    def add_operator(self, operator: str) -> None:
        if operator in (";;", ";&", ";;&"):
            self.in_pattern = True
        elif self.in_pattern:
            self.in_pattern = operator != ")"
        else:
            self.parentheses += (operator == "(") - (operator == ")")
        self.items.append((_OPERATORS[operator], operator))

    def add_word(self, word: Word) -> None:
        source, last = word.source, self.last
        opener, self.awaits_in = self.awaits_in, ""
        kind = "WORD"
        if last in ("FOR", "SELECT", "CASE"):
            self.awaits_in = last
        elif opener and source in ("in", "do"):
            kind = source.upper()
            self.in_pattern = opener == "CASE"
        elif self.in_pattern and source == "esac" and last not in ("BAR", "LEFT_PAREN"):
            kind = "ESAC"
            self.in_pattern = False
        elif last == "TIME" and source == "-p":
            kind = "TIMEOPT"
        elif source in _RESERVED and self.at_command():
            is_program = source == "time" and last in ("BAR", "BAR_AND")
            kind = "WORD" if is_program else _RESERVED[source]
        self.items.append((kind, word if kind == "WORD" else source))


class Lexer(WordReader):
    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(text, budget)
        self._awaiting_bodies: list[tuple[Word, bool]] = []

    def script(self, in_parentheses: bool = False) -> Node:
        """Parse to the end of the text, or past the parenthesis that closes a substitution."""
        self.budget.descend()
        self.budget.spend(10)
        outer, self._awaiting_bodies = self._awaiting_bodies, []
        tokens = _Tokens()
        while character := self._next_character():
            if (
                character == ")"
                and in_parentheses
                and not (tokens.parentheses or tokens.in_pattern)
            ):
                self.at += 1
                break
            if character == "#":
                self._skip_comment()
            elif character in "\n;&|()<>" and not self.text.startswith(("<(", ">("), self.at):
                self._operator(tokens, in_parentheses)
            else:
                self._word_token(tokens)
        else:
            if in_parentheses:
                raise syntax_error("( is not closed")
        self._awaiting_bodies = outer + self._awaiting_bodies
        self.budget.depth -= 1
        return build_tree([*tokens.items[2:], ("NEWLINE", "\n"), ("$end", "")])

    def _next_character(self) -> str:
        text = self.text
        while True:
            character = text[self.at : self.at + 1]
            if character in (" ", "\t"):
                self.at += 1
            elif character == "\\" and text.startswith("\n", self.at + 1):
                self.at += 2
            else:
                return character

    def _skip_comment(self) -> None:
        self.at = self._end_of_line(self.at)

    def _end_of_line(self, start: int) -> int:
        end = self.text.find("\n", start)
        return len(self.text) if end < 0 else end

    def _operator(self, tokens: _Tokens, in_parentheses: bool) -> None:
        self.budget.spend()
        operator = self.text[self.at : self.at + 3]
        if operator[:2] == "((" and (tokens.last == "FOR" or tokens.at_command()):
            start = self.at
            expression = self.arithmetic(start + 2)
            if expression is not None:
                kind = "ARITH_FOR_EXPRS" if tokens.last == "FOR" else "ARITH_CMD"
                tokens.items.append(
                    (kind, Word([Parameter("((", expression, True)], self.text[start : self.at]))
                )
                return
        while operator not in _OPERATORS:
            operator = operator[:-1]
        self.at += len(operator)
        tokens.add_operator(operator)
        if operator == "\n" and self._awaiting_bodies:
            for delimiter, strips_tabs in self._awaiting_bodies:
                self._read_body(delimiter, strips_tabs, in_parentheses)
            self._awaiting_bodies = []

    def _word_token(self, tokens: _Tokens) -> None:
        if self.text.startswith("!(", self.at) and tokens.at_command():
            self.at += 1
            tokens.items.append(("BANG", "!"))
            return
        word = self.word()
        source, following = word.source, self.text[self.at : self.at + 1]
        is_descriptor = source.isdigit() or (source[0] + source[-1] == "{}" and len(source) > 2)
        if following in ("<", ">") and is_descriptor and tokens.last[:4] not in ("LESS", "GREA"):
            tokens.items.append(("NUMBER", source))
            return
        if following == "(" and source.endswith("="):
            word.items = self._array_items()
        if tokens.last in ("LESS_LESS", "LESS_LESS_MINUS"):
            word.document = []
            self._awaiting_bodies.append((word, tokens.last == "LESS_LESS_MINUS"))
        tokens.add_word(word)
        if tokens.last == "COND_START":
            tokens.items += [("COND_CMD", self._condition()), ("COND_END", "]]")]
        elif len(self.text) > _LONG_SCRIPT and tokens.takes_arguments():
            self._plain_arguments(tokens)

    def _plain_arguments(self, tokens: _Tokens) -> None:
        """Take a run of arguments with nothing special in them as one token, which is faster."""
        if run := self._take(_PLAIN_ARGUMENTS):
            words = [Word([source], source) for source in run[1:].split(" ")]
            self.budget.spend(len(words))
            tokens.items.append(("WORD", words))

    def _array_items(self) -> list[Word]:
        self.at += 1
        items = []
        while (character := self._next_character()) != ")":
            self.budget.spend()
            if character == "\n":
                self.at += 1
            elif character == "#":
                self._skip_comment()
            elif (item := self.word()).source:
                items.append(item)
            else:
                raise syntax_error("an array is not closed")
        self.at += 1
        return items

    def _condition(self) -> list[Word]:
        """The words of `[[ ... ]]`, where `<`, `>` and `(` compare and group."""
        words: list[Word] = []
        while self._next_character():
            word = self.word()
            if word.source == "]]":
                return words
            if word.source:
                words.append(word)
            else:
                self.at += 1
        raise syntax_error("[[ is not closed")

    def _read_body(self, delimiter: Word, strips_tabs: bool, in_parentheses: bool) -> None:
        text, start = self.text, self.at
        is_plain = all(isinstance(part, str) for part in delimiter.parts)
        marker = "".join(map(str, delimiter.parts)) if is_plain else delimiter.source.strip('"')
        end = self.at = len(text)  # bash accepts a here-document that is never closed
        search_from = start
        while 0 <= (found := text.find(marker, search_from)) < len(text):
            line_start, line_end = text.rfind("\n", 0, found) + 1, self._end_of_line(found)
            indent, after = text[line_start:found], found + len(marker)
            closes_too = in_parentheses and text.startswith(")", after)
            is_first = not (indent.strip("\t") if strips_tabs else indent)
            if is_first and (after == line_end or closes_too):
                end, self.at = line_start, after if closes_too else min(after + 1, len(text))
                break
            search_from = line_end + 1
        body = text[start:end]
        if strips_tabs:
            body = "\n".join(line.lstrip("\t") for line in body.split("\n"))
        is_quoted = any(quote in delimiter.source for quote in "'\"\\")
        delimiter.document = [Quoted(body)] if is_quoted else self.inner_text(body)
