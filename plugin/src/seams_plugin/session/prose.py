"""Prose that a turn changed: notes, which need no check, or a file that the code reads."""

from __future__ import annotations

import re

from seams_facts.git import run_git
from seams_gate.suite_paths import is_test_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts.settings import Settings

_NOTES = r"(?i)\.(?:md|markdown|rst|adoc|asciidoc|txt|org|csv|png|jpe?g|gif|svg|pdf|gitignore)$"
# Packaging names these, and tests make up their own.
_NOTICE = r"(?i)(?:^|/)(?:readme|change|history|news|licen[cs]e|contribut|index\.)[^/]*$"
_SOURCES = [f"*.{ending}" for ending in "py js jsx mjs cjs ts tsx go rs rb php java kt cs".split()]
_BUILDS_DOCUMENTATION = r"(?:^|/)(?:docs?/|setup\.py$|[^/]*\.config\.)"
_MOST_NAMES = 200


def is_only_notes(paths: Iterable[str]) -> bool:
    return all(re.search(_NOTES, path) for path in paths)


def read_by_code(root: str, settings: Settings, paths: Iterable[str]) -> list[str]:
    """Those of the prose files whose name ends a string in the project's source."""
    prose = [
        path
        for path in sorted(paths)
        if settings.is_documentation(path)
        and not (
            settings.marks("documentation", path) or re.search(_NOTICE, path) or path[0] == "."
        )
    ][:_MOST_NAMES]
    if not prose:
        return []
    names = "\n".join(path.rpartition("/")[2] for path in prose).encode(errors="replace")
    search = ("grep", "-zIF", "--no-color", "--no-line-number", "--untracked", "-f", "-", "--")
    found = run_git(root, *search, *_SOURCES, stdin=names, accept=(0, 1)).stdout
    hits = (line.partition("\0") for line in found.decode(errors="replace").splitlines())
    lines = [
        (is_test_path(file), text)
        for file, _, text in hits
        if not re.search(_BUILDS_DOCUMENTATION, file)
        and not re.match(r"\s*(?:#|//(?!go:)|\*)", text)
    ]

    def is_read(path: str) -> bool:
        name = re.escape(path.rpartition("/")[2])
        # A string with spaces in it is a message that points to the file.
        string = rf"""["'`][^"'`\s:]*(?<![\w.-]){name}["'`]|go:embed .*{name}"""
        return any(
            re.search(string, text) and (path in text or not in_test) for in_test, text in lines
        )

    return list(filter(is_read, prose))
