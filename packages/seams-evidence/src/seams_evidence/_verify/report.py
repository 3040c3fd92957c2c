"""What `seams verify` found, as a table and as JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from seams_evidence._receipts.store import ALREADY_FAILING, PASSED, Receipt
from seams_evidence._verify.unchecked import Unchecked
from seams_gate.text import as_data, listed

MOVED, COULD_NOT_RUN, SKIPPED = "moved", "could-not-run", "skipped"
NOT_CALLED_FOR = "the change does not touch its paths"
AFTER_A_FAILURE = "--fail-fast stopped before it"


@dataclass
class Result:
    """How one check ended. `receipt` is `stored`, `reused`, `joined`, `not stored` or None."""

    name: str
    outcome: str
    detail: str = ""
    narrow: bool = False
    receipt: str | None = None
    exit_status: int | None = None
    seconds: float | None = None
    log: str | None = None
    lines: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    failing_tests: list[str] = field(default_factory=list)
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None

    @property
    def ok(self) -> bool:
        return self.outcome in (PASSED, ALREADY_FAILING, SKIPPED)

    def take_counts(self, receipt: Receipt) -> None:
        self.passed, self.failed, self.skipped = receipt.passed, receipt.failed, receipt.skipped

    def row(self) -> tuple[str, ...]:
        name = as_data(self.name) + (" (narrow)" if self.narrow else "")
        seconds = "" if self.seconds is None else f"{self.seconds:.1f} s"
        return name, self.outcome, seconds, self.receipt or "none", self.detail


@dataclass
class Red:
    """What `--red` found. `tests` are the files that were taken to the base."""

    base: str
    tests: list[str]
    proven: bool = False
    failing_on_base: list[str] = field(default_factory=list)


@dataclass
class Report:
    """`notes` are sentences that the reader must not miss."""

    fingerprint: str
    results: list[Result]
    notes: list[str] = field(default_factory=list)
    red: Red | None = None
    unchecked: Unchecked = field(default_factory=Unchecked)

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.results) and (not self.red or self.red.proven)

    def table(self) -> str:
        ran = [result.row() for result in self.results if result.outcome != SKIPPED]
        rows = [("check", "result", "time", "receipt", ""), *ran] if ran else []
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += self._not_run()
        lines += [f"Unchecked: {phrase}." for phrase in self.unchecked.phrases()]
        return "\n".join([*lines, f"Fingerprint {self.fingerprint}", *self.notes])

    def _not_run(self) -> list[str]:
        skipped = [result for result in self.results if result.outcome == SKIPPED]
        groups = {
            "after a failure": [r.name for r in skipped if r.detail == AFTER_A_FAILURE],
            "untouched by the change": [r.name for r in skipped if r.detail == NOT_CALLED_FOR],
            "left to CI": self.unchecked.left_to_ci,
        }
        parts = [f"{listed(names)} ({why})" for why, names in groups.items() if names]
        return [f"Not run: {'; '.join(parts)}."] if parts else []

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}
