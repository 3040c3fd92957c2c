"""Which of an earlier run's results still hold, so that a second run redoes only what changed.

A line's result holds while its file, and each changed file that shares a test with it, is the
same. A survivor also needs its tests to be the same. A held line needs only that they lost nothing.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from seams_evidence._diffs import FileDiff
from seams_evidence._inventory.compare import declared_tests
from seams_evidence._prove.languages import language_for
from seams_evidence._prove.targets import is_plain_file
from seams_evidence._receipts.proofs import HELD, SURVIVED, ProvedLine
from seams_evidence._related.search import Related
from seams_gate.suite_paths import is_collected

_FILES_KEPT = 200
_IMPORT = re.compile(r"\s*(?:import|from|use|require)\b|.*\brequire\(")


class Memory:
    """`stored` is what `as_stored` gave last time. `context` holds what every result rests on."""

    def __init__(
        self,
        stored: dict[str, Any],
        root: str,
        diffs: Sequence[FileDiff],
        related: Related,
        context: object,
    ) -> None:
        self._stored, self._root, self._related, self._context = stored, root, related, context
        self._diffs = {diff.path: diff for diff in diffs}
        self._contents = {path: _hashed(self._read(path).hex()) for path in self._diffs}
        self._now: dict[str, dict[str, Any]] = {}

    def recall(self, path: str) -> dict[int, ProvedLine]:
        now = self._now[path] = self._state(path)
        then = self._stored.get(path, {})
        if then.get("code") != now["code"]:
            return {}
        lost_nothing = set(then["gained"]) <= set(now["gained"]) and set(now["lost"]) <= set(
            then["lost"]
        )
        is_kept = {HELD: lost_nothing, SURVIVED: then["tests"] == now["tests"]}
        lines = (ProvedLine(*fields) for fields in then["lines"])
        # Any test of the change may tell it from the old code.
        is_same = then.get("change") == now["change"]
        kept = (line for line in lines if is_same or line.kind != "reverted")
        return {line.line: line for line in kept if is_kept.get(line.state)}

    def as_stored(self, lines: Sequence[ProvedLine]) -> dict[str, Any]:
        kept = {path: state for path, state in self._stored.items() if path not in self._now}
        for path, state in self._now.items():
            kept[path] = {**state, "lines": [line for line in lines if line.path == path]}
        return dict(list(kept.items())[-_FILES_KEPT:])

    def _state(self, path: str) -> dict[str, Any]:
        own = set(self._related.by_file[path])

        def bears(other: str) -> bool:
            theirs = self._related.by_file.get(other)
            return not (own and theirs and language_for(other)) or not own.isdisjoint(theirs)

        bearing = [other for other in sorted(self._diffs) if other == path or bears(other)]
        tests = [other for other in bearing if _holds_only_tests(other)]
        code = [(other, self._contents[other]) for other in bearing if other not in tests]
        return {
            "code": _hashed(self._context, code),
            "change": _hashed(self._contents),
            "tests": _hashed([(test, self._contents[test]) for test in tests]),
            "gained": [piece for test in tests for piece in self._gained(test)],
            "lost": [piece for test in tests for piece in self._lines(test, "-")],
        }

    def _gained(self, test: str) -> list[str]:
        """A test that is skipped or has another body is a different piece."""
        declared = declared_tests(test, self._read(test).decode(errors="replace"))
        return [*self._lines(test, "+"), *(_hashed(test, each) for each in declared or ())]

    def _lines(self, test: str, sign: str) -> list[str]:
        lines = (line for hunk in self._diffs[test].hunks for line in hunk if line.sign == sign)
        texts = (line.text for line in lines if line.text.strip() and not _IMPORT.match(line.text))
        return [_hashed(test, text) for text in texts]

    def _read(self, path: str) -> bytes:
        return Path(self._root, path).read_bytes() if is_plain_file(self._root, path) else b""


def _holds_only_tests(path: str) -> bool:
    return is_collected(path) and (not path.endswith(".rs") or "tests/" in path)


def _hashed(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]
