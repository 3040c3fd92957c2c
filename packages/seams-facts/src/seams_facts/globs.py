"""gitignore-style globs."""

from __future__ import annotations

from collections.abc import Iterable

from pathspec import PathSpec

__all__ = ["matches_any"]


def compile_globs(globs: Iterable[str]) -> list[tuple[str, bool]]:
    """For each glob, a regular expression to search a path for, and False if it is a `!glob`."""
    patterns = PathSpec.from_lines("gitignore", globs).patterns
    return [(p.regex.pattern, bool(p.include)) for p in patterns if p.regex]


def matches_any(globs: Iterable[str], paths: Iterable[str]) -> bool:
    spec = PathSpec.from_lines("gitignore", globs)
    return any(spec.match_file(path) for path in paths)
