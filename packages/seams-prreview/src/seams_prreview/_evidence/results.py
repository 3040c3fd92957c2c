"""What the checks and the trials showed."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from seams_ledger import Document

Status = Literal["passed", "failed", "could-not-run"]
Verdict = Literal[
    "ok",
    "weakened",
    "broken",
    "fixed",
    "already-broken",
    "flaky",
    "new",
    "removed",
    "could-not-run",
]


@dataclass(frozen=True)
class Run:
    """One run of one check on one side.

    `failures` are the tests that it names. They are not all after a load error or an early stop.
    `causes` holds a hash of why each one failed.
    """

    status: Status
    reason: str = ""
    failures: list[str] = field(default_factory=list)
    load_error: bool = False
    stopped_early: bool = False
    seconds: float = 0.0
    log: str = ""
    timed_out: bool = False
    alone: bool = False
    causes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CheckResult:
    """One check on both sides.

    new_failures: the tests that fail only on the head; None when that is unknown.
    confirmed: the head's failure was seen again while no other check ran.
    excerpt: the telling lines of the head's failing log, as the check printed them.
    lost_tests: a phrase for each of the baseline's tests that the head removed or skipped.
    """

    name: str
    command: str
    verdict: Verdict
    new_failures: list[str] | None = field(default_factory=list)
    note: str = ""
    confirmed: bool = False
    excerpt: str = ""
    base: list[Run] = field(default_factory=list)
    head: list[Run] = field(default_factory=list)
    lost_tests: list[str] = field(default_factory=list)

    @property
    def is_heads_fault(self) -> bool:
        """The head broke this check, or added it and fails it."""
        fails_own = self.verdict == "new" and self.head[-1].status == "failed"
        return self.verdict == "broken" or fails_own

    @property
    def blocks(self) -> bool:
        return self.is_heads_fault and self.confirmed


@dataclass(frozen=True)
class Results:
    """A finished run of all the checks. `bash` is the path and version that they ran under."""

    checks: list[CheckResult]
    bash: str
    sandboxed: bool

    @property
    def ran(self) -> bool:
        """Whether any check gave an answer about the head."""
        return any(run.status != "could-not-run" for check in self.checks for run in check.head)

    @property
    def awaits_confirming(self) -> bool:
        return any(check.is_heads_fault and not check.confirmed for check in self.checks)


@dataclass(frozen=True)
class Trial:
    """One `seams pr try`. `status` is None when the time limit ended it."""

    number: int
    side: str
    command: str
    status: int | None
    log: str


def _check_result(record: dict[str, Any]) -> CheckResult:
    sides = {side: [Run(**run) for run in record[side]] for side in ("base", "head")}
    return CheckResult(**{**record, **sides})


def save_results(folder: Path, results: Results) -> None:
    with Document(folder / "checks.json") as record:
        record.update(asdict(results))


def read_results(folder: Path) -> Results | None:
    """None until the checks have run to their end."""
    record = Document(folder / "checks.json").read()
    if not record:
        return None
    return Results(**{**record, "checks": [_check_result(check) for check in record["checks"]]})


def read_trials(folder: Path) -> list[Trial]:
    return [Trial(**trial) for trial in Document(folder / "trials.json").read().get("trials", [])]
