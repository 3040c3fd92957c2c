"""Runs bashlex's parse tables over the lexer's tokens, and builds the tree."""

from __future__ import annotations

import os

from seams_gate._line.nodes import Compound, Parameter, Redirect, Simple, Word, names, syntax_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from seams_gate._line.nodes import Node

    Token = tuple[str, Any]
    Values = list[Any]

_TABLES = os.path.join(os.path.dirname(__file__), "grammar.tables")
_BLANK = 32
_FIRST_RULE = 1000


def _read_tables() -> str:
    try:
        with open(_TABLES, "rb") as stored:
            return stored.read().decode()
    except FileNotFoundError:  # a source tree: every wheel holds the file
        from seams_gate._line.tables import build_tables

        tables, unfinished = build_tables(), f"{_TABLES}.{os.getpid()}"
        if os.access(os.path.dirname(_TABLES), os.W_OK):
            with open(unfinished, "wb") as new:
                new.write(tables.encode())
            os.replace(unfinished, _TABLES)
        return tables


_, _symbols, _rules, _CELLS = _read_tables().split("\n")
_COLUMN = {symbol: column for column, symbol in enumerate(_symbols.split())}
_RULES = _rules.split()
_reductions: dict[int, tuple[int, int, Callable[[Values], Any] | None]] = {}


def build_tree(tokens: list[Token]) -> Node:
    """The tree of a script, from its tokens, of which the last is `$end`."""
    if all(kind in ("NEWLINE", "$end") for kind, _ in tokens):
        return Compound("sequence", [])
    cells, width = _CELLS, len(_COLUMN)
    states = [0]
    values: Values = []
    for kind, value in tokens:
        column = _COLUMN[kind]
        while (move := ord(cells[states[-1] * width + column]) - _BLANK) > _FIRST_RULE:
            symbol, length, build = _reductions.get(move) or _reduction(move)
            if build is None and length == 1:
                states.pop()
            else:
                start = len(values) - length
                values[start:] = [build(values[start:]) if build else None]
                del states[start + 1 :]
            states.append(ord(cells[states[-1] * width + symbol]) - _BLANK)
        if move == 0:
            first = value[0] if isinstance(value, list) and value else value
            shown = first.source if isinstance(first, Word) else first
            raise syntax_error(
                "it ends too soon" if kind == "$end" else f"{shown!r:.40} is unexpected"
            )
        states.append(move)
        values.append(value)
    tree: Node = values[0]
    return tree


def _reduction(move: int) -> tuple[int, int, Callable[[Values], Any] | None]:
    name, length = _RULES[move - _FIRST_RULE].split(":")
    passes_through = length == "1" and name in _SAME_WHEN_ALONE
    _reductions[move] = (_COLUMN[name], int(length), None if passes_through else _BUILD.get(name))
    return _reductions[move]


def _nodes(values: Values) -> list[Node]:
    return [value for value in values if isinstance(value, (Simple, Compound))]


def _flat(values: Values) -> Values:
    """The values with any lists among them spliced in. A leading list grows in place."""
    flat: Values = values[0] if isinstance(values[0], list) else [values[0]]
    for value in values[1:]:
        flat += value if isinstance(value, list) else [value]
    return flat


def _compound(kind: str) -> Callable[[Values], Compound]:
    def build(values: Values) -> Compound:
        flat = _flat(values)
        return Compound(kind, _nodes(flat), [word for word in flat if isinstance(word, Word)])

    return build


def _redirect(values: Values) -> Redirect:
    return Redirect(values[0] if len(values) == 3 else "", values[-2], values[-1])


def _simple(values: Values) -> Simple:
    command = values[0] if len(values) == 2 else Simple()
    if isinstance(values[-1], Word):
        command.words.append(values[-1])
    elif isinstance(values[-1], list):
        command.words += values[-1]
    else:
        command.redirects.append(values[-1])
    return command


def _redirected(values: Values) -> Node:
    command: Node = values[0]
    command.redirects += values[1]
    return command


def _joined(kind: str, left: Node, right: Node) -> Compound:
    """Two commands as one flat list, so that a long list does not make a deep tree."""
    joined = left if isinstance(left, Compound) and left.kind == kind else Compound(kind, [left])
    is_same = isinstance(right, Compound) and right.kind == kind
    joined.children += right.children if isinstance(right, Compound) and is_same else [right]
    return joined


def _list(values: Values) -> Node:
    left, operator = values[:2]
    if operator in ("&&", "||"):
        chain = _joined("chain", left, values[3])
        chain.operators.append(operator)
        return chain
    if operator == "&" and left.kind == "sequence":
        left.children[-1] = Compound("background", [left.children[-1]])
    elif operator == "&":
        left = Compound("background", [left])
    return _joined("sequence", left, values[3]) if len(values) == 4 else left


def _prefixed(values: Values) -> Node:
    """A pipeline after `!` or `time`."""
    return Compound("not" if values[0] == "!" else "timed", _nodes(values))


def _for(values: Values) -> Compound:
    loop = _compound("for")(values)
    if "in" not in values:
        loop.words.append(Word([Parameter("@", [], True)], '"$@"'))
    return loop


def _coprocess(values: Values) -> Compound:
    command = _nodes(values)[0]
    command.redirects += values[-1] if isinstance(values[-1], list) else []
    return Compound("background", [command])


_SAME_WHEN_ALONE = names(
    "command compound_list function_body list1 pipeline pipeline_command shell_command"
)
_BUILD: dict[str, Callable[[Values], Any]] = {
    "arith_command": _compound("test"),
    "arith_for_command": _compound("count"),
    "case_clause": _flat,
    "case_clause_sequence": _flat,
    "case_command": _compound("case"),
    "command": _redirected,
    "compound_list": lambda values: values[1],
    "cond_command": _compound("test"),
    "coproc": _coprocess,
    "elif_clause": _flat,
    "for_command": _for,
    "function_body": _redirected,
    "function_def": _compound("function"),
    "group_command": _compound("group"),
    "if_command": _compound("if"),
    "list": lambda values: values[1],
    "list0": _list,
    "list1": _list,
    "pattern": _flat,
    "pattern_list": _flat,
    "pipeline": lambda values: _joined("pipeline", values[0], values[3]),
    "pipeline_command": _prefixed,
    "redirection": _redirect,
    "redirection_list": _flat,
    "select_command": _for,
    "shell_command": lambda values: Compound(values[0], _nodes(values)),
    "simple_command": _simple,
    "subshell": _compound("subshell"),
    "word_list": _flat,
}
