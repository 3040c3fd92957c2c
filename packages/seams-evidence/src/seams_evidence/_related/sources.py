"""A work tree's files, each read once."""

from __future__ import annotations

import os
import posixpath
import re
from functools import cached_property

from seams_facts.git import inert, run_git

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
        return self._search(words, "--untracked")

    def _search(self, words: set[str], where: str) -> list[str]:
        patterns = os.fsencode("\n".join(sorted(word for word in words if word)))
        if not patterns:
            return []
        search = ("grep", "-lzIF", "--no-color", "-f", "-", where, "--")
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


class CommittedSources(Sources):
    """The files of a commit that is not checked out."""

    def __init__(self, root: str, commit: str) -> None:
        super().__init__(root)
        self._commit = commit

    @cached_property
    def paths(self) -> frozenset[str]:
        listed = run_git(self.root, "ls-tree", "-rz", "--name-only", self._commit)
        return frozenset(_paths(listed.stdout))

    @cached_property
    def _unlike_the_disk(self) -> frozenset[str]:
        options = ("-z", "--name-only", "--no-renames", self._commit, "--")
        return frozenset(run_git(self.root, "diff-index", *options, env=inert(self.root)).fields)

    def text(self, path: str) -> str:
        if path not in self.paths:
            return ""
        if path not in self._texts and path in self._unlike_the_disk:
            blob = run_git(self.root, "cat-file", "blob", f"{self._commit}:{path}", accept=(0, 128))
            self._texts[path] = blob.stdout[:_LARGEST_FILE].decode("utf-8-sig", errors="replace")
        return super().text(path)

    def holding(self, words: set[str]) -> list[str]:
        found = self._search(words, self._commit)
        return [path.removeprefix(f"{self._commit}:") for path in found]


def _paths(listed: bytes) -> list[str]:
    return [
        path for path in os.fsdecode(listed).split("\0") if path and not _INSTALLED.search(path)
    ]
