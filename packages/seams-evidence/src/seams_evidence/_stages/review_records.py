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
    note: a waiver's reason, or the reviewer's name.
    commit, base: where the reviewed change ended and began.
    work: the branch, whose rejections close its findings.
    self_reported: whether an agent typed it in, so that it is only that agent's word.
    rejected: the findings that were rejected, each with the reason. Filled in on reading.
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
    self_reported: bool = False
    rejected: list[str] = field(default_factory=list)

    @property
    def is_observed(self) -> bool:
        """Whether a reviewer or a person is known to have given this verdict."""
        return self.verdict != "waived" and not self.self_reported


class Reviews:
    def __init__(self, common_dir: str) -> None:
        self._journal = Journal(common_dir, "reviews", _KEPT)

    def all(self) -> list[Review]:
        """Oldest first."""
        return [Review(**stored) for stored in self._journal.read()]

    def add(self, review: Review) -> None:
        self._journal.append(asdict(review))

    def mark_self_reported(self, since: float) -> None:
        """For what was typed in since a moment. A reviewer's own record names its reviewer."""
        self._journal.amend(
            lambda r: r["time"] >= since and (r["verdict"] == "waived" or not r["note"]),
            self_reported=True,
        )
