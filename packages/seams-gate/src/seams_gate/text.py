"""Text from a repository or a user, made safe to put in front of a model."""

from __future__ import annotations

import re

__all__ = ["as_data", "clipped"]


def as_data(text: str, limit: int = 200) -> str:
    """One line of at most `limit` characters, with markup and control characters stripped."""
    visible = "".join(
        c if c.isprintable() else " " if c.isspace() else "" for c in text[: limit * 20]
    )
    untagged = re.sub(r"</?[A-Za-z!][^<>]*>", "", visible)
    unlinked = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", untagged)
    plain = re.sub(r"[`<]|(?<![-=])>|\*\*+|~~+|^\s*#+ ", "", unlinked)
    return clipped(plain, limit)


def clipped(text: str, limit: int) -> str:
    """The text on one line, ending in an ellipsis where it was cut."""
    line = " ".join(text[: limit * 20].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
