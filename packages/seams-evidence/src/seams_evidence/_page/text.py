"""A repository's text in a page, where it stays text."""

from __future__ import annotations

import html
import re


def escaped(text: str) -> str:
    """A character that would hide or reorder the others, as U+202E does, is shown by its number."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\t" else f"<U+{ord(c):04X}>" for c in text)
    return html.escape(text)


def sentence(text: str) -> str:
    """One of Seams' own, in which backticks mark code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped(text))
