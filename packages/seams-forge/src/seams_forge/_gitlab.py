"""GitLab, through `glab`.

A review is posted note by note. The draft notes API is never called, because publishing drafts
together would publish the ones that the user is still writing.
"""

from __future__ import annotations

import re
from functools import partial
from typing import Any
from urllib.parse import quote

from seams_facts.command_line import say
from seams_forge._client import Client
from seams_forge._errors import ForgeError, NoAnswerError, RefusedError
from seams_forge._interface import Pace
from seams_forge._markers import digest, keys_in, marked
from seams_forge._waiting import Patience
from seams_forge.markdown import code_span, inert, permalink
from seams_forge.model import (
    CiResult,
    CiState,
    InlineComment,
    Issue,
    Note,
    Permissions,
    Project,
    Proposal,
    PullRequest,
    Submission,
    Target,
    Thread,
    Write,
)

_DEVELOPER = 30
_APPROVAL = "approval"
_CI_STATES: dict[str, CiState] = {
    "success": "passed",
    "failed": "failed",
    "canceled": "skipped",
    "skipped": "skipped",
}


class GitLab:
    credential_helper = "!glab auth git-credential"
    # GitLab.com allows 60 notes a minute, the user's own included.
    pace = Pace(gap=0, windows={60: 50})

    def __init__(self, host: str) -> None:
        # glab's --hostname takes no port.
        self.client = Client(host, ["glab", "api"], {"GITLAB_HOST": host})
        self._remembered: dict[str, Any] = {}
        self._pushers: dict[tuple[Project, str], bool] = {}

    def viewer(self) -> str:
        return str(self._get_once("user")["username"])

    def open_numbers(self, project: Project) -> list[int]:
        return [request["iid"] for request in self._open(project) if not request["draft"]]

    def requested_numbers(self, project: Project) -> list[int]:
        return [request["iid"] for request in self._open(project, reviewer_username=self.viewer())]

    def pin(self, target: Target) -> PullRequest:
        return self._pull_request(self.client.get(_path(target)))

    def merge_base(self, pull: PullRequest, base_tip: str) -> str | None:
        return pull.base_hint or None

    def linked_issues(self, pull: PullRequest) -> list[Issue]:
        listings = (f"{_path(pull)}/{name}" for name in ("closes_issues", "related_issues"))
        found = (issue for path in listings for issue in self.client.get_if_allowed(path) or ())
        # An outside tracker's issue has only an id and a title.
        issues = (
            Issue(issue.get("web_url", ""), issue["title"], issue.get("description") or "")
            for issue in found
        )
        return list(dict.fromkeys(issues))

    def permissions(self, pull: PullRequest) -> Permissions:
        viewer = self.viewer()
        can_push = self._can_push(pull.project, viewer)
        return Permissions(viewer, can_push, self._can_push(pull.project, pull.author))

    def ci_results(self, pull: PullRequest) -> list[CiResult]:
        pipeline = self.client.get(_path(pull)).get("head_pipeline")
        if not pipeline:
            return []
        if not self._is_of_head(pull, pipeline["sha"]):
            say(f"{pull.label}: GitLab's last pipeline is an older commit's, and is left out.")
            return []
        state = _CI_STATES.get(pipeline["status"], "pending")
        return [CiResult("pipeline", state, pipeline["web_url"])]

    def _is_of_head(self, pull: PullRequest, commit: str) -> bool:
        """A pipeline for merged results runs on a merge of the head into the base."""
        if commit == pull.head_sha:
            return True
        found = self.client.get_if_allowed(f"{_project(pull.project)}/repository/commits/{commit}")
        return bool(found) and pull.head_sha in found["parent_ids"][1:]

    def posted_reviews(self, pull: PullRequest) -> dict[str, str]:
        posted = self._posted_notes(pull)
        approvers = self.client.get(f"{_path(pull)}/approvals")["approved_by"]
        if any(approver["user"]["username"] == self.viewer() for approver in approvers):
            posted[_APPROVAL] = pull.url
        return posted

    def check_no_pending_review(self, pull: PullRequest) -> None:
        """Notes that are posted directly never meet the user's drafts."""

    def review_writes(self, pull: PullRequest, review: Submission) -> list[Write]:
        writes = []
        for comment in review.comments:
            key = "note:" + digest(pull.head_sha, comment.path, comment.line, comment.body)
            writes.append(Write((key, review.keys[0]), partial(self._comment, pull, comment, key)))
        writes.append(Write(review.keys[:1], partial(self._summarise, pull, review)))
        if review.event == "approve":
            writes.append(Write((_APPROVAL,), partial(self._approve, pull)))
        return writes

    def threads(self, pull: PullRequest) -> list[Thread]:
        discussions = self.client.items(f"{_path(pull)}/discussions")
        versions = self.client.items(f"{_path(pull)}/versions")
        return [_thread(pull, d, versions) for d in discussions if d["notes"][0]["resolvable"]]

    def recent_commits(self, pull: PullRequest) -> list[str]:
        return [commit["id"] for commit in reversed(self.client.items(f"{_path(pull)}/commits"))]

    def reply(self, pull: PullRequest, thread: Thread, body: str, key: str) -> Write:
        listing = f"discussions/{thread.id}/notes"
        return Write((key,), partial(self._note, pull, listing, marked(inert(body), key)))

    def resolve(self, pull: PullRequest, thread: Thread, key: str) -> Write:
        def send() -> str:
            self.client.write("PUT", f"{_path(pull)}/discussions/{thread.id}", {"resolved": True})
            return thread.notes[0].url

        return Write((key,), send)

    def review_requests(self, pull: PullRequest) -> dict[str, str]:
        return self._posted_notes(pull)

    def request_review(self, pull: PullRequest, reviewer: str) -> Write:
        # REST has no call for this. Where the action is not allowed, the mention still arrives.
        key = "request:" + digest(pull.head_sha, reviewer)
        body = f"/request_review @{reviewer}\n\n@{reviewer}, this is ready for another look."
        return Write((key,), partial(self._note, pull, "notes", marked(body, key)))

    def default_branch(self, project: Project) -> str:
        return str(self._get_once(_project(project))["default_branch"])

    def branch_head(self, project: Project, branch: str) -> str | None:
        path = f"{_project(project)}/repository/branches/{quote(branch, safe='')}"
        found = self.client.get_if_allowed(path)
        return found["commit"]["id"] if found else None

    def pulls_from(self, project: Project, source: Project, branch: str) -> list[PullRequest]:
        return [
            self._pull_request(request)
            for request in self._open(project, source_branch=branch)
            if request["source_project_id"] == self._get_once(_project(source))["id"]
        ]

    def propose(self, proposal: Proposal, key: str) -> Write:
        request = {
            "title": f"Draft: {proposal.title}" if proposal.is_draft else proposal.title,
            "description": inert(proposal.body),
            "source_branch": proposal.branch,
            "target_branch": proposal.base_branch,
            "target_project_id": self._get_once(_project(proposal.project))["id"],
        }
        path = f"projects/{self._get_once(_project(proposal.source))['id']}/merge_requests"
        return Write((key,), lambda: self.client.write("POST", path, request)["web_url"])

    def _get_once(self, path: str) -> Any:
        if path not in self._remembered:
            self._remembered[path] = self.client.get(path)
        return self._remembered[path]

    def _open(self, project: Project, **query: str) -> list[Any]:
        return self.client.items(f"{_project(project)}/merge_requests", state="opened", **query)

    def _can_push(self, project: Project, name: str) -> bool:
        if (project, name) not in self._pushers:
            try:
                members = self.client.items(f"{_project(project)}/members/all", query=name)
            except RefusedError:
                members = []
            self._pushers[project, name] = any(
                member["username"] == name and member["access_level"] >= _DEVELOPER
                for member in members
            )
        return self._pushers[project, name]

    def _pull_request(self, data: Any) -> PullRequest:
        web_url = data["web_url"].rpartition("/-/merge_requests/")[0]
        path = data["references"]["full"].rpartition("!")[0]
        return PullRequest(
            project=Project("gitlab", self.client.host, path),
            number=data["iid"],
            url=data["web_url"],
            title=data["title"],
            description=data["description"] or "",
            author=data["author"]["username"],
            state=data["state"] if data["state"] in ("merged", "closed") else "open",
            is_draft=data["draft"],
            head_sha=data["sha"] or "",
            from_fork=data["source_project_id"] != data["target_project_id"],
            base_branch=data["target_branch"],
            base_hint=(data.get("diff_refs") or {}).get("base_sha") or "",
            clone_url=f"{web_url}.git",
            head_ref=f"refs/merge-requests/{data['iid']}/head",
            web_url=web_url,
        )

    def _posted_notes(self, pull: PullRequest) -> dict[str, str]:
        discussions = self.client.items(f"{_path(pull)}/discussions")
        notes = (_note(pull, note) for found in discussions for note in found["notes"])
        return keys_in(notes, self.viewer())

    def _note(self, pull: PullRequest, listing: str, body: str, **more: object) -> str:
        made = self.client.write("POST", f"{_path(pull)}/{listing}", {"body": body, **more})
        return f"{pull.url}#note_{made.get('notes', [made])[0]['id']}"

    def _comment(self, pull: PullRequest, comment: InlineComment, key: str) -> str:
        body = marked(inert(comment.body), key)
        lines = {"old_line": comment.old_line, "new_line": comment.new_line}
        position = {
            **self._diff_refs(pull),
            **{name: line for name, line in lines.items() if line},
            "position_type": "text",
            "old_path": comment.old_path,
            "new_path": comment.path,
        }
        try:
            return self._note(pull, "discussions", body, position=position)
        except RefusedError as refusal:
            if refusal.status != 400:
                raise
        place = f"{comment.path}:{comment.line}"
        say(f"{pull.label}: GitLab's diff has no line {place!r}, so that comment links to it.")
        is_old = comment.side == "old"
        commit, path = (
            (pull.base_hint, comment.old_path) if is_old else (pull.head_sha, comment.path)
        )
        link = permalink("gitlab", pull.url, commit, path, comment.start_line, comment.line)
        return self._note(pull, "discussions", f"[{code_span(place)}]({link})\n\n{body}")

    def _diff_refs(self, pull: PullRequest) -> Any:
        """They are missing for some seconds after a merge request is opened or pushed to."""
        key = f"{pull.url}@{pull.head_sha}"
        patience = Patience(self.client.wait_limit)
        while key not in self._remembered:
            refs = self.client.get(_path(pull))["diff_refs"]
            if refs and refs["head_sha"] == pull.head_sha:
                self._remembered[key] = refs
            else:
                patience.wait_out(NoAnswerError(f"GitLab has no diff of {pull.label} yet."))
        return self._remembered[key]

    def _summarise(self, pull: PullRequest, review: Submission) -> str:
        body = marked(inert(review.body), *review.keys)
        if review.event != "request-changes":
            return self._note(pull, "notes", body)
        reviewers = [user["username"] for user in self.client.get(_path(pull))["reviewers"]]
        body = f"**Changes requested.**\n\n{body}"
        if self.viewer() in reviewers:
            return self._note(pull, "notes", f"/request_changes\n\n{body}")
        say(f"{pull.label}: you are not one of its reviewers, so changes are asked in a thread.")
        return self._note(pull, "discussions", body)

    def _approve(self, pull: PullRequest) -> str:
        try:
            self.client.write(
                "POST", f"{_path(pull)}/approve", {"sha": pull.head_sha}, "approved_by"
            )
        except RefusedError as refusal:
            why = "its head has moved" if refusal.status == 409 else "you may not approve it"
            raise ForgeError(f"The notes are posted, but not the approval: {why}.") from None
        return pull.url


def _project(project: Project) -> str:
    return f"projects/{quote(project.path, safe='')}"


def _path(pull: PullRequest | Target) -> str:
    return f"{_project(pull.project)}/merge_requests/{pull.number}"


def _note(pull: PullRequest, note: Any) -> Note:
    author = note["author"]
    is_bot = bool(re.match(r"(project|group)_\d+_bot", author["username"]))
    return Note(author["username"], note["body"], f"{pull.url}#note_{note['id']}", is_bot)


def _thread(pull: PullRequest, discussion: Any, versions: list[Any]) -> Thread:
    notes = [note for note in discussion["notes"] if not note["system"]]
    position = notes[0].get("position") or {}
    # GitLab carries a position along to each new head for as long as its line survives.
    is_outdated = position.get("head_sha", pull.head_sha) != pull.head_sha
    earlier = [version for version in versions if version["created_at"] <= notes[0]["created_at"]]
    return Thread(
        id=discussion["id"],
        path=position.get("new_path"),
        line=position.get("new_line") or position.get("old_line"),
        commit=max(earlier, key=lambda version: version["id"])["head_commit_sha"]
        if earlier
        else "",
        is_resolved=all(note["resolved"] for note in notes if note["resolvable"]),
        is_outdated=is_outdated,
        can_reply=True,
        can_resolve=True,
        notes=tuple(_note(pull, note) for note in notes),
    )
