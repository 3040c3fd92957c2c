"""What git would store for a file in the work tree, worked out without storing it."""

from __future__ import annotations

import os

from seams_facts._git.inert import inert
from seams_facts._git.run import run_git
from seams_facts.contents import FILE, hash_file, mode_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from seams_facts.contents import Entry
    from seams_facts.repository import Repository

# Above this size git reads a file in pieces.
STREAMING = ("-c", "core.bigFileThreshold=1m")

_CONVERTING_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")


def stored_forms(
    repository: Repository,
    files: Mapping[str, os.stat_result],
    indexed: Mapping[str, Entry],
    algorithm: str,
    timeout: float,
) -> dict[str, Entry]:
    """The entry that `git add` would make for each file, given those in the index now."""
    import hashlib

    attributes = _attributes(repository, list(files), timeout)
    entries, for_git = {}, []
    for relative, found in files.items():
        path = os.path.join(repository.root, relative)
        mode = mode_of(found)
        named = attributes.get(relative, set())
        try:
            blob, has_return, has_null = hash_file(path, found, hashlib.new(algorithm))
        except FileNotFoundError:
            continue
        except OSError:
            entries[relative] = (mode, f"unreadable-{found.st_size}-{found.st_mtime_ns}")
            continue
        entries[relative] = (mode, blob)
        # Line endings, filters, core.fileMode and core.symlinks are git's to judge.
        if (
            mode != indexed.get(relative, (FILE,))[0]
            or named.intersection(_CONVERTING_ATTRIBUTES)
            or (has_return and ("text" in named or not has_null))
        ):
            for_git.append(relative)
    return {**entries, **(_ask_git(repository, for_git, indexed, timeout) if for_git else {})}


def _attributes(repository: Repository, paths: list[str], timeout: float) -> dict[str, set[str]]:
    """For each path, which of the attributes that change its content are in force."""
    asked = ("check-attr", "-z", "--stdin", "text", *_CONVERTING_ATTRIBUTES)
    # With no index to load, the answer takes the same time in a repository of any size.
    no_index = {"GIT_INDEX_FILE": os.path.join(repository.git_dir, "seams-no-index")}
    answer = run_git(repository.root, *asked, stdin=_joined(paths), env=no_index, timeout=timeout)
    fields = answer.fields
    named: dict[str, set[str]] = {}
    for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3]):
        if value not in ("unspecified", "unset") and (attribute, value) != ("text", "auto"):
            named.setdefault(path, set()).add(attribute)
    return named


def _ask_git(
    repository: Repository, paths: list[str], indexed: Mapping[str, Entry], timeout: float
) -> dict[str, Entry]:
    """Have git add files to a throwaway index, writing no object and running no hook."""
    import tempfile

    plain = ("splitIndex", "safecrlf", "sparseCheckout", "ignoreStat")
    options, variables = [*STREAMING], inert(repository.root)
    options += [word for name in plain for word in ("-c", f"core.{name}=false")]
    with tempfile.TemporaryDirectory(prefix="seams-index-") as folder:

        def git(*arguments: str, lines: list[str]) -> list[str]:
            return run_git(
                repository.root,
                *options,
                *arguments,
                stdin=_joined(lines),
                env={**variables, "GIT_INDEX_FILE": os.path.join(folder, "index")},
                timeout=timeout,
            ).fields

        # git leaves line endings alone in a file that has CRLF in the index already.
        known = ["{} {}\t{}".format(*indexed[path], path) for path in paths if path in indexed]
        git("update-index", "-z", "--index-info", lines=known)
        git("update-index", "--add", "--remove", "--info-only", "-z", "--stdin", lines=paths)
        listing = git("ls-files", "--stage", "-z", lines=[])
    records = (record.split("\t", 1) for record in listing)
    return {path: (entry[:6], entry.split()[1]) for entry, path in records}


def _joined(lines: list[str]) -> bytes:
    return os.fsencode("".join(line + "\0" for line in lines))
