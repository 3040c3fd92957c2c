"""What the forges have in common. A GitLab merge request is a pull request here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

__all__ = [
    "Event",
    "InlineComment",
    "Kind",
    "Permissions",
    "Project",
    "Proposal",
    "PullRequest",
    "Side",
    "Submission",
    "Target",
    "Thread",
]

Kind = Literal["github", "gitlab"]
Event = Literal["comment", "approve", "request-changes"]
Side = Literal["old", "new"]
CiState = Literal["passed", "failed", "pending", "skipped"]


@dataclass(frozen=True)
class Project:
    """A repository on a forge."""

    kind: Kind
    host: str
    path: str

    def is_same(self, other: Project) -> bool:
        return (self.host, self.path.lower()) == (other.host, other.path.lower())


@dataclass(frozen=True)
class Target:
    """The name of a pull request."""

    project: Project
    number: int

    @property
    def label(self) -> str:
        return f"{self.project.path}#{self.number}"

    def is_same(self, other: Target) -> bool:
        return self.number == other.number and self.project.is_same(other.project)


@dataclass(frozen=True)
class PullRequest:
    """A pull request at one head. `project` is the base repository under its present name."""

    project: Project
    number: int
    url: str
    title: str
    description: str
    author: str
    state: Literal["open", "closed", "merged"]
    is_draft: bool
    head_sha: str
    from_fork: bool
    base_branch: str
    # Some commit of the base branch from before any merge. It need not be the merge-base.
    base_hint: str
    clone_url: str
    head_ref: str
    web_url: str

    @property
    def target(self) -> Target:
        return Target(self.project, self.number)

    @property
    def label(self) -> str:
        return self.target.label

    @property
    def base_ref(self) -> str:
        return f"refs/heads/{self.base_branch}"


@dataclass(frozen=True)
class Issue:
    url: str
    title: str
    body: str


@dataclass(frozen=True)
class Permissions:
    """Who can push to a pull request's base repository."""

    viewer: str
    viewer_can_push: bool
    author_can_push: bool


@dataclass(frozen=True)
class CiResult:
    name: str
    state: CiState
    url: str


@dataclass(frozen=True)
class InlineComment:
    """A comment on `start_line..line` of one side, all within one hunk."""

    path: str
    old_path: str
    side: Side
    start_line: int
    line: int
    # The last line's number on each side. Only an unchanged line has both.
    old_line: int | None
    new_line: int | None
    body: str


@dataclass(frozen=True)
class Submission:
    """A review to post. It is there already if its first key is; its body carries them all."""

    event: Event
    body: str
    comments: tuple[InlineComment, ...]
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Note:
    author: str
    body: str
    url: str
    is_bot: bool = False


@dataclass(frozen=True)
class Thread:
    id: str
    path: str | None
    line: int | None
    # The head that the thread was started on, if the forge still knows it.
    commit: str
    is_resolved: bool
    is_outdated: bool
    can_reply: bool
    can_resolve: bool
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Proposal:
    """A pull request that is about to be opened."""

    project: Project
    base_branch: str
    source: Project
    branch: str
    title: str
    body: str
    is_draft: bool


@dataclass(frozen=True)
class Write:
    """One request that changes something, not yet sent. `send` returns the address of what it made.

    It is needless once the forge shows any of `keys`. `cost` counts the comments that it creates.
    """

    keys: tuple[str, ...]
    send: Callable[[], str]
    cost: int = 1
