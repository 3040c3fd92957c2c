"""One checkout in which files are broken, tested and put back."""

from __future__ import annotations

import glob
import os
import stat
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from seams_evidence._prove.source import Source
from seams_evidence._prove.suites import Run, Suite, for_a_trial, read_run
from seams_evidence._prove.targets import is_plain_file
from seams_evidence._reading.outcome import Outcome
from seams_facts.checks import Check

_SECONDS_OF_SLACK = 3.0


class Place(NamedTuple):
    """A throwaway checkout of the change.

    run: runs a check there, within a number of seconds.
    lacks: given a failed run's log, a sentence on what the checkout lacks, or nothing.
    """

    root: str
    run: Callable[[Check, float], Outcome]
    lacks: Callable[[str], str] = lambda log: ""


class DamagedError(Exception):
    """Broken code has left the checkout in a state in which no run can be trusted."""


class Bench:
    """`seconds` has the time of each suite's last pass here."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.seconds: dict[Suite, float] = {}
        self.is_damaged = False

    def hang_limit(self, suite: Suite) -> float:
        return 3 * self.seconds[suite] + _SECONDS_OF_SLACK

    def run(
        self,
        suite: Suite,
        limit: float,
        edits: Mapping[str, bytes] | None = None,
        broken: Source | None = None,
        *,
        thorough: bool = False,
    ) -> Run:
        originals = {path: self._replace(path, content) for path, content in (edits or {}).items()}
        try:
            outcome = self.place.run(
                for_a_trial(suite.thorough if thorough else suite.quick), limit
            )
        finally:
            for path, content in originals.items():
                self._replace(path, content)
        run = read_run(outcome, suite, self.place.root, broken)
        if edits:  # Only a control run's log is ever shown.
            os.unlink(outcome.log_path)
        if run.passed:
            self.seconds[suite] = outcome.seconds
            suite.passes += 1
        return run

    def _replace(self, path: str, content: bytes) -> bytes:
        """This process is in no sandbox, so it follows no link that the broken code planted."""
        if not is_plain_file(self.place.root, path):
            raise DamagedError
        file = Path(self.place.root, path)
        before, mode = file.read_bytes(), stat.S_IMODE(file.stat().st_mode)
        file.unlink()
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
            stream.write(content)
        # Python's cache would miss a file of the same size that is replaced within the second.
        if not (cache := file.with_name("__pycache__")).is_symlink():
            for compiled in cache.glob(f"{glob.escape(file.stem)}.*.pyc"):
                compiled.unlink()
        return before
