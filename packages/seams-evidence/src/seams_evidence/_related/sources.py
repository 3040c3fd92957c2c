"""A work tree's files, each read once."""

from __future__ import annotations

import os
import posixpath
import re
from functools import cached_property

from seams_facts.git import run_git

_LARGEST_FILE = 1 << 20
_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages|\.venv)/")
_LANGUAGES = {
    "py": "py pyi",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "go": "go",
    "rs": "rs",
    "rb": "rb rake",
    "c": "c h cc cpp cxx hpp hh",
    "jvm": "java kt scala groovy",
    "named": "cs php swift dart ex exs",
    "sh": "sh bash bats",
}
_LANGUAGE_OF = {ending: name for name, endings in _LANGUAGES.items() for ending in endings.split()}


def language_of(path: str) -> str:
    """The family of languages that can import each other, or nothing for a data file."""
    return _LANGUAGE_OF.get(posixpath.splitext(path)[1][1:], "")


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def is_under(path: str, folder: str) -> bool:
    return folder in ("", ".") or f"{path}/".startswith(f"{folder}/")


class Sources:
    """The files that git does not ignore. Paths are relative to the root."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._texts: dict[str, str] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        listed = run_git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return frozenset(_paths(listed.stdout))

    def text(self, path: str) -> str:
        """Empty for a file that is missing, too large or no plain file."""
        if path not in self._texts:
            self._texts[path], whole = "", os.path.join(self.root, path)
            if os.path.isfile(whole) and os.access(whole, os.R_OK):
                with open(whole, encoding="utf-8-sig", errors="replace") as stream:
                    self._texts[path] = stream.read(_LARGEST_FILE)
        return self._texts[path]

    def holding(self, words: set[str]) -> list[str]:
        """The source files in which any of these words stands."""
        patterns = os.fsencode("\n".join(sorted(word for word in words if word)))
        if not patterns:
            return []
        search = ("grep", "-lzIF", "--no-color", "--untracked", "-f", "-", "--")
        endings = (f"*.{ending}" for ending in _LANGUAGE_OF)
        return _paths(run_git(self.root, *search, *endings, stdin=patterns, accept=(0, 1)).stdout)

    def declared(self, path: str, manifest: str, name: str) -> tuple[str, str]:
        """The nearest folder above a path with this manifest, and what `name` captures in it."""
        folder = path
        while folder:
            folder = posixpath.dirname(folder)
            if (file := posixpath.join(folder, manifest)) in self.paths:
                found = re.search(name, self.text(file), re.MULTILINE)
                return folder, found[1] if found else ""
        return "", ""

    def crate(self, path: str) -> tuple[str, str]:
        return self.declared(path, "Cargo.toml", r'^name\s*=\s*"([\w-]+)"')


def _paths(listed: bytes) -> list[str]:
    return [
        path for path in os.fsdecode(listed).split("\0") if path and not _INSTALLED.search(path)
    ]
