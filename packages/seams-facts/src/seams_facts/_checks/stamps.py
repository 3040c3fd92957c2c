"""What discovery asked of the file system, so that a hook can tell whether the answers hold."""

from __future__ import annotations

import fnmatch
import os
import stat

_MANIFEST_ENDINGS = tuple(
    ".toml .cfg .ini .txt package.json composer.json deno.json deno.jsonc .mod Gemfile spec .PL "
    "cpanfile .busted .config pubspec.yaml pom.xml .gradle .kts .sbt .sln .slnx .build .git".split()
)


def stamp(root: str, question: str) -> object:
    """The answer to a question, in a form that survives JSON.

    It is `is:PATH`, `read:PATH`, `list:PATH/GLOB`, `names:FOLDER`, `which:PROGRAM` or `env:NAME`.
    """
    how, _, relative = question.partition(":")
    path = os.path.join(root, relative)
    if how == "env":
        return bool(os.environ.get(relative))
    try:
        if how == "which":
            return any(os.path.isfile(os.path.join(f, relative)) for f in os.get_exec_path())
        if how == "names":
            with os.scandir(path) as entries:
                return sorted(
                    entry.name + "/" * is_folder
                    for entry in entries
                    if (is_folder := entry.is_dir(follow_symlinks=False)) or _may_mark(entry.name)
                )
        if how == "list":
            folder, pattern = os.path.split(path)
            return sorted(fnmatch.filter(os.listdir(folder), pattern))
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if how == "read":
        return [found.st_mtime_ns, found.st_ctime_ns, found.st_size]
    return "file" if stat.S_ISREG(found.st_mode) else "folder"


def _may_mark(name: str) -> bool:
    """A new source file must not send a hook looking for the checks again."""
    return name in ("setup.py", "manage.py", "mix.exs", "Package.swift", "build.zig") or (
        name.endswith(_MANIFEST_ENDINGS)
    )
