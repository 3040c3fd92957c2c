"""All that the rest of the package knows of a forge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from seams_forge._client import Client
from seams_forge.model import (
    CiResult,
    Issue,
    Permissions,
    Project,
    Proposal,
    PullRequest,
    Submission,
    Target,
    Thread,
    Write,
)


@dataclass(frozen=True)
class Pace:
    """The least gap between writes, and the most comments in each window of so many seconds."""

    gap: float
    windows: dict[int, int]


class Forge(Protocol):
    """One host. Nothing here changes the forge: a `Write` does, when it is sent."""

    client: Client
    credential_helper: str
    pace: Pace

    def viewer(self) -> str: ...

    def open_numbers(self, project: Project) -> list[int]:
        """The open pull requests that are not drafts."""

    def requested_numbers(self, project: Project) -> list[int]:
        """The open pull requests that wait for the viewer's review."""

    def pin(self, target: Target) -> PullRequest: ...

    def merge_base(self, pull: PullRequest, base_tip: str) -> str | None:
        """The commit that the forge's own diff starts from, if it will say."""

    def linked_issues(self, pull: PullRequest) -> list[Issue]: ...

    def permissions(self, pull: PullRequest) -> Permissions: ...

    def ci_results(self, pull: PullRequest) -> list[CiResult]: ...

    def posted_reviews(self, pull: PullRequest) -> dict[str, str]:
        """The keys of the review writes that have taken effect, each with an address."""

    def check_no_pending_review(self, pull: PullRequest) -> None:
        """Raise if a post would run into, or end up in, a review that the user is writing."""

    def review_writes(self, pull: PullRequest, review: Submission) -> list[Write]: ...

    def threads(self, pull: PullRequest) -> list[Thread]:
        """All threads with all their published notes, resolved ones included."""

    def recent_commits(self, pull: PullRequest) -> list[str]:
        """The pull request's own commits, oldest first: at least the newest 100."""

    def reply(self, pull: PullRequest, thread: Thread, body: str, key: str) -> Write: ...

    def resolve(self, pull: PullRequest, thread: Thread, key: str) -> Write: ...

    def review_requests(self, pull: PullRequest) -> dict[str, str]:
        """The keys of the `request_review` writes that stand."""

    def request_review(self, pull: PullRequest, reviewer: str) -> Write: ...

    def default_branch(self, project: Project) -> str: ...

    def branch_head(self, project: Project, branch: str) -> str | None: ...

    def pulls_from(self, project: Project, source: Project, branch: str) -> list[PullRequest]:
        """The open pull requests into `project` from one branch of `source`."""

    def propose(self, proposal: Proposal, key: str) -> Write: ...
