"""Turns bashlex's grammar into the parse tables that `grammar` runs. The only user of bashlex.

bashlex computes its LALR tables at every import, which costs fifteen Python starts. The wheel's
build hook runs this file instead and stores the result, so it may import nothing of seams_gate.
"""

from __future__ import annotations

from bashlex import parser, yacc

# Cells are characters, counted from the first printable one so that none is a line break.
_BLANK = 32
_FIRST_RULE = 1000


def build_tables() -> str:
    """Four lines: the format's version, the symbols, the rules, and a row of cells per state.

    A cell is blank for an error, a state to go to, or a rule to reduce by. Rule 0 accepts.
    """
    # bashlex's own start symbol stops at the end of a line; this one takes a whole script.
    built = yacc.yacc(module=parser, start="compound_list", debug=False, errorlog=yacc.NullLogger())
    rows = {state: {**built.action[state], **built.goto[state]} for state in built.action}
    symbols = sorted({symbol for row in rows.values() for symbol in row})
    rules = [(rule.name, rule.len) for rule in built.productions]

    # bashlex numbers its states in hash order. Renumbering them keeps the wheel reproducible.
    order = [0]
    for state in order:
        for symbol in symbols:
            target = rows[state].get(symbol) or 0
            if target > 0 and target not in order:
                order.append(target)

    def cell(move: int | None) -> str:
        if move is None:
            return chr(_BLANK)
        return chr(_BLANK + (order.index(move) if move > 0 else _FIRST_RULE - move))

    return "\n".join(
        [
            "1",
            " ".join(symbols),
            " ".join(f"{name}:{length}" for name, length in rules),
            "".join(cell(rows[state].get(symbol)) for state in order for symbol in symbols),
        ]
    )
