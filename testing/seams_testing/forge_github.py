"""The part of GitHub's API that Seams uses, with the refusals that are documented or reported."""

import re

from seams_testing.forge_repos import Note
from seams_testing.forge_server import Answer, Forge, timestamp
from seams_testing.repos import git

_REPO = r"repos/([^/]+/[^/]+)"
_PULL = _REPO + r"/pulls/(\d+)"
_MOST_CHARACTERS = 65536
_STATES = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
_CONCLUSIONS = {"passed": "success", "failed": "failure", "pending": None}


def _refuse(*errors):
    raise Answer(422, {"message": "Unprocessable Entity", "errors": list(errors)})


def _user(login):
    return {"login": login} if login else None


class GitHub(Forge):
    pull_page = "pull"
    head_ref = "refs/pull/{}/head"
    routes = (
        ("GET", "user", "get_user"),
        ("GET", "search/issues", "search"),
        ("POST", "graphql", "graphql"),
        ("GET", _REPO, "get_repository"),
        ("GET", _REPO + r"/collaborators/([^/]+)/permission", "get_permission"),
        ("GET", _REPO + r"/commits/(\w+)/check-runs", "list_check_runs"),
        ("GET", _REPO + "/actions/runs", "list_workflow_runs"),
        ("GET", _REPO + r"/commits/(\w+)/status", "list_statuses"),
        ("GET", _REPO + r"/compare/(\w+)\.\.\.(\w+)", "compare"),
        ("GET", _REPO + r"/git/ref/heads/(.+)", "get_branch"),
        ("GET", _REPO + r"/issues/(\d+)", "get_issue"),
        ("PATCH", _REPO + r"/issues/(\d+)", "edit_issue"),
        ("GET", _REPO + "/issues", "list_issues"),
        ("POST", _REPO + "/issues", "create_issue"),
        ("GET", _REPO + r"/issues/(\d+)/comments", "list_comments"),
        ("POST", _REPO + r"/issues/(\d+)/comments", "create_comment"),
        ("PATCH", _REPO + r"/issues/comments/(\d+)", "edit_comment"),
        ("GET", _REPO + "/pulls", "list_pulls"),
        ("POST", _REPO + "/pulls", "create_pull"),
        ("GET", _PULL, "get_pull"),
        ("GET", _PULL + "/reviews", "list_reviews"),
        ("POST", _PULL + "/reviews", "create_review"),
        ("GET", _PULL + "/requested_reviewers", "list_requests"),
        ("POST", _PULL + "/requested_reviewers", "create_request"),
    )

    def __init__(self, folder, host, url, viewer):
        super().__init__(folder, host, url, viewer)
        is_server = host != "github.com"
        self.api_host = host if is_server else "api.github.com"
        self.prefix = "/api/v3/" if is_server else "/"
        self.graphql_path = "/api/graphql" if is_server else "/graphql"
        self.content_limits = {60: 80, 3600: 500}
        self.search_is_incomplete = False

    @property
    def is_app(self):
        return self.viewer.endswith("[bot]")

    def get_user(self, _):
        if self.is_app:
            raise Answer(403, {"message": "Resource not accessible by integration"})
        return _user(self.viewer)

    def get_repository(self, _, path):
        repository = self.find_repository(path)
        return {
            "id": repository.id,
            "full_name": repository.path,
            "html_url": repository.url,
            "clone_url": f"{repository.url}.git",
            "default_branch": "main",
            "permissions": {"push": self._can_push(repository) and not self.is_app},
        }

    def _can_push(self, repository):
        return repository.rights.get(self.viewer) in ("write", "admin")

    def get_permission(self, _, path, login):
        if not self._can_push(self.find_repository(path)):
            raise Answer(403, {"message": "Must have push access to view collaborator permission."})
        self.found(not login.endswith("[bot]") and login != "ghost")
        return {"permission": self.find_repository(path).rights.get(login, "read")}

    def compare(self, _, path, base, head):
        found = git(self.find_repository(path).bare, "merge-base", base, head)
        return {"merge_base_commit": {"sha": found}}

    def get_branch(self, _, path, branch):
        return {"object": {"sha": self.found(self.find_repository(path).tip(branch))}}

    def get_issue(self, _, path, number):
        repository = self.find_repository(path)
        if pull := repository.pulls.get(int(number)):
            return {"html_url": pull.url, "title": pull.title, "body": None, "pull_request": {}}
        issue = self.found(repository.issues.get(int(number)))
        return {
            **self._written(repository, issue, f"{repository.url}/issues/{number}"),
            "number": int(number),
            "title": issue.title,
            "state": issue.state,
            "created_at": timestamp(issue.created),
        }

    def _written(self, repository, post, url):
        return {
            "id": post.id,
            "html_url": url,
            "body": post.body,
            "user": _user(post.author),
            "author_association": "MEMBER" if post.author in repository.rights else "NONE",
            "created_at": timestamp(post.id),
        }

    def list_issues(self, request, path):
        """Pull requests are among them. Unless asked, only open ones come, newest first."""
        repository, asked = self.find_repository(path), request.query
        items = [
            self.get_issue(request, path, number)
            for number in sorted([*repository.issues, *repository.pulls])
        ]
        items = [
            item
            for item in items
            if asked.get("state", "open") in ("all", item.get("state", "open"))
            and item.get("created_at", "9") >= asked.get("since", "")
        ]
        self.page(request, items if asked.get("direction") == "asc" else items[::-1])

    def _accept_text(self, request, path, author=None):
        repository = self.find_repository(path)
        if path != repository.path:
            moved = request.path.replace(path, repository.path)
            raise Answer(301, {}, {"Location": f"{self.prefix}{moved}"})
        if author not in (None, self.viewer) and repository.rights.get(self.viewer) != "write":
            raise Answer(403, {"message": "Must have push access"})
        if len(request.body["body"]) > _MOST_CHARACTERS or len(request.body.get("title", "")) > 256:
            _refuse("Body is too long (maximum is 65536 characters)")
        self.count_content()
        return request.body["body"]

    def create_issue(self, request, path):
        body = self._accept_text(request, path)
        number = self.find_repository(path).issue(request.body["title"], body, self.viewer)
        raise Answer(201, self.get_issue(request, path, number))

    def edit_issue(self, request, path, number):
        assert request.body.keys() == {"body"}, "Seams may change nothing else of an issue"
        issue = self.found(self.find_repository(path).issues.get(int(number)))
        issue.body = self._accept_text(request, path, issue.author)
        return self.get_issue(request, path, number)

    def _issue_comment(self, pull, note):
        return self._written(pull.repository, note, f"{pull.url}#issuecomment-{note.id}")

    def list_comments(self, request, path, number):
        pull = self.find_pull(path, number)
        self.page(request, [self._issue_comment(pull, note) for note in pull.comments])

    def create_comment(self, request, path, number):
        pull = self.find_pull(path, number)
        pull.comments.append(Note(next(self.ids), self.viewer, self._accept_text(request, path)))
        raise Answer(201, self._issue_comment(pull, pull.comments[-1]))

    def edit_comment(self, request, path, id_):
        pulls = self.find_repository(path).pulls.values()
        notes = {note.id: (pull, note) for pull in pulls for note in pull.comments}
        pull, note = self.found(notes.get(int(id_)))
        note.body = self._accept_text(request, path, note.author)
        return self._issue_comment(pull, note)

    def _ci(self, path, commit, is_status):
        """A name with a slash is reported as a commit status, any other as a check run."""
        pulls = [pull for pull in self.find_repository(path).pulls.values() if pull.head == commit]
        results = [result for pull in pulls for result in pull.ci.items()]
        return [
            (name, _CONCLUSIONS.get(end, end))
            for name, end in results
            if ("/" in name) == is_status
        ]

    def _check_runs(self, path, commit):
        """Oldest first, each in a suite of its own."""
        pulls = [pull for pull in self.find_repository(path).pulls.values() if pull.head == commit]
        earlier = [(w, n, _CONCLUSIONS[end]) for pull in pulls for w, n, end in pull.earlier_runs]
        latest = [("ci", *run) for run in self._ci(path, commit, is_status=False)]
        return list(enumerate([*earlier, *latest], 1))

    def list_check_runs(self, request, path, commit):
        items = [
            {"id": n, "name": name, "conclusion": end, "html_url": self.url}
            | {"check_suite": {"id": n}, "app": {"id": 1}}
            for n, (_, name, end) in self._check_runs(path, commit)
        ]
        self.page(request, items, lambda page: {"check_runs": page})

    def list_workflow_runs(self, request, path):
        items = [
            {"check_suite_id": n, "workflow_id": workflow, "event": "pull_request"}
            for n, (workflow, _, _) in self._check_runs(path, request.query["head_sha"])
        ]
        self.page(request, items, lambda page: {"workflow_runs": page})

    def list_statuses(self, request, path, commit):
        runs = self._ci(path, commit, is_status=True)
        items = [
            {"context": name, "state": end or "pending", "target_url": None} for name, end in runs
        ]
        self.page(request, items, lambda page: {"state": "pending", "statuses": page})

    def get_pull(self, request, path, number):
        pull = self.find_pull(path, number)
        base = self.get_repository(request, path)
        if pull.fork in (False, "deleted"):
            source = None if pull.fork else base
        elif pull.fork is True:
            source = {"id": 1, "full_name": f"{pull.author}/fork"}
        else:
            source = self.get_repository(request, pull.fork.path)
        return {
            "id": pull.number,
            "number": pull.number,
            "html_url": pull.url,
            "title": pull.title,
            "body": pull.description,
            "user": _user(pull.author),
            "author_association": "MEMBER",
            "state": "open" if pull.state == "open" else "closed",
            "merged_at": "2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            "draft": pull.draft,
            "mergeable": None,
            "head": {"sha": pull.head, "ref": pull.branch, "repo": source},
            "base": {"sha": pull.base_at_opening, "ref": pull.base, "repo": base},
        }

    def _open(self, request, path):
        pulls = self.find_repository(path).pulls.values()
        return [self.get_pull(request, path, p.number) for p in pulls if p.state == "open"][::-1]

    def list_pulls(self, request, path):
        def head(pull):
            owner = (pull["head"]["repo"] or {}).get("full_name", "").partition("/")[0]
            return f"{owner}:{pull['head']['ref']}"

        wanted = request.query.get("head")
        self.page(request, [p for p in self._open(request, path) if wanted in (None, head(p))])

    def search(self, request):
        terms = request.query["q"].split()
        assert {"is:pr", "is:open", "review-requested:@me"} < set(terms)
        path = terms[-1].removeprefix("repo:")
        if self.find_repository(path).path != path:
            _refuse({"message": "The listed repositories cannot be searched", "code": "invalid"})
        waiting = [
            pull
            for pull in self._open(request, path)
            if self.viewer in self.find_pull(path, pull["number"]).reviewers
        ]
        totals = {"total_count": len(waiting), "incomplete_results": self.search_is_incomplete}
        self.page(request, waiting, lambda page: {**totals, "items": page})

    def create_pull(self, request, path):
        repository, asked = self.find_repository(path), request.body
        source = self.find_repository(asked.get("head_repo", path))
        owner, _, branch = asked["head"].partition(":")
        fork = source is not repository and source
        if not source.path.startswith(f"{owner}/") or not source.tip(branch):
            _refuse({"resource": "PullRequest", "field": "head", "code": "invalid"})
        if not repository.tip(asked["base"]):
            _refuse({"resource": "PullRequest", "field": "base", "code": "invalid"})
        for pull in repository.pulls.values():
            if (pull.state, pull.fork, pull.branch, pull.base) == (
                "open",
                fork,
                branch,
                asked["base"],
            ):
                _refuse({"code": "custom", "message": "A pull request already exists"})
        self.count_content()
        pull = repository.add_pull(
            branch=branch,
            base=asked["base"],
            author=self.viewer,
            title=asked["title"],
            description=asked["body"],
            draft=asked["draft"],
            fork=fork,
        )
        pull.follow_branch()
        raise Answer(201, self.get_pull(request, path, pull.number))

    def _review(self, pull, review):
        return {
            "id": review.id,
            "user": _user(review.author),
            "body": review.body,
            "state": _STATES.get(review.event, "PENDING"),
            "commit_id": review.commit,
            "html_url": f"{pull.url}#pullrequestreview-{review.id}",
        }

    def list_reviews(self, request, path, number):
        pull = self.find_pull(path, number)
        seen = [r for r in pull.reviews if r.event != "PENDING" or r.author == self.viewer]
        self.page(request, [self._review(pull, review) for review in seen])

    def _has_pending_review(self, pull):
        return any((r.author, r.event) == (self.viewer, "PENDING") for r in pull.reviews)

    def create_review(self, request, path, number):
        pull, asked = self.find_pull(path, number), request.body
        event, comments = asked.get("event", "PENDING"), asked.get("comments", [])
        if path != pull.repository.path:
            moved = f"{self.prefix}repos/{pull.repository.path}/pulls/{number}/reviews"
            raise Answer(301, {}, {"Location": moved})
        if event not in (*_STATES, "PENDING") or not (asked.get("body") or event == "APPROVE"):
            _refuse("The event is unknown, or needs a body")
        if self._has_pending_review(pull):
            _refuse("User can only have one pending review per pull request")
        if event in ("APPROVE", "REQUEST_CHANGES") and pull.author == self.viewer:
            _refuse("Can not approve or request changes on your own pull request")
        if any(len(part["body"]) > _MOST_CHARACTERS for part in (asked, *comments)):
            _refuse("Body is too long (maximum is 65536 characters)")
        files = {new: lines for (_, new), lines in pull.diff_lines().items()} if comments else {}
        for comment in comments:
            self._check_anchor(comment, files.get(comment["path"], []))
        self.count_content(1 + len(comments))
        review = pull.review(self.viewer, event, asked["body"], comments)
        review.commit = asked.get("commit_id", pull.head)
        for comment in comments:
            pull.thread(comment["path"], comment["line"], comment["body"], self.viewer)
        return self._review(pull, review)

    @staticmethod
    def _check_anchor(comment, lines):
        def hunk(number, side):
            hunks = [line[0] for line in lines if line[{"LEFT": 1, "RIGHT": 2}[side]] == number]
            return hunks[0] if hunks else _refuse("Review thread line must be part of the diff")

        last = hunk(comment["line"], comment["side"])
        if "start_line" in comment:
            if comment["start_line"] >= comment["line"]:
                _refuse("Review thread start line must precede the end line")
            if hunk(comment["start_line"], comment["start_side"]) != last:
                _refuse("Review thread start line must be part of the same hunk as the line")

    def list_requests(self, _, path, number):
        return {"users": [*map(_user, self.find_pull(path, number).reviewers)], "teams": []}

    def create_request(self, request, path, number):
        pull = self.find_pull(path, number)
        for login in request.body["reviewers"]:
            if login == pull.author or login not in pull.repository.rights:
                _refuse("Reviews may only be requested from collaborators")
            pull.reviewers.append(login)
        raise Answer(201, self.get_pull(request, path, number))

    def graphql(self, request):
        """Answers by the operation's name. It does not read the fields that are asked for."""
        operation = re.match(r"\s*\w+ (\w+)", request.body["query"])[1]
        given = request.body["variables"]
        if operation == "Viewer":
            return {"data": {"viewer": {"login": self.viewer}}}
        if "number" in given:
            pull = self.find_pull(f"{given['owner']}/{given['name']}", given["number"])
            fields = getattr(self, f"_on_{operation}")(pull, given)
            return {"data": {"repository": {"pullRequest": fields}}}
        for repository in self.repositories.values():
            for pull in repository.pulls.values():
                for thread in pull.threads:
                    if thread.id == given["thread"]:
                        return {"data": getattr(self, f"_on_{operation}")(pull, thread, given)}
        return {"data": None, "errors": [{"type": "NOT_FOUND", "message": "No such node"}]}

    def _connection(self, nodes, after=None):
        start = int(after or 0)
        end = start + self.page_size
        more = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
        return {"nodes": nodes[start:end], "pageInfo": more}

    def _on_ClosingIssues(self, pull, _):
        closed = re.findall(r"(?i)(?:fixes|closes) #(\d+)", pull.description or "")
        issues = [
            self.get_issue(None, pull.repository.path, n) for n in closed if pull.base == "main"
        ]
        nodes = [{"url": i["html_url"], "title": i["title"], "body": i["body"]} for i in issues]
        return {"closingIssuesReferences": {"nodes": nodes}}

    def _on_Commits(self, pull, _):
        return {"commits": {"nodes": [{"commit": {"oid": oid}} for oid in pull.commits[-100:]]}}

    def _comment(self, pull, thread, note):
        kind = "Bot" if (note.author or "").endswith(("-bot", "[bot]")) else "User"
        return {
            "author": note.author
            and {"__typename": kind, "login": note.author.removesuffix("[bot]")},
            "body": note.body,
            "url": f"{pull.url}#discussion_r{note.id}",
            "state": "PENDING" if note.pending else "SUBMITTED",
            "originalCommit": {"oid": thread.commit},
        }

    def _can_resolve(self, pull):
        return pull.author == self.viewer or pull.repository.rights.get(self.viewer) == "write"

    def _on_Threads(self, pull, given):
        nodes = [
            {
                "id": thread.id,
                "isResolved": thread.resolved,
                "isOutdated": thread.outdated,
                "path": thread.path,
                "line": None if thread.outdated else thread.line,
                "originalLine": thread.line,
                "viewerCanReply": True,
                "viewerCanResolve": self._can_resolve(pull) and not thread.resolved,
                **self._on_MoreNotes(pull, thread, {})["node"],
            }
            for thread in pull.threads
        ]
        return {"reviewThreads": self._connection(nodes, given["after"])}

    def _on_MoreNotes(self, pull, thread, given):
        comments = [self._comment(pull, thread, note) for note in thread.notes]
        return {"node": {"comments": self._connection(comments, given.get("after"))}}

    def _on_Reply(self, pull, thread, given):
        if len(given["body"]) > _MOST_CHARACTERS:
            raise Answer(
                200, {"errors": [{"type": "UNPROCESSABLE", "message": "Body is too long"}]}
            )
        self.count_content()
        note = pull.note(thread, given["body"], self.viewer)
        note.pending = self._has_pending_review(pull)
        return {"addPullRequestReviewThreadReply": {"comment": self._comment(pull, thread, note)}}

    def _on_Resolve(self, pull, thread, _):
        if not self._can_resolve(pull):
            raise Answer(200, {"errors": [{"type": "FORBIDDEN", "message": "Not allowed"}]})
        thread.resolved = True
        return {"resolveReviewThread": {"thread": {"isResolved": True}}}
