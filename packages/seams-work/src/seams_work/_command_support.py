"""What the work commands share: where they run, and how they print."""

from __future__ import annotations

from collections.abc import Iterable

from seams_facts.repository import project_root
from seams_ledger import SeamsError
from seams_work._parallel import builder_place


def root_to_change() -> str:
    """The root, unless it is a builder's worktree, whose changes to shared state would conflict."""

    root = project_root()
    if place := builder_place(root):
        raise SeamsError(
            f"This is the worktree of {place[1].id}, and its run is kept in {place[0]}. A builder "
            "ticks its criteria, commits, and ends with `seams worktree report`."
        )
    return root


def titled(title: str, lines: Iterable[str]) -> list[str]:
    """An indented list under a title, or nothing when the list is empty."""
    indented = [f"  {line}" for line in lines]
    return [f"{title}:", *indented] if indented else []
