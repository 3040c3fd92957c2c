"""The baseline's tests that the head lost or skipped, which no exit status shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from seams_evidence.inventory import compare_tests
from seams_evidence.verdict import weakened_tests
from seams_prreview._evidence.results import CheckResult
from seams_prreview._git.private import PrivateRepository


def with_lost_tests(
    results: list[CheckResult],
    suites: set[str],
    repository: PrivateRepository,
    base: str,
    head: str,
) -> list[CheckResult]:
    """They are laid at the first suite that looks sound, or else get a row of their own."""

    def text_in(commit: str, path: str) -> str:
        found = repository.git("cat-file", "blob", f"{commit}:{path}", accept=(0, 128))
        return found.stdout.decode(errors="replace")

    def paths(command: str, *arguments: str) -> Iterator[str]:
        yield from repository.git(command, "-r", "-z", "--name-only", *arguments).fields

    changed = paths("diff-tree", "--no-renames", base, head)
    sides = partial(text_in, base), partial(text_in, head)
    changes = compare_tests(changed, *sides, paths("ls-tree", base))
    lost = weakened_tests(changes)
    if not lost:
        return results
    counts = {"removes": len(changes.lost), "skips": len(changes.skipped)}
    what = " and ".join(f"{verb} {count}" for verb, count in counts.items() if count)
    note = f"the head {what} of the baseline's tests"
    sound = next((r for r in results if r.name in suites and r.verdict in ("ok", "fixed")), None)
    if sound is None:
        return [*results, CheckResult("tests", "", "weakened", note=note, lost_tests=lost)]
    weakened = replace(sound, verdict="weakened", note=note, lost_tests=lost)
    return [weakened if result is sound else result for result in results]
