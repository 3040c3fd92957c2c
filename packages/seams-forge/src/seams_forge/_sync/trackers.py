"""Issues and pull request comments on each forge: texts that are found again and edited.

Search is never used. Its index lags behind a write, so it cannot show that nothing was written.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol
from urllib.parse import quote

from seams_forge._hosts import forge_for
from seams_forge._interface import Forge
from seams_forge.model import Project, PullRequest

_DEVELOPER = 30
_GONE = (404, 410)
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


@dataclass(frozen=True)
class Post:
    """An issue or a comment. `path` is where the API reads and edits it."""

    path: str
    url: str
    author: str
    body: str
    created: str
    association: str = ""


class Tracker(Protocol):
    """One repository. Listings are oldest first, so a new post cannot hide another in paging."""

    forge: Forge

    def issues(self, since: str | None) -> list[Post]:
        """Open and closed: all of them, or at least those made after a time."""

    def issue(self, path: str) -> Post | None:
        """None once it is deleted, or has moved to another repository."""

    def create_issue(self, title: str, body: str) -> Post: ...

    def comments(self, pull: PullRequest) -> list[Post]: ...

    def create_comment(self, pull: PullRequest, body: str) -> Post: ...

    def edit(self, post: Post, body: str) -> bool:
        """Whether the answer shows a change: a redirected edit comes back as a read."""

    def is_by_the_team(self, post: Post) -> bool:
        """Anyone can copy a marker, so only the viewer's and those of people who can push count."""


def tracker_for(project: Project) -> Tracker:
    return _GitHubTracker(project) if project.kind == "github" else _GitLabTracker(project)


class _GitHubTracker:
    def __init__(self, project: Project) -> None:
        self.forge = forge_for(project)
        self._project = project

    @cached_property
    def _about(self) -> Any:
        return self.forge.client.get(f"repos/{self._project.path}")

    @property
    def _home(self) -> str:
        # A write to a repository's old name is redirected, and then not made.
        return f"repos/{self._about['full_name']}"

    def issues(self, since: str | None) -> list[Post]:
        query = {"state": "all", "sort": "created", "direction": "asc"}
        if since:
            query["since"] = since
        found = self.forge.client.items(f"{self._home}/issues", **query)
        return [self._issue(each) for each in found if "pull_request" not in each]

    def issue(self, path: str) -> Post | None:
        found = self.forge.client.get_if_allowed(f"{self._home}/{path}", _GONE)
        is_here = found and found["html_url"].startswith(f"{self._about['html_url']}/")
        return self._issue(found) if is_here else None

    def create_issue(self, title: str, body: str) -> Post:
        request = {"title": title, "body": body}
        return self._issue(self.forge.client.write("POST", f"{self._home}/issues", request))

    def comments(self, pull: PullRequest) -> list[Post]:
        found = self.forge.client.items(f"{self._home}/issues/{pull.number}/comments")
        return [self._post(f"issues/comments/{each['id']}", each) for each in found]

    def create_comment(self, pull: PullRequest, body: str) -> Post:
        listing = f"{self._home}/issues/{pull.number}/comments"
        made = self.forge.client.write("POST", listing, {"body": body})
        return self._post(f"issues/comments/{made['id']}", made)

    def edit(self, post: Post, body: str) -> bool:
        answer = self.forge.client.write_back("PATCH", f"{self._home}/{post.path}", {"body": body})
        return bool(answer["body"] != post.body)

    def is_by_the_team(self, post: Post) -> bool:
        if post.author == self.forge.viewer():
            return True
        # Only someone who can push may ask about another's rights.
        if not self._about.get("permissions", {}).get("push"):
            return post.association in _INSIDERS
        path = f"{self._home}/collaborators/{quote(post.author)}/permission"
        return (self.forge.client.get_if_allowed(path, _GONE) or {}).get("permission") in (
            "admin",
            "write",
        )

    def _issue(self, data: Any) -> Post:
        return self._post(f"issues/{data['number']}", data)

    def _post(self, path: str, data: Any) -> Post:
        author = (data["user"] or {}).get("login", "ghost")
        body, association = data.get("body") or "", data.get("author_association", "")
        return Post(path, data["html_url"], author, body, data["created_at"], association)


class _GitLabTracker:
    def __init__(self, project: Project) -> None:
        self.forge = forge_for(project)
        self._project = project

    @cached_property
    def _home(self) -> str:
        # The id outlives a rename.
        about = self.forge.client.get(f"projects/{quote(self._project.path, safe='')}")
        return f"projects/{about['id']}"

    def issues(self, since: str | None) -> list[Post]:
        query = {"scope": "all", "order_by": "created_at", "sort": "asc"}
        if since:
            query["created_after"] = since
        found = self.forge.client.items(f"{self._home}/issues", **query)
        return [self._issue(each) for each in found]

    def issue(self, path: str) -> Post | None:
        found = self.forge.client.get_if_allowed(f"{self._home}/{path}", _GONE)
        return self._issue(found) if found else None

    def create_issue(self, title: str, body: str) -> Post:
        request = {"title": title, "description": body}
        return self._issue(self.forge.client.write("POST", f"{self._home}/issues", request))

    def comments(self, pull: PullRequest) -> list[Post]:
        listing = f"{self._home}/merge_requests/{pull.number}/notes"
        found = self.forge.client.items(listing, order_by="created_at", sort="asc")
        return [self._note(pull, each) for each in found if not each["system"]]

    def create_comment(self, pull: PullRequest, body: str) -> Post:
        listing = f"{self._home}/merge_requests/{pull.number}/notes"
        return self._note(pull, self.forge.client.write("POST", listing, {"body": body}))

    def edit(self, post: Post, body: str) -> bool:
        field = "description" if post.path.startswith("issues/") else "body"
        answer = self.forge.client.write_back("PUT", f"{self._home}/{post.path}", {field: body})
        return bool(answer[field] != post.body)

    def is_by_the_team(self, post: Post) -> bool:
        return post.author == self.forge.viewer() or any(
            member["username"] == post.author and member["access_level"] >= _DEVELOPER
            for member in self.forge.client.items(f"{self._home}/members/all", query=post.author)
        )

    def _issue(self, data: Any) -> Post:
        author, body = data["author"]["username"], data["description"] or ""
        return Post(f"issues/{data['iid']}", data["web_url"], author, body, data["created_at"])

    def _note(self, pull: PullRequest, data: Any) -> Post:
        path = f"merge_requests/{pull.number}/notes/{data['id']}"
        url = f"{pull.url}#note_{data['id']}"
        return Post(path, url, data["author"]["username"], data["body"], data["created_at"])
