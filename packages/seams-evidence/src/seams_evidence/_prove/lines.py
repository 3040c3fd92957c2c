"""Proves the lines of a diff, in whatever checkouts the caller can open."""

from __future__ import annotations

import posixpath
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from seams_evidence._diffs import FileDiff
from seams_evidence._prove.judging import Judge
from seams_evidence._prove.languages import language_for
from seams_evidence._prove.memory import Memory
from seams_evidence._prove.session import Opener, Progress, Session
from seams_evidence._prove.suites import Suites
from seams_evidence._prove.targets import is_plain_file, is_product, plan_for
from seams_evidence._receipts.proofs import HELD, NOT_REACHED, NOT_TRIED, SURVIVED, Proof
from seams_evidence._related.search import related_tests
from seams_facts.checks import Check
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_gate.text import listed

DEFAULT_BUDGET = 60.0


class Prover:
    """`root` holds the changed code, and is only read. Nothing runs until `run` is called.

    start: the commit that the diff is from.
    remembered: what `self.remembered` was after an earlier run.
    """

    def __init__(
        self,
        root: str,
        start: str | None,
        diffs: Sequence[FileDiff],
        checks: Sequence[Check],
        settings: Settings,
        remembered: dict[str, Any] | None = None,
    ) -> None:
        self.remembered = remembered or {}
        self._root, self._start, self._checks, self._settings = root, start, checks, settings
        self._plan = plan_for(root, diffs, settings)
        self._changed = [diff.path for diff in diffs]
        sources = [path for path in self._changed if language_for(path)]
        self._related = related_tests(root, sources if self._plan.targets else [])
        context = [start, [(c.command, c.directory, dict(c.env)) for c in checks if c.runs_tests]]
        self._ladders = cache(Suites(root, checks, self._related, self._changed).of)
        self._memory = Memory(self.remembered, root, diffs, self._related, context)
        self._known = {path: self._memory.recall(path) for path in self._plan.paths}
        self._open = [t for t in self._plan.targets if t.line not in self._known[t.source.path]]

    @property
    def languages(self) -> set[str]:
        """Those of the changed lines. Empty when nothing is left to run."""
        return {target.source.language.name for target in self._plan.targets if self._open}

    @property
    def suites_with_services(self) -> list[str]:
        paths = self._plan.paths if self._open else []
        suites = (suite for path in paths for ladder in self._ladders(path) for suite in ladder)
        return sorted({suite.whole.name for suite in suites if suite.whole.needs_services})

    def run(
        self, open_place: Opener, seconds: float, jobs: int = 1, progress: Progress | None = None
    ) -> Proof:
        """`open_place` is called for each checkout, at most `jobs` of which are used at once."""
        judge = Judge(self._ladders, self._neighbours, time.monotonic() + seconds)
        targets = [target for target in self._open if self._ladders(target.source.path)]
        known = [line for each in self._known.values() for line in each.values()]
        with Session(judge, open_place, jobs, progress or (lambda *_: None)) as session:
            lines = session.run(targets)
            whole, every = self._plan.whole, [*lines, *known]
            # Old tests can hold every line while no test tells the new code from the old.
            if whole and lines and all(line.state == HELD for line in every):
                (found,) = session.run([whole])
                if found.state in (SURVIVED, NOT_REACHED):
                    lines = [found, *(line for line in every if line[:2] != found[:2])]
                    known = []
        notes, problems = [*self._plan.notes, *judge.notes], judge.problems
        if bare := [target for target in self._open if not self._ladders(target.source.path)]:
            lines += [t.result(NOT_TRIED, why="No suite runs here for this file.") for t in bare]
            problems.append(
                f"No test suite runs here for {listed(sorted({t.source.path for t in bare}))}: "
                f"see `seams checks`, and name one in {SETTINGS_FILE}."
            )
        if judge.flaky:
            notes.append(f"Flaky, and so not counted: {listed(sorted(judge.flaky))}.")
        if lines and all(line.state == NOT_REACHED for line in lines):
            # With no earlier result either, exit status 0 would pass for a proof.
            said = notes if known else problems
            said.append("The budget ended before the tests had judged one break.")
        lines += known
        lines.sort(key=lambda line: (line.path, line.line))
        self.remembered = self._memory.as_stored(lines)
        problem = " ".join(list(dict.fromkeys(problems))[:3])
        return Proof("", self._start, lines, list(dict.fromkeys(notes)), problem, 0.0, time.time())

    def _neighbours(self, path: str) -> list[str] | None:
        if not self._related.by_file[path]:
            return None
        folder = posixpath.dirname(path)
        paths = (posixpath.join(folder, file.name) for file in Path(self._root, folder).iterdir())
        return [
            other
            for other in paths
            if other != path
            and language_for(other) == language_for(path)
            and is_product(other, self._settings)
            and is_plain_file(self._root, other)
        ]
