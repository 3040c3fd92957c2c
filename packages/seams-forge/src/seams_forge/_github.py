"""GitHub and GitHub Enterprise, through `gh`."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import quote

from seams_facts.command_line import say
from seams_forge import _github_queries as queries
from seams_forge._client import Client
from seams_forge._errors import AnchorError, ForgeError, GaveUpError, RefusedError
from seams_forge._interface import Pace
from seams_forge._markers import keys_in, marked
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

_MOST_MENTIONED_ISSUES = 5
_BOT = "[bot]"
_SIDES = {"old": "LEFT", "new": "RIGHT"}
_CI_STATES: dict[str | None, CiState] = {
    "success": "passed",
    "neutral": "skipped",
    "skipped": "skipped",
    "cancelled": "skipped",
    "stale": "skipped",
    "action_required": "pending",
    "pending": "pending",
    None: "pending",
}
_BAD_ANCHOR = re.compile("part of the diff|could not be resolved|same hunk|diff too large")


class GitHub:
    credential_helper = "!gh auth git-credential"
    # The stated limits are 80 and 500, shared with the web site; blocks are reported from 40.
    pace = Pace(gap=1, windows={60: 40, 3600: 480})

    def __init__(self, host: str) -> None:
        self.client = Client(host, ["gh", "api", "--hostname", host])
        self._remembered: dict[str, Any] = {}

    def viewer(self) -> str:
        if user := self._get_once("user", {}):
            return str(user["login"])
        # The token of an App or of Actions is no user's. Only GraphQL says whose it is.
        login = self.client.query(queries.VIEWER)["viewer"]["login"]
        self._remembered["user"] = {"login": login.removesuffix(_BOT) + _BOT}
        return self.viewer()

    def open_numbers(self, project: Project) -> list[int]:
        pulls = self.client.items(f"repos/{project.path}/pulls", state="open")
        return [pull["number"] for pull in pulls if not pull.get("draft")]

    def requested_numbers(self, project: Project) -> list[int]:
        # Search does not follow a rename, and it alone knows of requests to the viewer's teams.
        name = self._get_once(f"repos/{project.path}")["full_name"]
        pages = self.client.pages(
            "search/issues", q=f"is:pr is:open review-requested:@me repo:{name}"
        )
        numbers = [item["number"] for page in pages for item in page["items"]]
        if any(page["incomplete_results"] or page["total_count"] > len(numbers) for page in pages):
            say(f"{project.host} cut its search short, so some requests may be missing.")
        return numbers

    def pin(self, target: Target) -> PullRequest:
        data = self.client.get(f"repos/{target.project.path}/pulls/{target.number}")
        return self._pull_request(data)

    def merge_base(self, pull: PullRequest, base_tip: str) -> str | None:
        # Only the first page carries the changed files, which may run to megabytes.
        path = f"repos/{pull.project.path}/compare/{base_tip}...{pull.head_sha}?per_page=1&page=2"
        try:
            return str(self.client.get(path)["merge_base_commit"]["sha"])
        except (RefusedError, GaveUpError):  # a very large comparison times out
            return None

    def linked_issues(self, pull: PullRequest) -> list[Issue]:
        try:
            closing = self._query(queries.CLOSING_ISSUES, pull)["closingIssuesReferences"]["nodes"]
        except RefusedError as refusal:  # one that the login may not read fails the whole query
            say(f"{pull.label}: the issues that it closes may be incomplete. {refusal}")
            closing = []
        issues = [Issue(node["url"], node["title"], node["body"]) for node in closing if node]
        # GitHub links nothing unless the base is the default branch, nor a plain "see #12".
        mention = rf"(?:(?<![\w&/])#|{re.escape(pull.web_url)}/issues/)(\d+)\b"
        numbers = list(dict.fromkeys(re.findall(mention, pull.description)))
        for number in numbers[:_MOST_MENTIONED_ISSUES]:
            if all(issue.url != f"{pull.web_url}/issues/{number}" for issue in issues):
                found = self.client.get_if_allowed(f"repos/{pull.project.path}/issues/{number}")
                if found and "pull_request" not in found:
                    issues.append(Issue(found["html_url"], found["title"], found["body"] or ""))
        return issues

    def permissions(self, pull: PullRequest) -> Permissions:
        repository = f"repos/{pull.project.path}"
        viewer = self.viewer()
        can_push = bool(self._get_once(repository).get("permissions", {}).get("push"))
        is_app = viewer.endswith(_BOT)
        if not (can_push or is_app) or (can_push and pull.author == viewer):
            return Permissions(viewer, can_push, can_push)
        right = self._get_once(f"{repository}/collaborators/{quote(pull.author)}/permission", {})
        # An App's own rights are not shown, but only one that is installed here gets an answer.
        author_can_push = right.get("permission") in ("admin", "write")
        return Permissions(viewer, can_push or bool(right), author_can_push)

    def ci_results(self, pull: PullRequest) -> list[CiResult]:
        runs = self._newest(pull, self._of_head(pull, "check-runs", "check_runs"))
        statuses = self._of_head(pull, "status", "statuses")
        rows = [(run["name"], run["conclusion"], run["html_url"]) for run in runs]
        rows += [(status["context"], status["state"], status["target_url"]) for status in statuses]
        return [CiResult(name, _CI_STATES.get(end, "failed"), url or "") for name, end, url in rows]

    def _newest(self, pull: PullRequest, runs: list[Any]) -> list[Any]:
        """As gh does: of the runs with one name, the newest for each workflow and event."""
        if len({run["name"] for run in runs}) == len(runs):
            return runs
        path = f"repos/{pull.project.path}/actions/runs"
        try:
            pages = self.client.pages(path, head_sha=pull.head_sha)
        except RefusedError:
            pages = []
        workflows = {
            started["check_suite_id"]: (started["workflow_id"], started["event"])
            for page in pages
            for started in page["workflow_runs"]
        }
        newest = {}
        for run in sorted(runs, key=lambda run: run["id"]):
            suite, app = ((run.get(key) or {}).get("id") for key in ("check_suite", "app"))
            newest[run["name"], app, workflows.get(suite)] = run
        return list(newest.values())

    def posted_reviews(self, pull: PullRequest) -> dict[str, str]:
        submitted = (
            Note(_login(review["user"]), review["body"] or "", review["html_url"])
            for review in self.client.items(f"{_path(pull)}/reviews")
            if review["state"] != "PENDING"
        )
        return keys_in(submitted, self.viewer())

    def check_no_pending_review(self, pull: PullRequest) -> None:
        for review in self.client.items(f"{_path(pull)}/reviews"):
            if review["state"] == "PENDING" and _login(review["user"]) == self.viewer():
                raise _pending_review_error(pull)

    def review_writes(self, pull: PullRequest, review: Submission) -> list[Write]:
        request = {
            "commit_id": pull.head_sha,
            "event": review.event.upper().replace("-", "_"),
            "body": marked(review.body, *review.keys),
            "comments": [_comment(comment) for comment in review.comments],
        }

        def send() -> str:
            try:
                return str(self.client.write("POST", f"{_path(pull)}/reviews", request)["html_url"])
            except RefusedError as refusal:
                if "one pending review" in refusal.reason:
                    raise _pending_review_error(pull) from None
                if review.comments and _BAD_ANCHOR.search(refusal.reason.lower()):
                    raise AnchorError(str(refusal)) from None
                raise

        return [Write(review.keys[:1], send, cost=1 + len(review.comments))]

    def threads(self, pull: PullRequest) -> list[Thread]:
        page = self._query(queries.THREADS, pull, after=None)["reviewThreads"]
        nodes = page["nodes"]
        while after := _cursor(page):
            page = self._query(queries.THREADS, pull, after=after)["reviewThreads"]
            nodes += page["nodes"]
        return [thread for node in nodes if (thread := self._thread(node))]

    def recent_commits(self, pull: PullRequest) -> list[str]:
        nodes = self._query(queries.COMMITS, pull)["commits"]["nodes"]
        return [node["commit"]["oid"] for node in nodes]

    def reply(self, pull: PullRequest, thread: Thread, body: str, key: str) -> Write:
        def send() -> str:
            made = self.client.mutate(queries.REPLY, thread=thread.id, body=marked(body, key))
            return str(made["addPullRequestReviewThreadReply"]["comment"]["url"])

        return Write((key,), send)

    def resolve(self, pull: PullRequest, thread: Thread, key: str) -> Write:
        def send() -> str:
            self.client.mutate(queries.RESOLVE, thread=thread.id)
            return thread.notes[0].url

        return Write((key,), send)

    def review_requests(self, pull: PullRequest) -> dict[str, str]:
        users = self.client.get(f"{_path(pull)}/requested_reviewers")["users"]
        return {f"request:{user['login']}": pull.url for user in users}

    def request_review(self, pull: PullRequest, reviewer: str) -> Write:
        path, request = f"{_path(pull)}/requested_reviewers", {"reviewers": [reviewer]}
        return Write(
            (f"request:{reviewer}",), lambda: self.client.write("POST", path, request)["html_url"]
        )

    def default_branch(self, project: Project) -> str:
        return str(self._get_once(f"repos/{project.path}")["default_branch"])

    def branch_head(self, project: Project, branch: str) -> str | None:
        found = self.client.get_if_allowed(f"repos/{project.path}/git/ref/heads/{quote(branch)}")
        return found["object"]["sha"] if found else None

    def pulls_from(self, project: Project, source: Project, branch: str) -> list[PullRequest]:
        name = self._get_once(f"repos/{source.path}")["full_name"]
        head = f"{name.partition('/')[0]}:{branch}"
        return [
            self._pull_request(data)
            for data in self.client.items(f"repos/{project.path}/pulls", state="open", head=head)
            if data["head"]["repo"] and data["head"]["repo"]["full_name"] == name
        ]

    def propose(self, proposal: Proposal, key: str) -> Write:
        base = self._get_once(f"repos/{proposal.project.path}")["full_name"]
        source = self._get_once(f"repos/{proposal.source.path}")["full_name"]
        request = {
            "title": proposal.title,
            "body": proposal.body,
            "base": proposal.base_branch,
            "head": f"{source.partition('/')[0]}:{proposal.branch}",
            "draft": proposal.is_draft,
            **({} if source == base else {"head_repo": source}),
        }
        path = f"repos/{base}/pulls"
        return Write((key,), lambda: self.client.write("POST", path, request)["html_url"])

    def _get_once(self, path: str, if_refused: object = None) -> Any:
        if path not in self._remembered:
            get = self.client.get if if_refused is None else self.client.get_if_allowed
            self._remembered[path] = get(path) or if_refused
        return self._remembered[path]

    def _query(self, text: str, pull: PullRequest, **variables: object) -> Any:
        owner, name = pull.project.path.split("/")
        data = self.client.query(text, owner=owner, name=name, number=pull.number, **variables)
        return data["repository"]["pullRequest"]

    def _of_head(self, pull: PullRequest, listing: str, field: str) -> list[Any]:
        try:
            pages = self.client.pages(
                f"repos/{pull.project.path}/commits/{pull.head_sha}/{listing}"
            )
        except RefusedError as refusal:
            say(f"{pull.label}: the forge's own CI results are incomplete. {refusal}")
            return []
        return [item for page in pages for item in page[field]]

    def _pull_request(self, data: Any) -> PullRequest:
        base, head_repository = data["base"]["repo"], data["head"]["repo"]
        return PullRequest(
            project=Project("github", self.client.host, base["full_name"]),
            number=data["number"],
            url=data["html_url"],
            title=data["title"],
            description=data["body"] or "",
            author=_login(data["user"]),
            state="merged" if data["merged_at"] else data["state"],
            is_draft=bool(data.get("draft")),
            head_sha=data["head"]["sha"],
            from_fork=not head_repository or head_repository["id"] != base["id"],
            base_branch=data["base"]["ref"],
            base_hint=data["base"]["sha"],
            clone_url=base["clone_url"],
            head_ref=f"refs/pull/{data['number']}/head",
            web_url=base["html_url"],
        )

    def _thread(self, node: Any) -> Thread | None:
        page = node["comments"]
        comments = page["nodes"]
        while after := _cursor(page):
            more = self.client.query(queries.MORE_NOTES, thread=node["id"], after=after)
            page = more["node"]["comments"]
            comments += page["nodes"]
        published = [comment for comment in comments if comment["state"] != "PENDING"]
        if not published:
            return None
        return Thread(
            id=node["id"],
            path=node["path"],
            line=node["line"] or node["originalLine"],
            commit=(published[0]["originalCommit"] or {}).get("oid", ""),
            is_resolved=node["isResolved"],
            is_outdated=node["isOutdated"],
            can_reply=node["viewerCanReply"],
            can_resolve=node["viewerCanResolve"],
            notes=tuple(map(_note, published)),
        )


def _path(pull: PullRequest) -> str:
    return f"repos/{pull.project.path}/pulls/{pull.number}"


def _login(user: Any) -> str:
    return str(user["login"]) if user else "ghost"


def _cursor(page: Any) -> str | None:
    return page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None


def _note(comment: Any) -> Note:
    is_bot = (comment["author"] or {}).get("__typename") != "User"
    return Note(_login(comment["author"]), comment["body"], comment["url"], is_bot)


def _comment(comment: InlineComment) -> dict[str, object]:
    side = _SIDES[comment.side]
    start = {"start_line": comment.start_line, "start_side": side}
    place = {"path": comment.path, "line": comment.line, "side": side}
    return {**place, **(start if comment.start_line < comment.line else {}), "body": comment.body}


def _pending_review_error(pull: PullRequest) -> ForgeError:
    return ForgeError(
        f"You have a pending review at {pull.url}, which Seams leaves alone: "
        "submit or discard it there, then run the same command again."
    )
