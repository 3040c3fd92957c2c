"""The change under judgment: its code, where it began, and whether the base branch has it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from seams_evidence._receipts.current import receipts_of
from seams_evidence._stages.marks import Marks, read_marks
from seams_evidence._stages.review_records import Reviews
from seams_facts.git import (
    base_branch,
    base_commits,
    commit_named,
    entry,
    git_text,
    resolve_commit,
    run_git,
    tree_changes,
)
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import (
    Code,
    Snapshot,
    changed_between,
    counts_as_code,
    fingerprint,
    fingerprint_of_commit,
    snapshot_to_fingerprint,
)
from seams_ledger import WrongUseError

_COMMITS_WITHOUT_CODE = 50


@dataclass
class Change:
    """The work tree as it stands, or one commit, against the commit where the work began."""

    repository: Repository
    settings: Settings
    snapshot: Snapshot
    fingerprint: str
    of_work_tree: bool
    start: str | None = None
    left_out: list[str] = field(default_factory=list)

    @property
    def work(self) -> str:
        """What rejected findings are remembered under."""
        return self.snapshot.branch or "HEAD"

    @cached_property
    def base_name(self) -> str | None:
        return base_branch(self.repository, self.settings)

    @cached_property
    def base_tips(self) -> list[str]:
        return base_commits(self.repository, self.base_name)

    @cached_property
    def code(self) -> Code:
        return Code(self.repository, self.settings, self.snapshot)

    def uncommitted(self) -> list[str]:
        return self.code_since(self.snapshot.head)

    def code_since(self, commit: str | None) -> list[str]:
        return self._code(self.paths_since(commit))

    def paths_since(self, commit: str | None) -> list[str]:
        return changed_between(self.repository, Snapshot(commit, None, {}), self.snapshot)

    def commits(self) -> int:
        span = f"{self.start}..{self.snapshot.head}" if self.start else self.snapshot.head
        return int(git_text(self.repository.root, "rev-list", "--count", span, "--")) if span else 0

    def is_on_base(self) -> bool:
        """Whether the base branch, here or on origin, has HEAD's code, by any kind of merge."""
        return any(map(self._has_landed_in, self.base_tips))

    def place_on_base(self) -> str:
        """How the base branch came by this code, so that "integrated" suggests no merge or push."""
        root, base = self.repository.root, self.base_name
        if not self.is_on_base():
            return ""
        last_move = run_git(
            root, "reflog", "-1", "--format=%H %gs", f"refs/heads/{base}", "--", accept=(0, 128)
        ).stdout.decode(errors="replace")
        is_direct = re.match(rf"{self.snapshot.head} commit(?! \(merge)", last_move)
        origin = resolve_commit(root, f"refs/remotes/origin/{base}")
        place = f"committed straight on {base}" if is_direct else f"{base} has this code"
        return f"{place}, not pushed" if origin and not self._has_landed_in(origin) else place

    def _has_landed_in(self, tip: str) -> bool:
        fork = _shared_ancestor(self.repository, self.snapshot.head, tip)
        if fork is None:
            return False
        changes = tree_changes(self.repository, fork, self.snapshot.head)
        wanted = {path: changes[path][1] for path in self._code(changes)}
        if not wanted:
            return True
        # A squash or a rebase leaves no ancestry, only a commit that has all of these files.
        root = self.repository.root
        line = git_text(
            root, "rev-list", "--first-parent", "--reverse", "--parents", tip, f"^{fork}"
        )
        steps = "".join(" ".join(each.split()[:2]) + "\n" for each in line.splitlines())
        options = ("--stdin", "-r", "-z", "--no-renames", "--ignore-submodules=none")
        listing = os.fsdecode(run_git(root, "diff-tree", *options, stdin=steps.encode()).stdout)
        differing = set(wanted)
        fields = iter(listing.split("\0"))
        for part in fields:
            if part.startswith(":"):
                _, mode, _, object_id, _ = part.split(" ")
                path = next(fields)
                if path in wanted:
                    same = entry(mode, object_id) == wanted[path]
                    (differing.discard if same else differing.add)(path)
            elif not differing:
                return True
        return False

    def _code(self, paths: Iterable[str]) -> list[str]:
        return [
            p for p in paths if counts_as_code(self.repository, self.settings, p, self.snapshot)
        ]


def find_change(
    repository: Repository, settings: Settings, commit: str | None = None, base: str | None = None
) -> Change:
    """The work tree's change, or a commit's. `base` says where the work began."""
    if commit is None:
        snapshot = snapshot_to_fingerprint(repository, settings)
    else:
        branch = git_text(repository.root, "branch", "--show-current") or None
        snapshot = Snapshot(commit_named(repository, commit), branch, {})
    code = fingerprint(repository, settings, snapshot)
    change = Change(repository, settings, snapshot, code, of_work_tree=commit is None)
    if base is not None:
        change.start = _shared_ancestor(repository, snapshot.head, commit_named(repository, base))
        if change.start is None:
            raise WrongUseError(f"{base} shares no history with this code: name another --base.")
    elif snapshot.head:
        change.start = _likely_start(change, snapshot.head)
    return change


def find_candidate(
    repository: Repository, settings: Settings, commit: str | None = None, base: str | None = None
) -> Change:
    """As `find_change`, but without uncommitted files that `seams verify --commit` left out."""
    change = find_change(repository, settings, commit, base)
    head = change.snapshot.head
    if head and (uncommitted := change.uncommitted()):
        committed = fingerprint_of_commit(repository, settings, head)
        if receipts_of(repository).is_left_out(change.fingerprint, committed):
            return replace(find_change(repository, settings, head, base), left_out=uncommitted)
    return change


def ticket_in_hand(change: Change) -> Change:
    """The change without its feature's closed tickets, where it has some on the base branch."""
    for marks in read_marks(change.repository.root):
        if marks.built and not marks.done and str(change.start).startswith(marks.built[0]):
            start = _shared_ancestor(change.repository, change.snapshot.head, marks.start)
            return replace(change, start=start or change.start)
    return change


def _likely_start(change: Change, head: str) -> str | None:
    """The merge-base; or, for work that is on the base branch, the best sign of where it began.

    An empty change would need no security review, so merging must not empty it.
    """
    repository, tips = change.repository, change.base_tips
    fork = _shared_ancestor(repository, head, *tips) if tips else None
    on_base_branch = change.snapshot.branch == change.base_name
    if fork and not on_base_branch and change.code_since(fork):
        return fork
    reviews = Reviews(repository.common_dir).all()
    reviewed_from = {r.base for r in reviews if change.code.is_named_by(r.subject, r.commit)}
    claimed_at = [_feature_start(change, marks) for marks in read_marks(repository.root)]
    for signs in (filter(None, reviewed_from), filter(None, [*claimed_at, *tips])):
        forks = filter(None, (_shared_ancestor(repository, head, sign) for sign in signs))
        sizes = {each: len(change.code_since(each)) for each in forks}
        if any(sizes.values()):
            return max(sorted(sizes), key=sizes.__getitem__)
    limit = f"--max-count={_COMMITS_WITHOUT_CODE}"
    earlier = git_text(repository.root, "rev-list", "--first-parent", limit, head, "--").split()
    return next((commit for commit in earlier if change.code_since(commit)), None)


def _feature_start(change: Change, marks: Marks) -> str:
    """Where a feature began, while a ticket is in hand or the code is as its last one left it."""
    in_hand = "" if marks.done else marks.start
    if marks.built is None:
        return in_hand
    first, last = marks.built
    end = resolve_commit(change.repository.root, last)
    return first if end and (in_hand or not change.code_since(end)) else in_hand


def _shared_ancestor(repository: Repository, head: str | None, *others: str) -> str | None:
    if head is None:
        return None
    found = run_git(repository.root, "merge-base", "--", head, *others, accept=(0, 1, 128))
    return found.stdout.decode().strip() or None
