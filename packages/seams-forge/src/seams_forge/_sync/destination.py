"""The repository on a forge that a clone's events are delivered to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from seams_facts.credentials import without_secrets
from seams_facts.git import git_text, resolve_commit, run_git
from seams_forge._journal import Journal
from seams_forge._remotes import default_project
from seams_forge._sync.issue_text import FeatureIssue, issue_body, issue_title
from seams_forge._sync.parts import Version, find_block, marker, with_block, without_markers
from seams_forge._sync.posts import Change, IssueFinder, Upkeep
from seams_forge._sync.trackers import Post, tracker_for
from seams_forge.branches import current_branch, pulls_of
from seams_forge.delivery import sole_writer
from seams_forge.markdown import inert
from seams_forge.model import PullRequest

_EVIDENCE = "evidence"
_LONGEST_TABLE = 60_000


class ForgeDestination:
    """Outside `writing()` it only says what it would write."""

    def __init__(self, clone: Path, state_folder: str) -> None:
        self._clone = clone
        self._project = default_project(clone)
        self._tracker = tracker_for(self._project)
        self._issues = IssueFinder(state_folder, self._project, self._tracker)
        self._journal: Journal | None = None
        self.name = f"{self._project.host}/{self._project.path}"

    @contextmanager
    def writing(self) -> Iterator[None]:
        with sole_writer(self._tracker.forge) as self._journal:
            yield
        self._journal = None

    def update_issue(self, feature: FeatureIssue) -> Change:
        return self._keep(
            Upkeep(
                f"the issue of {feature.name}",
                f"{self.name} {feature.key}",
                self._tracker,
                partial(self._issues.find, feature.key),
                partial(issue_body, feature),
                partial(self._issues.create, issue_title(feature)),
            )
        )

    def open_pulls(self) -> list[PullRequest]:
        """The checked-out branch's, unless they have commits that this clone's HEAD lacks."""
        clone = self._clone
        if not git_text(clone, "branch", "--show-current") or not resolve_commit(clone, "HEAD"):
            return []
        branch = current_branch(clone)
        return [
            pull
            for pull in (pulls_of(clone, branch) if branch.project.is_same(self._project) else ())
            if pull.state == "open" and self._head_holds(pull.head_sha)
        ]

    def update_evidence(self, pull: PullRequest, table: str, *, may_replace: bool) -> Change:
        """`table` is Markdown in which the repository's text is escaped already."""
        if len(table) > _LONGEST_TABLE:
            table = table[:_LONGEST_TABLE].rpartition("\n")[0] + "\n\n*The rest is left out.*"
        if resolve_commit(self._clone, "HEAD") != pull.head_sha:
            table += "\n\nThat commit was not pushed yet when this was written."
        text = inert(without_markers(without_secrets(table)))

        def find() -> Post | None:
            opening = marker(_EVIDENCE)
            marked = (p for p in self._tracker.comments(pull) if opening in p.body.splitlines())
            return next(filter(self._tracker.is_by_the_team, marked), None)

        def body_from(body: str) -> str:
            shown = find_block(body, "table")
            if shown and (not may_replace or shown.shows(text)):
                return body
            return with_block(body or marker(_EVIDENCE), "table", Version(), text)

        create = partial(self._tracker.create_comment, pull)
        what = f"the evidence comment on {pull.label}"
        return self._keep(
            Upkeep(what, f"{pull.url} {_EVIDENCE}", self._tracker, find, body_from, create)
        )

    def _keep(self, upkeep: Upkeep) -> Change:
        return upkeep.carry_out(self._journal) if self._journal else upkeep.preview()

    def _head_holds(self, commit: str) -> bool:
        arguments = ("merge-base", "--is-ancestor", "--", commit, "HEAD")
        return run_git(self._clone, *arguments, accept=(0, 1, 128)).returncode == 0
