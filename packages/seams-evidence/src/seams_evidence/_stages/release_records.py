"""What a release stores: the proof, row by row, of each stage after integration."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field

from seams_evidence._stages.journal import Journal
from seams_facts.snapshots import Code

RELEASE_ROWS = {
    "release-ready": {
        "artifact": "what the repository's build made, named by version and SHA",
        "configuration": "configuration and secrets, checked for each environment",
        "migration": "expand and contract, and the rehearsed restore",
        "abort": "the conditions that stop the rollout",
        "rollback": "the exact way back",
        "audit": "the dependency audit",
        "secret-scan": "the scan for secrets",
        "accessibility": "the accessibility check",
        "load": "the load check",
        "smoke-plan": "the journeys to run after the deploy",
    },
    "deployed": {
        "approval": "the yes that named candidate, environment and target",
        "running-version": "what shows that the running version is the candidate",
        "smoke": "how the smoke journeys ended",
        "logs": "what the logs showed",
    },
    "operated": {
        "monitoring": "what watches it",
        "alert-owner": "who is told when it breaks",
        "runbook": "where the runbook is",
        "follow-ups": "what is left to do",
    },
}
ALWAYS_APPLY = (
    "artifact",
    "abort",
    "rollback",
    "smoke-plan",
    "approval",
    "running-version",
    "smoke",
    "alert-owner",
)

_KEPT = 500


@dataclass(frozen=True)
class ReleaseRecord:
    """One stage's proof for one fingerprint. With `withdrawn`, it takes the earlier one back."""

    stage: str
    fingerprint: str
    commit: str | None
    rows: dict[str, str] = field(default_factory=dict)
    target: str = ""
    environments: list[str] = field(default_factory=list)
    withdrawn: str = ""
    time: float = 0.0


class Releases:
    def __init__(self, common_dir: str) -> None:
        self._journal = Journal(common_dir, "releases", _KEPT)

    def all(self) -> list[ReleaseRecord]:
        """Oldest first."""
        return [ReleaseRecord(**each) for each in self._journal.read()]

    def of(self, code: Code) -> list[ReleaseRecord]:
        return [each for each in self.all() if code.is_named_by(each.fingerprint, each.commit)]

    def add(self, record: ReleaseRecord) -> None:
        self._journal.append(asdict(record))


def latest_record(
    records: list[ReleaseRecord], stage: str, environment: str | None = None
) -> ReleaseRecord | None:
    for record in reversed(records):
        if record.stage == stage and environment in (None, *record.environments):
            return record
    return None


def reason_not_applicable(proof: str) -> str | None:
    """The reason after `n/a`, which may be empty, or None for a row that claims a proof."""
    waved_off = re.fullmatch(r"(?:n/a|not applicable)\b\W*(.*)", proof, re.IGNORECASE)
    return waved_off[1] if waved_off else None
