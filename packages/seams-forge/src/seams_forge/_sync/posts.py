"""Makes one issue or comment say what it should, however often it is tried."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from seams_forge._errors import NoAnswerError
from seams_forge._journal import Journal
from seams_forge._sync.issue_text import feature_key_in
from seams_forge._sync.trackers import Post, Tracker
from seams_forge.delivery import Delivery
from seams_forge.model import Project, Write
from seams_ledger import Document

# A forge may show an issue a little after one that was made later.
_OVERLAP = timedelta(hours=1)


@dataclass(frozen=True)
class Change:
    """`action` is create, update or none. `url` is empty for what is yet to be created."""

    what: str
    action: str
    url: str
    body: str


@dataclass(frozen=True)
class Upkeep:
    """`find` asks the forge each time. `body_from` gives back a body that is up to date."""

    what: str
    name: str
    tracker: Tracker
    find: Callable[[], Post | None]
    body_from: Callable[[str], str]
    create: Callable[[str], Post]

    def preview(self) -> Change:
        return self._change(self.find())

    def carry_out(self, journal: Journal) -> Change:
        seen: list[Change] = []

        def look() -> dict[str, str]:
            seen.append(self.preview())
            return {"current": seen[-1].url} if seen[-1].action == "none" else {}

        def send() -> str:
            # Neither forge has a conditional edit, so the text is read after all the waiting.
            change = self._change(post := self.find())
            if post is None:
                return self.create(change.body).url
            if change.action == "update" and not self.tracker.edit(post, change.body):
                raise NoAnswerError(f"The forge did not confirm the edit of {post.url}.")
            return post.url

        sent = Delivery(journal, self.name, look, lambda: None).send(Write(("current",), send))
        return Change(self.what, seen[0].action if sent.is_new else "none", sent.url, seen[-1].body)

    def _change(self, post: Post | None) -> Change:
        if post is None:
            return Change(self.what, "create", "", self.body_from(""))
        body = self.body_from(post.body)
        return Change(self.what, "none" if body == post.body else "update", post.url, body)


class IssueFinder:
    """Lists every issue once, and from then on only the new ones. Its file may be deleted."""

    def __init__(self, folder: str, project: Project, tracker: Tracker) -> None:
        name = hashlib.sha256(f"{project.host}/{project.path}".encode()).hexdigest()[:16]
        self._document = Document(Path(folder, f"issues-{name}.json"))
        self._tracker = tracker

    def find(self, key: str) -> Post | None:
        """The team's oldest issue with that marker."""
        self._list_new_issues()
        for path in self._document.read().get("issues", {}).get(key, []):
            post = self._tracker.issue(path)
            if post and self._tracker.is_by_the_team(post):
                return post
        return None

    def create(self, title: str, body: str) -> Post:
        """It is noted at once, in case a listing is slow to show it."""
        post = self._tracker.create_issue(title, body)
        with self._document as record:
            _note(record, post)
        return post

    def _list_new_issues(self) -> None:
        posts = self._tracker.issues(self._document.read().get("since"))
        with self._document as record:
            for post in posts:
                _note(record, post)
            if posts:
                newest = datetime.fromisoformat(posts[-1].created.replace("Z", "+00:00"))
                since = (newest - _OVERLAP - (newest.utcoffset() or timedelta())).isoformat()
                record["since"] = max(record.get("since", ""), f"{since[:19]}Z")


def _note(record: dict[str, Any], post: Post) -> None:
    if key := feature_key_in(post.body):
        paths = {post.path, *record.setdefault("issues", {}).get(key, [])}
        record["issues"][key] = sorted(paths, key=lambda path: (len(path), path))
