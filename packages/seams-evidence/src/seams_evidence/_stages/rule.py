"""The rule for the highest stage that the evidence supports. It reads and writes nothing."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from seams_evidence._receipts.evidence import OUTDATED, Gap, evidence_gaps
from seams_evidence._receipts.proofs import Proof
from seams_evidence._receipts.store import Evidence, Receipt
from seams_evidence._related.scope import Scope
from seams_evidence._stages.proof_rule import proof_rows
from seams_evidence._stages.release_records import (
    ReleaseRecord,
    latest_record,
    reason_not_applicable,
)
from seams_evidence._stages.review_rule import Reviewing, not_reviewed, review_rows
from seams_evidence._stages.rows import Row, some_are
from seams_evidence._verify.unchecked import Unchecked
from seams_gate.text import listed

STAGES = ("built", "integrated", "release-ready", "deployed", "operated")
_PATHS_TO_STAGE = 20
_FAILS_ON_BASE = "it fails on the merge-base too"


@dataclass(frozen=True)
class Observed:
    """What is known about the code in a work tree.

    start: the commit where the change began.
    ignoring: how to have git ignore those of the `uncommitted` paths that tools left.
    commit_alone: whether the commit is judged apart from the work tree, which has `left_out` too.
    checks: the names of those that the change calls for. A release needs `all_checks`.
    suites: those of `all_checks` that run tests.
    needs_tests: whether code changed in a project that has tests, runnable here or not.
    weakened: a phrase for each earlier test that was removed, skipped, or changed after it failed.
    on_base: how the base branch has this code, or nothing when it does not.
    """

    commit: str | None
    evidence: Evidence
    start: str | None = None
    uncommitted: list[str] = field(default_factory=list)
    uncommitted_docs: list[str] = field(default_factory=list)
    ignoring: str = ""
    commit_alone: bool = False
    left_out: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    all_checks: list[str] = field(default_factory=list)
    suites: list[str] = field(default_factory=list)
    needs_tests: bool = False
    weakened: list[str] = field(default_factory=list)
    unchecked: Unchecked = field(default_factory=Unchecked)
    proof: Proof | None = None
    needs_proof: bool = False
    reviewing: Reviewing = field(default_factory=Reviewing)
    base_branch: str | None = None
    base_is_here: bool = True
    on_base: str = ""
    releases: list[ReleaseRecord] = field(default_factory=list)

    def command(self, words: str, after: str = "") -> str:
        """A seams command, in backticks, that speaks of this same code."""
        option = f" --commit {str(self.commit)[:12]}" if self.commit_alone else ""
        return f"`seams {words}{option}{after}`"


@dataclass(frozen=True)
class Assessment:
    """The stage reached (None before `built`), and every row up to the stage after it."""

    stage: str | None
    next: str | None
    rows: list[Row]
    commit: str | None
    fingerprint: str
    start: str | None
    not_checked: list[str]
    on_base: str = ""

    @property
    def lacks(self) -> list[Row]:
        return [row for row in self.rows if row.blocks]

    def reached(self, stage: str) -> bool:
        return self.stage is not None and STAGES.index(self.stage) >= STAGES.index(stage)


def assess(observed: Observed) -> Assessment:
    needs = (_built, _integrated, _release_ready, _deployed, _operated)
    reached = following = None
    rows: list[Row] = []
    for stage, rows_of in zip(STAGES, needs):
        rows += rows_of(observed)
        if any(row.blocks for row in rows):
            following = stage
            break
        reached = stage
    code = (observed.commit, observed.evidence.fingerprint, observed.start)
    return Assessment(
        reached, following, rows, *code, _not_checked(observed, rows), observed.on_base
    )


def _built(observed: Observed) -> Iterator[Row]:
    if observed.commit is None:
        yield Row("built", "commit", "", "missing", "there is none yet", "Commit the work.")
    elif observed.uncommitted:
        paths = [*observed.uncommitted, *observed.uncommitted_docs]
        detail = f"{some_are(paths, _PATHS_TO_STAGE)} not committed"
        move = observed.ignoring or (
            "Commit what is this work's; `seams verify --commit HEAD` leaves out the rest."
        )
        yield Row("built", "commit", "", "missing", detail, move)
    else:
        since = f", for the change since {observed.start[:12]}" if observed.start else ""
        left_out = [*observed.left_out, *observed.uncommitted_docs]
        apart = f"; uncommitted {some_are(left_out)} left out" if left_out else ""
        yield Row("built", "commit", "", "met", observed.commit[:12] + since + apart)
    yield from _check_rows(observed)
    yield from _unchecked_rows(observed)
    prove = observed.command("prove", f" --base {observed.start[:12]}" if observed.start else "")
    yield from proof_rows(observed.proof, observed.start, observed.needs_proof, prove)
    yield from review_rows(observed.reviewing, observed.command("review second"))


def _check_rows(observed: Observed) -> Iterator[Row]:
    evidence = observed.evidence
    if not observed.all_checks:
        # Where a repository has no checks, "all of them pass" would prove nothing.
        yield from map(_receipt_row, evidence.passing + evidence.already_failing)
        yield from (_gap_row(observed, gap) for gap in evidence_gaps(evidence))
        return
    # A check that the change does not call for still counts once it has run.
    failed = {run.check for run in evidence.failing} | {debt.check for debt in evidence.owed}
    ran = [name for name in observed.all_checks if evidence.full(name) or name in failed]
    others = [debt.check for debt in evidence.owed]
    for name in dict.fromkeys(observed.checks + ran + others):
        if gaps := evidence_gaps(evidence, [name]):
            yield _gap_row(observed, gaps[0])
        elif receipt := evidence.full(name):
            yield _receipt_row(receipt)


def _unchecked_rows(observed: Observed) -> Iterator[Row]:
    if observed.needs_tests and observed.all_checks and not _has_test_run(observed):
        words = f"verify {shlex.quote(observed.suites[0])}" if observed.suites else "verify"
        command = observed.command(words, "" if observed.suites else " -- COMMAND")
        detail = "the project has tests, and none has run on this code"
        yield Row("built", "check", "", "missing", detail, f"Run some with {command}.")
    elif observed.all_checks and not set(observed.checks) & set(observed.suites):
        untested = (gap for gap in evidence_gaps(observed.evidence) if gap.state == "untested")
        yield from (_gap_row(observed, gap) for gap in untested)
    for phrase in observed.unchecked.phrases():
        yield Row("built", "tests", "", "unchecked", phrase)
    if observed.weakened:
        yield Row("built", "tests", "", "weakened", listed(observed.weakened, 10, "; "))
    if names := observed.unchecked.left_to_ci:
        yield Row("built", "unsupported", "", "left-to-ci", listed(names))


def _has_test_run(observed: Observed) -> bool:
    """Whether a suite has its own row, or a command that ran tests has passed."""
    evidence = observed.evidence
    if any(name in observed.checks or evidence.full(name) for name in observed.suites):
        return True
    runs = evidence.passing + evidence.already_failing
    return any(Scope(*run.scope or ()).has_tests for run in runs)


def _receipt_row(receipt: Receipt) -> Row:
    if receipt.outcome == "passed":
        detail = f"passed in {receipt.duration:.1f} s"
        counts = f": {receipt.counts()}" if receipt.passed else ""
        return Row("built", "check", receipt.check, "met", detail + counts)
    names = f": {listed([name for name, _ in receipt.failures])}" if receipt.failures else ""
    return Row("built", "check", receipt.check, receipt.outcome, _FAILS_ON_BASE + names)


def _gap_row(observed: Observed, gap: Gap, stage: str = "built") -> Row:
    name, move = gap.check, f"Run {observed.command('verify ' + shlex.quote(gap.check))}."
    if gap.state == "running":
        return Row(stage, "check", name, "missing", "it is still running", "Wait for it.")
    if gap.state in ("failed", "failed-moving", "already-failing"):
        return Row(stage, "check", name, "failed", _failure(gap), "Mend it, and run it again.")
    if gap.state == "owed":
        return Row(stage, "check", name, "failed", str(gap), "Mend it, and run it again.")
    if gap.state == "untested":
        return Row(stage, "tests", "", "missing", str(gap), "Run `seams verify --related`.")
    state = "missing" if gap.state == "missing" else "stale"
    if not observed.all_checks:
        detail = "the repository declares no check, and no command has tested this code"
        move = f"Run {observed.command('verify', ' -- COMMAND')}."
        return Row(stage, "check", "", state, detail, move)
    detail = "it has not run in full" if state == "missing" else "the code changed since it ran"
    is_outdated = gap.receipt and gap.receipt.fingerprint.startswith(OUTDATED)
    return Row(stage, "check", name, state, str(gap) if is_outdated else detail, move)


def _failure(gap: Gap) -> str:
    if gap.state == "already-failing":
        return f"{_FAILS_ON_BASE}, which blocks a release"
    status = gap.receipt.exit_status
    detail = "it hit its time limit" if status is None else f"exit status {status}"
    detail = gap.receipt.counts() if gap.receipt.by_summary and gap.receipt.failed else detail
    detail += " in a narrow run" if gap.receipt.narrow else ""
    return detail + (", and the code changed as it ran" if gap.state == "failed-moving" else "")


def _not_checked(observed: Observed, rows: list[Row]) -> list[str]:
    """What the stage does not speak for."""
    shown = {row.name for row in rows if row.kind == "check"}
    phrases = [
        *observed.unchecked.phrases(),
        *observed.weakened,
        *(
            f"{row.title} ({row.state})"
            for row in rows
            if row.state in ("missing", "stale") and row.kind in ("check", "review")
        ),
    ]
    if uncalled := [name for name in observed.all_checks if name not in shown]:
        phrases.append(f"{listed(uncalled)} (untouched by the change)")
    if names := observed.unchecked.left_to_ci:
        phrases.append(f"{listed(names)} (left to CI)")
    if observed.left_out:
        phrases.append(f"{listed(observed.left_out)} (uncommitted, and left out)")
    return [*phrases, *not_reviewed(observed.reviewing)]


def _integrated(observed: Observed) -> Iterator[Row]:
    base = observed.base_branch
    if base is None:
        move = "Set base_branch in .claude/seams.toml."
        yield Row("integrated", "base", "", "missing", "no base branch was found", move)
    elif not observed.base_is_here:
        move = "Fetch it, or correct base_branch in .claude/seams.toml."
        yield Row("integrated", "base", base, "missing", "no such branch is here", move)
    elif observed.on_base:
        yield Row("integrated", "base", base, "met", observed.on_base)
    else:
        move = "Merge the work, or fetch if it was merged elsewhere."
        yield Row("integrated", "base", base, "missing", "it does not have this code", move)


def _release_ready(observed: Observed) -> Iterator[Row]:
    for gap in evidence_gaps(observed.evidence, observed.all_checks, for_release=True):
        yield _gap_row(observed, gap, "release-ready")
    yield from _record_rows(observed, "release-ready")


def _deployed(observed: Observed) -> Iterator[Row]:
    plan = latest_record(observed.releases, "release-ready")
    for environment in plan.environments if plan else ():
        yield from _record_rows(observed, "deployed", environment)


def _operated(observed: Observed) -> Iterator[Row]:
    return _record_rows(observed, "operated")


def _record_rows(observed: Observed, stage: str, environment: str | None = None) -> Iterator[Row]:
    record = latest_record(observed.releases, stage, environment)
    where = f" in {environment}" if environment else ""
    option = f" --environment {shlex.quote(environment)}" if environment else ""
    move = f"Prove it, then run {observed.command(f'stage record {stage}{option}')}."
    if record is None:
        yield Row(stage, "release", f"record{where}", "missing", "none is stored", move)
    elif record.withdrawn:
        detail = f"it was withdrawn: {record.withdrawn}"
        yield Row(stage, "release", f"record{where}", "failed", detail, move)
    else:
        plan = f", for {record.target} ({', '.join(record.environments)})" if record.target else ""
        detail = f"stored at {(record.commit or '')[:12]}{plan}"
        yield Row(stage, "release", f"record{where}", "met", detail)
        for name, proof in record.rows.items():
            state = "met" if reason_not_applicable(proof) is None else "waived"
            yield Row(stage, "release", name + where, state, proof)
