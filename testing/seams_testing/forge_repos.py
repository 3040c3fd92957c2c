"""What a stand-in forge holds: real git repositories, and the talk around their pull requests."""

import os
import re
import subprocess
from dataclasses import dataclass, field

from seams_testing.repos import GIT_ENV, commit, git, make_repository


@dataclass
class Note:
    id: int
    author: str
    body: str
    pending: bool = False


@dataclass
class Issue:
    id: int
    title: str
    body: str
    author: str
    created: float
    state: str = "open"


@dataclass
class Thread:
    """Without a path it is about the whole pull request. On GitLab every note is in one."""

    id: str
    notes: list
    path: str = None
    line: int = None
    commit: str = None
    outdated: bool = False
    resolved: bool = False
    resolvable: bool = True
    position: dict = None


@dataclass
class Review:
    id: int
    author: str
    event: str
    body: str
    commit: str
    comments: list = field(default_factory=list)


class Repository:
    def __init__(self, forge, path, files):
        self.forge, self.path, self.id = forge, path, next(forge.ids)
        self.url = f"{forge.url}/{path}"
        self.quick_actions = []  # those that GitLab ran in an issue
        self.rights = {forge.viewer: "write", "dana": "write"}
        self.pulls, self.issues, self._last_number = {}, {}, 0
        self.work = make_repository(forge.folder / "work" / path, files)
        self.bare = forge.folder / "git" / f"{path}.git"
        git(self.work, "clone", "--quiet", "--bare", "--shared", "--template=", ".", self.bare)
        with (self.bare / "config").open("a") as config:
            config.write("[uploadpack]\n\tallowFilter = true\n\tallowAnySHA1InWant = true\n")

    def clone(self, folder, *flags):
        argv = ["git", "clone", "--quiet", "--template=", *flags, f"{self.url}.git", str(folder)]
        env = {"PATH": os.environ["PATH"], **GIT_ENV, **self.forge.env}
        subprocess.run(argv, env=env, check=True, capture_output=True)
        return folder.resolve()

    def rename(self, path):
        """The old name goes on working, as it does through a forge's redirects."""
        self.forge.repositories[path.lower()] = self
        self.path, self.url = path, f"{self.forge.url}/{path}"
        link = self.forge.folder / "git" / f"{path}.git"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(self.bare)

    def tip(self, branch="main"):
        name = f"refs/heads/{branch}"
        return git(self.bare, "rev-parse", "--verify", "--quiet", name, check=False)

    def advance(self, files, branch="main"):
        return self.add_commit(self.tip(branch) or self.tip(), files, [f"refs/heads/{branch}"])

    def add_commit(self, parent, files, refs):
        git(self.work, "checkout", "--quiet", "--detach", parent)
        made = commit(self.work, files)
        for ref in refs:
            git(self.bare, "update-ref", ref, made)
        return made

    def issue(self, title, body, author="dana"):
        number = self._next_number()
        self.issues[number] = Issue(
            next(self.forge.ids), title, body, author, self.forge.clock.now()
        )
        return number

    def pull(self, files, **details):
        pull = self.add_pull(**details)
        pull.head = pull.base_at_opening
        pull.push(files)
        return pull

    def add_pull(self, **details):
        number = self._next_number()
        details.setdefault("branch", f"change-{number}")
        pull = self.pulls[number] = Pull(self, number, **details)
        pull.base_at_opening = self.tip(pull.base)
        return pull

    def _next_number(self):
        self._last_number += 1
        return self._last_number


@dataclass
class Pull:
    repository: Repository
    number: int
    branch: str
    base: str = "main"
    author: str = "dana"
    title: str = "A change"
    description: str = None
    fork: object = False  # True, "deleted", or the fork's Repository
    draft: bool = False
    state: str = "open"
    head: str = None
    base_at_opening: str = None
    reviewers: list = field(default_factory=list)
    ci: dict = field(default_factory=dict)
    earlier_runs: list = field(default_factory=list)  # GitHub's: (workflow, name, how it ended)
    pipeline_commit: str = None  # GitLab's, when it is not the head
    reviews: list = field(default_factory=list)
    threads: list = field(default_factory=list)
    comments: list = field(default_factory=list)  # on GitLab they are threads
    # GitLab's alone
    versions: list = field(default_factory=list)
    approvers: list = field(default_factory=list)
    draft_notes: list = field(default_factory=list)
    quick_actions: list = field(default_factory=list)

    @property
    def url(self):
        return f"{self.repository.url}/{self.repository.forge.pull_page}/{self.number}"

    @property
    def label(self):
        return f"{self.repository.path}#{self.number}"

    @property
    def baseline(self):
        return git(self.repository.bare, "merge-base", f"refs/heads/{self.base}", self.head)

    @property
    def commits(self):
        return git(
            self.repository.bare, "rev-list", "--reverse", f"{self.base}..{self.head}"
        ).split()

    def push(self, files):
        refs = [self.repository.forge.head_ref.format(self.number)]
        refs += [] if self.fork else [f"refs/heads/{self.branch}"]
        self.head = self.repository.add_commit(self.head, files, refs)
        self.versions.append((next(self.repository.forge.ids), self.head))
        return self.head

    def follow_branch(self):
        """Notice what a clone pushed to the branch."""
        source = self.fork or self.repository
        ref = self.repository.forge.head_ref.format(self.number)
        git(self.repository.bare, "fetch", "--quiet", source.bare, f"+{self.branch}:{ref}")
        self.head = source.tip(self.branch)
        self.versions.append((next(self.repository.forge.ids), self.head))

    def thread(self, path, line, body, author="rae", **state):
        thread = Thread(
            f"thread{next(self.repository.forge.ids)}", [], path, line, self.head, **state
        )
        self.threads.append(thread)
        self.note(thread, body, author)
        return thread

    def note(self, thread, body, author):
        thread.notes.append(Note(next(self.repository.forge.ids), author, body))
        return thread.notes[-1]

    def review(self, author, event, body, comments=()):
        """GitHub's alone. The event PENDING is a review that its author is still writing."""
        made = Review(next(self.repository.forge.ids), author, event, body, self.head, [*comments])
        self.reviews.append(made)
        return made

    def diff_lines(self):
        """git's own view: {(old path, new path): [(hunk, old line or None, new line or None)]}."""
        flags = ["-c", "core.quotePath=false", "diff", "-M", f"{self.base}...{self.head}"]
        files = {}
        for section in re.split(r"(?m)^diff --git .*\n", git(self.repository.bare, *flags))[1:]:
            header, *hunks = re.split(r"(?m)^@@ -(\d+)\S* \+(\d+).*\n", section)
            names = re.findall(r"(?m)^(?:--- a|\+\+\+ b)/([^\t\n]*)", header)
            lines = files.setdefault((names[0], names[-1]), []) if names else []
            for hunk in range(0, len(hunks), 3):
                old, new = int(hunks[hunk]), int(hunks[hunk + 1])
                for kind in re.findall(r"(?m)^[ +-]", hunks[hunk + 2]):
                    lines.append((hunk, None if kind == "+" else old, None if kind == "-" else new))
                    old, new = old + (kind != "+"), new + (kind != "-")
        return files
