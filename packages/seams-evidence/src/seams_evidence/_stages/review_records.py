"""Receipts for reviews. They are about content alone, so every work tree shares them."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

from seams_evidence._stages.journal import Journal

VERDICTS = ("clean", "findings", "waived")

_KEPT = 1000


@dataclass(frozen=True)
class Review:
    """How one review of one piece of content ended.

    subject: the code's fingerprint, or the hash of `document`.
    findings: the open ones, a line each.
    note: a waiver's reason, or a second model's name.
    commit, base: where the reviewed change ended and began.
    work: the branch, whose rejections close its findings.
    """

    axis: str
    subject: str
    verdict: str
    findings: list[str] = field(default_factory=list)
    note: str = ""
    document: str | None = None
    commit: str | None = None
    base: str | None = None
    work: str = ""
    time: float = 0.0


class Reviews:
    def __init__(self, common_dir: str) -> None:
        self._journal = Journal(common_dir, "reviews", _KEPT)

    def all(self) -> list[Review]:
        """Oldest first."""
        return [Review(**stored) for stored in self._journal.read()]

    def add(self, review: Review) -> None:
        self._journal.append(asdict(review))
