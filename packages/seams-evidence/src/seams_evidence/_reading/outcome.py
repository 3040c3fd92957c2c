"""How one run of a check ended."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    """How one run ended. `started` is seconds since the epoch.

    counted_failures: the closing line of a run that exits 0 although tests failed.
    """

    status: int
    seconds: float
    log_path: str
    timed_out: bool = False
    started: float = 0.0
    counted_failures: str = ""

    @property
    def passed(self) -> bool:
        return self.status == 0 and not self.counted_failures
