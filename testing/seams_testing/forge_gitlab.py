"""The part of GitLab's API that Seams uses or must avoid, with its documented refusals."""

import re
import time

from seams_testing.forge_server import Answer, Forge, timestamp
from seams_testing.repos import git

_PROJECT = r"projects/([^/]+)"
_REQUEST = _PROJECT + r"/merge_requests/(\d+)"
_LEVELS = {"read": 20, "write": 30, "admin": 40}
_QUICK_ACTION = re.compile(
    r"(?mi)^/(merge|close|approve|submit_review|request_changes|request_review)(?: (.*))?$\n?"
)


def _time_of(id_):
    """Ids only grow, so they can stand for time."""
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(id_))


class GitLab(Forge):
    pull_page = "-/merge_requests"
    head_ref = "refs/merge-requests/{}/head"
    prefix = "/api/v4/"
    graphql_path = "/api/graphql"
    routes = (
        ("GET", "user", "get_user"),
        ("GET", _PROJECT, "get_project"),
        ("GET", _PROJECT + "/members/all", "list_members"),
        ("GET", _PROJECT + "/repository/branches/([^/]+)", "get_branch"),
        ("GET", _PROJECT + "/issues", "list_project_issues"),
        ("POST", _PROJECT + "/issues", "create_issue"),
        ("GET", _PROJECT + r"/issues/(\d+)", "get_issue"),
        ("PUT", _PROJECT + r"/issues/(\d+)", "edit_issue"),
        ("GET", _REQUEST + "/notes", "list_notes"),
        ("PUT", _REQUEST + r"/notes/(\d+)", "edit_note"),
        ("GET", _PROJECT + r"/repository/commits/(\w+)", "get_commit"),
        ("GET", _PROJECT + "/merge_requests", "list_requests"),
        ("POST", _PROJECT + "/merge_requests", "create_request"),
        ("GET", _REQUEST, "get_request"),
        ("GET", _REQUEST + "/(closes|related)_issues", "list_issues"),
        ("GET", _REQUEST + "/commits", "list_commits"),
        ("GET", _REQUEST + "/versions", "list_versions"),
        ("GET", _REQUEST + "/approvals", "get_approvals"),
        ("POST", _REQUEST + "/approve", "approve"),
        ("GET", _REQUEST + "/discussions", "list_discussions"),
        ("POST", _REQUEST + "/(discussions|notes)", "start_discussion"),
        ("PUT", _REQUEST + r"/discussions/(\w+)", "resolve"),
        ("POST", _REQUEST + r"/discussions/(\w+)/notes", "reply"),
        ("POST", _REQUEST + "/draft_notes/bulk_publish", "publish_drafts"),
    )

    def __init__(self, folder, host, url, viewer):
        super().__init__(folder, host, url, viewer)
        self.api_host = host
        self.content_limits = {60: 60}
        self.diffs_ready_at = 0

    def get_user(self, _):
        return {"username": self.viewer}

    def get_project(self, _, path):
        return {"id": self.find_repository(path).id, "default_branch": "main"}

    def list_members(self, request, path):
        members = [
            {"username": name, "access_level": _LEVELS[right]}
            for name, right in self.find_repository(path).rights.items()
            if request.query["query"] in name
        ]
        self.page(request, members)

    def get_branch(self, _, path, branch):
        return {"commit": {"id": self.found(self.find_repository(path).tip(branch))}}

    def get_commit(self, _, path, commit):
        parents = git(self.find_repository(path).bare, "log", "-1", "--format=%P", commit)
        return {"id": commit, "parent_ids": parents.split()}

    def _listed(self, pull):
        repository = pull.repository
        fork_id = {True: 1, "deleted": None}.get(pull.fork, getattr(pull.fork, "id", None))
        return {
            "id": pull.number + 9000,
            "iid": pull.number,
            "web_url": pull.url,
            "references": {"full": f"{repository.path}!{pull.number}"},
            "title": pull.title,
            "description": pull.description,
            "author": {"username": pull.author},
            "reviewers": [{"username": name} for name in pull.reviewers],
            "state": "opened" if pull.state == "open" else pull.state,
            "draft": pull.draft,
            "sha": pull.head,
            "source_branch": pull.branch,
            "target_branch": pull.base,
            "source_project_id": fork_id if pull.fork else repository.id,
            "target_project_id": repository.id,
        }

    def _diff_refs(self, pull):
        if self.clock.now() < self.diffs_ready_at:
            return None
        base = pull.baseline if pull.state == "open" else pull.base_at_opening
        return {"base_sha": base, "start_sha": pull.base_at_opening, "head_sha": pull.head}

    def get_request(self, _, path, number):
        pull = self.find_pull(path, number)
        ends = {"failed": "failed", "pending": "running", "passed": "success"}
        status = next((ends[end] for end in ends if end in pull.ci.values()), None)
        url, commit = f"{pull.repository.url}/-/pipelines/1", pull.pipeline_commit or pull.head
        pipeline = status and {"status": status, "web_url": url, "sha": commit}
        return {**self._listed(pull), "diff_refs": self._diff_refs(pull), "head_pipeline": pipeline}

    def list_requests(self, request, path):
        assert request.query["state"] == "opened"
        pulls = [
            self._listed(pull)
            for pull in self.find_repository(path).pulls.values()
            if pull.state == "open"
            and request.query.get("source_branch") in (None, pull.branch)
            and request.query.get("reviewer_username") in (None, *pull.reviewers)
        ]
        self.page(request, pulls[::-1])

    def create_request(self, request, path):
        source, asked = self.find_repository(path), request.body
        repository = self.find_repository(str(asked["target_project_id"]))
        fork, branch = source is not repository and source, asked["source_branch"]
        if not repository.tip(asked["target_branch"]):
            raise Answer(400, {"message": {"target_branch": ["does not exist"]}})
        for pull in repository.pulls.values():
            if (pull.state, pull.fork, pull.branch) == ("open", fork, branch):
                raise Answer(409, {"message": ["Another open merge request already exists"]})
        pull = repository.add_pull(
            branch=branch,
            base=asked["target_branch"],
            author=self.viewer,
            title=asked["title"],
            draft=asked["title"].startswith("Draft:"),
            fork=fork,
        )
        pull.description = self._obey(pull, asked["description"])
        pull.follow_branch()
        raise Answer(201, self._listed(pull))

    def list_issues(self, _, path, number, which):
        pull = self.find_pull(path, number)
        pattern = r"(?i)(?:fixes|closes) #(\d+)" if which == "closes" else r"#(\d+)"
        issues = pull.repository.issues
        return [
            self.get_issue(None, path, n)
            for n in map(int, re.findall(pattern, pull.description or ""))
            if n in issues
        ]

    def get_issue(self, _, path, number):
        repository = self.find_repository(path)
        issue = self.found(repository.issues.get(int(number)))
        return {
            "id": issue.id,
            "iid": int(number),
            "web_url": f"{repository.url}/-/issues/{number}",
            "title": issue.title,
            "description": issue.body,
            "author": {"username": issue.author},
            "created_at": timestamp(issue.created).replace("Z", ".000Z"),
        }

    def list_project_issues(self, request, path):
        """Closed ones too. Unless asked, newest first."""
        items = [
            self.get_issue(request, path, number)
            for number, issue in self.find_repository(path).issues.items()
            if timestamp(issue.created) >= request.query.get("created_after", "")
        ]
        self.page(request, items if request.query.get("sort") == "asc" else items[::-1])

    def create_issue(self, request, path):
        repository, asked = self.find_repository(path), request.body
        if len(asked["title"]) > 255:
            raise Answer(400, {"message": {"title": ["is too long (maximum is 255 characters)"]}})
        body = self._obey(repository, asked["description"])
        number = repository.issue(asked["title"], body, self.viewer)
        raise Answer(201, self.get_issue(request, path, number))

    def edit_issue(self, request, path, number):
        assert request.body.keys() == {"description"}, "Seams may change nothing else of an issue"
        repository = self.find_repository(path)
        issue = self.found(repository.issues.get(int(number)))
        if issue.author != self.viewer and self.viewer not in repository.rights:
            raise Answer(403, {"message": "403 Forbidden"})
        issue.body = self._obey(repository, request.body["description"])
        return self.get_issue(request, path, number)

    def _notes(self, pull):
        return {note.id: (thread, note) for thread in pull.threads for note in thread.notes}

    def list_notes(self, request, path, number):
        pull = self.find_pull(path, number)
        notes = [self._note(pull, *pair) for _, pair in sorted(self._notes(pull).items())]
        self.page(request, notes if request.query.get("sort") == "asc" else notes[::-1])

    def edit_note(self, request, path, number, id_):
        pull = self.find_pull(path, number)
        thread, note = self.found(self._notes(pull).get(int(id_)))
        if note.author != self.viewer and pull.repository.rights.get(self.viewer) != "admin":
            raise Answer(403, {"message": "403 Forbidden"})
        note.body = self._obey(pull, request.body["body"])
        return self._note(pull, thread, note)

    def list_commits(self, request, path, number):
        self.page(request, [{"id": oid} for oid in reversed(self.find_pull(path, number).commits)])

    def list_versions(self, request, path, number):
        versions = [
            {"id": id_, "head_commit_sha": head, "created_at": _time_of(id_)}
            for id_, head in self.find_pull(path, number).versions
        ]
        self.page(request, versions[::-1])

    def get_approvals(self, _, path, number):
        approvers = self.find_pull(path, number).approvers
        return {"approved_by": [{"user": {"username": name}} for name in approvers]}

    def approve(self, request, path, number):
        pull = self.find_pull(path, number)
        if request.body.get("sha", pull.head) != pull.head:
            raise Answer(409, {"message": "SHA does not match HEAD of source branch"})
        if self.viewer in pull.approvers or pull.repository.rights.get(self.viewer) != "write":
            raise Answer(401, {"message": "401 Unauthorized"})
        pull.approvers.append(self.viewer)
        raise Answer(201, self.get_approvals(request, path, number))

    def _note(self, pull, thread, note):
        head = thread.commit if thread.outdated else pull.head
        position = {"new_path": thread.path, "new_line": thread.line, "head_sha": head}
        return {
            "id": note.id,
            "author": {"username": note.author},
            "body": note.body,
            "created_at": _time_of(note.id),
            "system": False,
            "resolvable": thread.resolvable,
            **({"resolved": thread.resolved} if thread.resolvable else {}),
            **({"position": position} if thread.path else {}),
        }

    def _discussion(self, pull, thread):
        return {"id": thread.id, "notes": [self._note(pull, thread, note) for note in thread.notes]}

    def list_discussions(self, request, path, number):
        pull = self.find_pull(path, number)
        self.page(request, [self._discussion(pull, thread) for thread in pull.threads])

    def start_discussion(self, request, path, number, listing):
        pull, position = self.find_pull(path, number), request.body.get("position")
        if position:
            self._check_position(pull, position)
        self.count_content()
        place = position or {}
        thread = pull.thread(
            place.get("new_path"),
            place.get("new_line") or place.get("old_line"),
            self._obey(pull, request.body["body"]),
            self.viewer,
            resolvable=listing == "discussions",
            position=position,
        )
        made = self._discussion(pull, thread)
        raise Answer(201, made if thread.resolvable else made["notes"][0])

    def _check_position(self, pull, position):
        lines = pull.diff_lines().get((position.get("old_path"), position.get("new_path")), [])
        refs = {**(self._diff_refs(pull) or {"head_sha": "none yet"}), "position_type": "text"}
        wanted = (position.get("old_line"), position.get("new_line"))
        if not refs.items() <= position.items() or wanted not in [line[1:] for line in lines]:
            raise Answer(400, {"message": '400 Bad request - Note {:line_code=>["is invalid"]}'})

    def _find_thread(self, pull, name):
        return self.found(next((thread for thread in pull.threads if thread.id == name), None))

    def reply(self, request, path, number, name):
        pull = self.find_pull(path, number)
        thread = self._find_thread(pull, name)
        self.count_content()
        note = pull.note(thread, self._obey(pull, request.body["body"]), self.viewer)
        raise Answer(201, self._note(pull, thread, note))

    def resolve(self, request, path, number, name):
        pull = self.find_pull(path, number)
        if pull.author != self.viewer and pull.repository.rights.get(self.viewer) != "write":
            raise Answer(403, {"message": "403 Forbidden"})
        thread = self._find_thread(pull, name)
        thread.resolved = request.body["resolved"]
        return self._discussion(pull, thread)

    def publish_drafts(self, _, path, number):
        self._publish(self.find_pull(path, number))
        raise Answer(204)

    def _publish(self, pull):
        while pull.draft_notes:
            pull.thread(None, None, pull.draft_notes.pop(), self.viewer)

    def _obey(self, pull, text):
        """Take the quick actions out of a text, wherever a line starts with one."""
        text = text.replace("\r", "")
        for action, argument in _QUICK_ACTION.findall(text):
            pull.quick_actions.append(f"{action} {argument}".strip())
            if action == "submit_review":
                self._publish(pull)
        return _QUICK_ACTION.sub("", text).rstrip()
