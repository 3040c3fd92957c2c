"""What the work commands share: where they run, and how they print."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

import click

from seams_facts._repository import find_repository
from seams_ledger import SeamsError

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def project_root() -> str:
    """The work tree's root. Outside git, progress and tickets live in the current folder."""
    repository = find_repository(os.getcwd())
    return repository.root if repository else os.getcwd()


def root_to_change() -> str:
    """The root, unless it is a builder's worktree, whose changes to shared state would conflict."""
    from seams_facts._work.parallel import builder_place

    root = project_root()
    if place := builder_place(root):
        raise SeamsError(
            f"This is the worktree of {place[1].id}, and its run is kept in {place[0]}. A builder "
            "ticks its criteria, commits, and ends with `seams worktree report`."
        )
    return root


def emit(as_json: bool, data: dict[str, object], lines: Iterable[str]) -> None:
    click.echo(json.dumps({"version": 1, **data}, indent=2) if as_json else "\n".join(lines))


def titled(title: str, lines: Iterable[str]) -> list[str]:
    """An indented list under a title, or nothing when the list is empty."""
    indented = [f"  {line}" for line in lines]
    return [f"{title}:", *indented] if indented else []


def say_aside(text: str) -> None:
    click.echo(text, err=True)
