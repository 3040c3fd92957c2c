"""A change's lines as git sees them, committed or not."""

from __future__ import annotations

import os
import re
import tempfile
from typing import NamedTuple

from seams_facts.git import run_git
from seams_facts.repository import Repository
from seams_facts.snapshots import Snapshot, is_litter

_SECONDS = 300
_SECTION = re.compile(rb"^diff --git .*\n", re.MULTILINE)
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class DiffLine(NamedTuple):
    """`sign` is +, - or a space. `number` is in the new file, or for a removed line in the old."""

    sign: str
    number: int
    text: str


class FileDiff(NamedTuple):
    """`status` is git's letter. `old_path` differs from `path` only for a file that was moved."""

    path: str
    old_path: str
    status: str
    hunks: list[list[DiffLine]]


def diffs_since(repository: Repository, start: str | None, code: Snapshot) -> list[FileDiff]:
    """It stages the work in an index and an object store of its own, not in the clone's."""
    objects = os.path.join(repository.common_dir, "objects")
    with tempfile.TemporaryDirectory(prefix="seams-diff-") as folder:
        os.mkdir(f"{folder}/info")
        with open(f"{folder}/info/alternates", "wb") as stream:
            stream.write(os.fsencode(objects) + b"\n")
        env = {"GIT_INDEX_FILE": f"{folder}/index", "GIT_OBJECT_DIRECTORY": folder}

        def git(*arguments: str, stdin: bytes = b"") -> bytes:
            alone = ("-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}")
            options = (*alone, "-c", "diff.suppressBlankEmpty=false", *arguments)
            return run_git(repository.root, *options, stdin=stdin, env=env, timeout=_SECONDS).stdout

        empty = git("mktree").decode().strip()
        end = code.head or empty
        if paths := [p for p, state in code.files.items() if state.in_head or not is_litter(p)]:
            git("read-tree", end)
            gone = [path for path in paths if not code.files[path].now]
            here = [path for path in paths if _is_file(os.path.join(repository.root, path))]
            git("update-index", "--force-remove", "-z", "--stdin", stdin=_listed(gone))
            git("update-index", "--add", "--replace", "-z", "--stdin", stdin=_listed(here))
            end = git("write-tree", "--missing-ok").decode().strip()
        compared = ("diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv", start or empty, end)
        return read_diffs(git(*compared, "--name-status", "-z"), git(*compared, "--patch"))


def read_diffs(names: bytes, patch: bytes) -> list[FileDiff]:
    """From what git prints for one comparison with `--name-status -z`, and with `--patch`."""
    fields = iter(os.fsdecode(names).split("\0")[:-1])
    sections = iter(_SECTION.split(patch)[1:])
    diffs = []
    for status in fields:
        old_path = next(fields)
        path = next(fields) if status[0] in "RC" else old_path
        hunks = _hunks(next(sections))
        if status == "T":  # git shows a link that became a file as a removal and an addition
            hunks += _hunks(next(sections))
        diffs.append(FileDiff(path, old_path, status[0], hunks))
    return diffs


def _hunks(section: bytes) -> list[list[DiffLine]]:
    hunks: list[list[DiffLine]] = []
    old = new = 0
    for line in section.decode(errors="surrogateescape").split("\n"):
        if head := _HUNK.match(line):
            old, new = int(head[1]), int(head[2])
            hunks.append([])
        elif hunks and line[:1] in ("+", "-", " "):
            text = line[1:].removesuffix("\r").removeprefix("\ufeff")
            hunks[-1].append(DiffLine(line[0], old if line[0] == "-" else new, text))
            old += line[0] != "+"
            new += line[0] != "-"
    return hunks


def _is_file(path: str) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _listed(paths: list[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))
