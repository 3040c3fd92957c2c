"""Text from a repository or a user, made safe to put in front of a model."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

__all__ = ["as_data", "clipped", "counted", "listed"]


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


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(
    names: Sequence[str],
    most: int = 5,
    separator: str = ", ",
    show: Callable[[str, int], str] = as_data,
) -> str:
    """The first few names, each made safe by `show`, and how many more there are."""
    shown = separator.join(show(name, 120) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
