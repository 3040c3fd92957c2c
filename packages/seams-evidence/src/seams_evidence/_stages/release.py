"""Stores a release's proof, refusing what the evidence before it does not support."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from seams_evidence._findings.inputs import known_name, one_line
from seams_evidence._stages.assess import assessment_to_show, observe
from seams_evidence._stages.change import Change
from seams_evidence._stages.release_records import (
    ALWAYS_APPLY,
    RELEASE_ROWS,
    ReleaseRecord,
    Releases,
    latest_record,
    reason_not_applicable,
)
from seams_evidence._stages.rule import Assessment
from seams_ledger import SeamsError, WrongUseError


def read_rows(stage: str, given: Sequence[str]) -> dict[str, str]:
    """A stage's rows from `NAME=PROOF` arguments. Each is proven, or n/a with a reason."""
    needed = RELEASE_ROWS[stage]
    rows: dict[str, str] = {}
    for argument in given:
        label, equals, proof = argument.partition("=")
        if not equals:
            raise WrongUseError(f"--row {argument!r} has no proof: write it as NAME=PROOF.")
        name = known_name(label, needed, f"{stage} row")
        if name in rows:
            raise WrongUseError(f"The row {name} is given twice: join its proofs in one.")
        rows[name] = one_line(proof, f"The row {name}")
        reason = reason_not_applicable(rows[name])
        if reason is not None and name in ALWAYS_APPLY:
            raise WrongUseError(f"The row {name} always applies: give {needed[name]}.")
        if reason == "":
            raise WrongUseError(f'The row {name} needs a reason: write "{name}=n/a: why".')
    if missing := [f"{name} ({needed[name]})" for name in needed if name not in rows]:
        raise WrongUseError(f"{stage} needs a --row NAME=PROOF for: {'; '.join(missing)}.")
    return {name: rows[name] for name in needed}


def store_record(change: Change, record: ReleaseRecord) -> Assessment:
    """Store a record or a withdrawal, and say where that leaves the code."""
    observed = observe(change)
    record = replace(record, time=time.time())
    after = assessment_to_show(replace(observed, releases=[*observed.releases, record]))
    if record.withdrawn:
        environment = record.environments[0] if record.environments else None
        if latest_record(observed.releases, record.stage, environment) is None:
            raise SeamsError(
                f"This code has no such {record.stage} record to withdraw. "
                "If the code has changed since, pass --commit with the commit that was released."
            )
    else:
        # A deploy may be recorded while other environments still lack theirs.
        needed = "release-ready" if record.stage == "deployed" else record.stage
        if not after.reached(needed):
            reasons = " ".join(map(str, after.lacks))
            raise SeamsError(f"Not recorded, as the code is not yet {after.next}: {reasons}")
        plan = latest_record(observed.releases, "release-ready")
        if record.stage == "deployed" and plan and record.environments[0] not in plan.environments:
            raise WrongUseError(
                f"The release was made ready for {', '.join(plan.environments)}, not for "
                f"{record.environments[0]}: record release-ready again to add it."
            )
    Releases(change.repository.common_dir).add(record)
    return after
