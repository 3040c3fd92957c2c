"""Finds, in the source, the test that a runner named."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from seams_evidence._related.definitions import Definition, tests_in
from seams_evidence._related.sources import Sources
from seams_gate.suite_paths import may_hold_tests

_FEW = 20


def locate(printed: str, hint: str, sources: Sources) -> tuple[str, Definition] | None:
    """hint: its file as far as the output told, which may be only the end of the path."""
    files = [path for path in sources.paths if may_hold_tests(path)]
    hint = hint or printed.partition("::")[0]
    files = [path for path in files if f"/{path}".endswith(f"/{hint}")] or files
    if len(files) > _FEW:
        words = sorted(re.findall(r"\w+", re.sub(r"^\S*[./]\S* |\[.*", "", printed)), key=len)
        files = sorted(set(files).intersection(sources.holding(set(words[-2:]))))
    return best_match(printed, files[: 10 * _FEW], sources)


def best_match(
    printed: str, files: Iterable[str], sources: Sources
) -> tuple[str, Definition] | None:
    def is_in_name(part: str) -> bool:
        return part in printed and bool(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", printed))

    def likeness(found: tuple[str, Definition]) -> tuple[int, int, str]:
        path, test = found
        places = posixpath.splitext(path)[0].split("/")
        matched = sum(len(name) for name in test.names if is_in_name(name))
        return matched, sum(map(is_in_name, places)), path

    candidates = (
        (path, test)
        for path in files
        for test in tests_in(path, sources.text(path))
        if test.names[-1] and is_in_name(test.names[-1])
    )
    return max(candidates, key=likeness, default=None)
