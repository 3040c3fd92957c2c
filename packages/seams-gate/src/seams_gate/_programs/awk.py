"""awk: its in-place extension, and a program's redirects, pipes and `system` calls."""

from __future__ import annotations

import re

from seams_gate._line.state import NAME, UNSHOWN
from seams_gate._line.words import unescape
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Opaque, Prints, Script, Writes, WritesInline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_KNOWN = valued("-F -v -f -e -i -l -E --field-separator --assign --file --source --include --load")
_TOKEN = r'"(?:[^"\\\n]|\\.)*"?|#.*|\\\n|[\w$.]+|\|\||>>|>=|\|&|[^ \t]'
_PATTERN = r"(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,80}\]|\[)*/?"
_ENDS = (";", "}", "\n", "")


def _awk(call: Call) -> Effects:
    """writes with `-i inplace` and `print >`; runs the commands of `system` and of pipes"""
    options = Options(call.args, _KNOWN + " -o? -p? -d?", in_order=True)
    programs, operands = options.values("-e --source"), options.operands
    for path in options.values("-f -E --file"):
        programs.append(call._text_of(path) or UNSHOWN)
    if not programs:
        programs, operands = operands[:1], operands[1:]
    libraries = options.values("-i -l --include --load")
    if any(library.startswith("inplace") for library in libraries):
        yield Writes(*(operand for operand in operands if "=" not in operand), verb="edits")
    program = "\n".join(programs)
    if libraries or options.has("-o -p -d") or UNSHOWN in program:
        yield Opaque("runs a program that the command does not fully show")
    may_print_command = '"' in program and "print" in program
    if may_print_command or any(sign in program for sign in (">", "|", "system", "@")):
        variables = dict(value.partition("=")[::2] for value in options.values("-v --assign"))
        yield from _program_effects(_tokens(call._program(program)), variables)


def _tokens(program: str) -> list[str]:
    tokens: list[str] = [";"]
    token, pattern = re.compile(_TOKEN), re.compile(_PATTERN)
    at = 0
    while found := token.search(program, at):
        text, at = found[0], found.end()
        last = tokens[-1]
        after_value = (last[-1].isalnum() and last != "print") or last[-1] in ')]"_/'
        if text == "/" and not after_value and (rest := pattern.match(program, at)):
            text, at = "/pattern/", rest.end()
        continues = text == "\n" and last in (",", "&", "||")
        if not text.startswith(("#", "\\\n")) and not continues:
            tokens.append(text)
    return [*tokens, ""]


def _program_effects(tokens: list[str], variables: dict[str, str]) -> Effects:
    in_print, depth, start = False, 0, 0
    printed = []
    for at, token in enumerate(tokens):
        if token in ("print", "printf"):
            in_print, depth = True, 0
            printed.append(_text(tokens[at + 1 : at + 30], variables))
        elif token in _ENDS or token == "{":
            in_print, start = False, at + 1
        elif token in ("(", ")", "[", "]"):
            depth += 1 if token in "([" else -1
        elif token == "=" and tokens[at - 1].isidentifier() and "=" not in tokens[at + 1]:
            variables[tokens[at - 1]] = _text(tokens[at + 1 : at + 30], variables)[:500]
        elif token in (">", ">>") and in_print and depth <= 0:
            yield WritesInline(_text(tokens[at + 1 : at + 30], variables))
        elif token in ("system", "|", "|&"):
            feeds_getline = tokens[at + 1] == "getline"
            while feeds_getline and start < at and tokens[start] in ("while", "if", "("):
                start += 1
            command = tokens[start:at][:30] if feeds_getline else tokens[at + 1 : at + 30]
            yield Opaque("runs a command")
            script = _text(command, variables)
            is_shell = in_print and script.rpartition("/")[2] in ("sh", "bash")
            yield Script(printed[-1] if is_shell else script, keeps_status=False)
        elif token == "@":
            yield Opaque("loads code that the command does not show")
    # Good enough for a shell at the other end of a pipe, and no path can be made of it.
    yield Prints("\n".join([UNSHOWN, *printed, UNSHOWN]))


def _text(tokens: list[str], variables: dict[str, str]) -> str:
    """The value of a concatenation, as far as it is shown."""
    pieces, depth = [], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token in (*_ENDS, "|", ">", ">>") or depth < 0 or (token == ")" and depth == 0):
            break
        if token.startswith('"'):
            pieces.append(unescape(token[1:-1]))
        elif token == ",":
            pieces.append(" ")
        elif token != "(":
            pieces.append(NAME if token in ("NR", "FNR") else variables.get(token, UNSHOWN))
    return "".join(pieces)


RULES: dict[str, Rule] = dict.fromkeys(("awk", "mawk", "nawk"), _awk)
