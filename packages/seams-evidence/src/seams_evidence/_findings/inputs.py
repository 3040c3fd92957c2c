"""Checks what a person or a model hands to the findings and review commands."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import partial

from seams_evidence._findings.history import split_location
from seams_facts.credentials import one_line as checked_line
from seams_facts.git import git_text
from seams_ledger import WrongUseError

MAX_LINE = 500
one_line = partial(checked_line, limit=MAX_LINE, is_committed=False)


def known_name(name: str, known: Collection[str], what: str, how_to_add: str = "") -> str:
    """One of the known names, whatever its case and separators. A near miss gets a suggestion."""
    spellings = {_spelling(each): each for each in known}
    wanted = _spelling(name)
    if wanted in spellings:
        return spellings[wanted]
    sharing_a_word = [each for each in spellings if _stems(wanted) & _stems(each)]
    near = get_close_matches(wanted, spellings, 1, 0.75) or sharing_a_word
    suggestion = f" Did you mean {spellings[near[0]]}?" if near else ""
    raise WrongUseError(
        f"There is no {what} {name!r}.{suggestion} Choose from {', '.join(known)}{how_to_add}."
    )


def repository_path(root: str, given: str) -> str:
    """A path as git names it, with a final slash for a folder. It need not exist any longer."""
    if not os.path.lexists(given):
        given = re.sub(r"(:\d+)+(-\d+)?$|#L\d+(-L?\d+)?$", "", given)
    absolute = os.path.abspath(given)
    # Reviewers quote paths from the root, wherever the command is run.
    if not os.path.lexists(absolute):
        absolute = os.path.normpath(os.path.join(root, given))
    folder, name = os.path.split(absolute)
    relative = os.path.relpath(os.path.join(os.path.realpath(folder), name), root)
    if relative == ".":
        raise WrongUseError(f"{given!r} is the whole repository: name a file or a folder in it.")
    if relative.split("/")[0] == "..":
        raise WrongUseError(f"{given!r} is not inside {root}: name a file or a folder in it.")
    return relative + "/" if os.path.isdir(absolute) else relative


def repository_paths(root: str, given: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(repository_path(root, each) for each in given))


def real_paths(root: str, given: Iterable[str]) -> list[str]:
    """Paths that exist, or did in some commit. A finding on any other would never be shown."""
    paths = repository_paths(root, given)
    for path in paths:
        history = ("rev-list", "--max-count=1", "--all", "--", f":(literal){path}")
        if not os.path.lexists(os.path.join(root, path)) and not git_text(root, *history):
            raise WrongUseError(
                f"There is no {path} here or in any commit: give each file or folder "
                "a --path of its own, without wildcards."
            )
    return paths


def split_finding(root: str, line: str) -> tuple[list[str], str]:
    """The path that a finding starts with, if it is one of the repository's, and the rest."""
    path, summary = split_location(line)
    name, colon, rest = line.partition(": ")
    if path is None and colon and os.path.isfile(os.path.join(root, name)):
        path, summary = name, rest  # Makefile, Dockerfile: only the tree tells them from a word
    relative = os.path.relpath(os.path.join(root, path or ".."), root)
    return ([] if relative.split("/")[0] == ".." else [relative]), summary


def current_work(root: str) -> str:
    """What a rejection is remembered under: the branch."""
    return git_text(root, "branch", "--show-current") or "HEAD"


def _stems(spelling: str) -> set[str]:
    return {word[:4] for word in spelling.split("-")}


def _spelling(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))
