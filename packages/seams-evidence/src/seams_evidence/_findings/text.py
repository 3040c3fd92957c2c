"""A finding's words as data. They quote code, so `i < n` and `List<T>` must stay readable."""

from __future__ import annotations

import re

from seams_gate.text import as_data

_DEFUSED = str.maketrans("<>", "‹›")
_RESTORED = str.maketrans("‹›", "<>")
_OPERATOR = re.compile(r"(?<= )[‹›]=?(?= [^/])|(?<=[-=])›")


def as_quoted(text: str, limit: int = 200) -> str:
    """As `as_data`, but an angle bracket becomes an angle quote, unless it is an operator."""
    line = as_data(text.translate(_DEFUSED), limit)
    return _OPERATOR.sub(lambda found: found[0].translate(_RESTORED), line)
