"""Makes, describes and removes the worktrees under `.claude/worktrees`."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from seams_evidence.lending import ignored_only_in, lend_to_worktree, worktree_loan
from seams_evidence.reading import telling_lines
from seams_evidence.running import run_check
from seams_facts.checks import Check
from seams_facts.git import GitError, base_branch, git_text, resolve_commit, run_git
from seams_facts.repository import Repository, find_repository
from seams_facts.settings import load_settings
from seams_gate.text import counted, listed
from seams_ledger import SeamsError, WrongUseError
from seams_work._rows import BRANCH_PREFIX, WORKTREES, folder_name

Echo = Callable[[str], None]

# A checkout or a merge runs the repository's own hooks and filters, which may download.
SLOW_GIT_SECONDS = 600


@dataclass(frozen=True)
class Worktree:
    """A work tree as git lists it. `branch` is empty when its HEAD is detached."""

    path: str
    head: str
    branch: str
    locked: bool

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def missing(self) -> bool:
        return not os.path.exists(os.path.join(self.path, ".git"))


def other_worktrees(root: str) -> list[Worktree]:
    """The repository's work trees, but for the one at `root`."""
    found = []
    for block in git_text(root, "worktree", "list", "--porcelain").split("\n\n"):
        facts = dict(line.partition(" ")[::2] for line in block.split("\n"))
        if "HEAD" in facts and (path := os.path.realpath(facts["worktree"])) != root:
            branch = facts.get("branch", "").removeprefix("refs/heads/")
            found.append(Worktree(path, facts["HEAD"], branch, "locked" in facts))
    return found


def worktree_path(root: str, name: str) -> str:
    return os.path.realpath(os.path.join(root, WORKTREES, name))


def find_worktree(root: str, name: str) -> Worktree | None:
    path = worktree_path(root, name)
    return next((tree for tree in other_worktrees(root) if tree.path == path), None)


def repository_at(path: str) -> Repository:
    repository = find_repository(path)
    if repository is None or repository.root != path:
        raise SeamsError(f"{path} is no longer a worktree: `seams worktree add` makes it again.")
    return repository


def current_branch(root: str) -> str:
    return git_text(root, "branch", "--show-current")


def head_commit(root: str) -> str:
    head = resolve_commit(root, "HEAD")
    if head is None:
        raise SeamsError("This repository has no commit to branch from: commit first.")
    return head


def commits_ahead(root: str, commit: str) -> int:
    """How many of a commit's ancestors, itself included, the HEAD at `root` lacks."""
    if not commit.strip("0"):  # an unborn branch
        return 0
    return int(git_text(root, "rev-list", "--count", "--ignore-missing", commit, "^HEAD", "--"))


def uncommitted(root: str, *paths: str) -> list[str]:
    """What differs from HEAD, untracked files included whatever the user's git settings say."""
    options = ("--porcelain", "-z", "--untracked-files=normal", "--no-renames")
    literal = (f":(literal){path}" for path in paths)
    status = git_text(root, "status", *options, "--ignore-submodules=none", "--", *literal)
    return [entry[3:] for entry in status.split("\0") if entry]


def worktrees_folder(root: str) -> Path:
    """The folder, which ignores itself so that no file of the user's has to change."""
    folder = Path(root, WORKTREES)
    folder.mkdir(parents=True, exist_ok=True)
    if not folder.joinpath(".gitignore").exists():
        folder.joinpath(".gitignore").write_text("*\n")
    return folder


def ensure_worktree(root: str, name: str, branch: str, echo: Echo) -> str:
    """A set-up worktree on a branch. Whichever part of that exists already is kept."""
    setup = load_settings(root).require_valid().worktree_setup
    head = head_commit(root)
    worktrees_folder(root)
    path = worktree_path(root, name)
    tree = find_worktree(root, name)
    if tree and tree.missing:
        run_git(root, "worktree", "remove", path)
    if not tree or tree.missing:
        exists = resolve_commit(root, f"refs/heads/{branch}")
        where = (path, branch) if exists else ("-b", branch, path, head)
        try:
            run_git(root, "worktree", "add", "--quiet", *where, timeout=SLOW_GIT_SECONDS)
        except GitError as error:
            if not re.search("Read-only file system|Operation not permitted", str(error)):
                raise
            raise SeamsError(
                f"{error}. A sandbox guards .git/worktrees: run this outside it."
            ) from None
    is_set_up = Path(repository_at(path).git_dir, "seams-set-up")
    if setup and not is_set_up.exists():
        _run_step("setup", setup, root, path, echo)
        is_set_up.touch()
    lend(root, path, echo)
    return path


def lend(root: str, path: str, echo: Echo) -> str | None:
    """Give a worktree what it lacks of this checkout's packages and small ignored files.

    Returns its venv, when the project is installed there as editable.
    """
    copied, venv = lend_to_worktree(repository_at(root), repository_at(path))
    if copied:
        echo(f"Copied into {os.path.basename(path)}, as git ignores them: {listed(copied)}")
    if venv:
        echo(
            f"Your Python imports this checkout's code. To test {os.path.basename(path)}'s, use "
            f"`seams verify` there, or first run `. {shlex.quote(f'{venv}/bin/activate')}`."
        )
    return venv


def add_named_worktree(root: str, branch: str, echo: Echo) -> str:
    """A worktree that belongs to no ticket, on a new branch."""
    valid = run_git(root, "check-ref-format", f"refs/heads/{branch}", accept=(0, 1))
    name = folder_name(branch)
    if valid.returncode or branch.startswith("-") or not name:
        raise WrongUseError(f"{branch!r} cannot name a branch: use something like fix-login.")
    tree = find_worktree(root, name)
    if tree.branch != branch if tree else resolve_commit(root, f"refs/heads/{branch}"):
        raise WrongUseError(f"A branch or a worktree named {branch} exists: pick another name.")
    return ensure_worktree(root, name, branch, echo)


def remove_worktree(root: str, tree: Worktree, echo: Echo, discard_ignored: bool) -> None:
    """Tear down and remove a worktree and its own branch, unless work would be lost."""
    settings = load_settings(root).require_valid()
    if tree.locked:
        raise SeamsError("it is locked: `git worktree unlock` it once nothing uses it.")
    require_merged(root, tree.head)
    if not tree.missing:
        if dirty := uncommitted(tree.path):
            raise SeamsError(f"it has uncommitted changes ({listed(dirty)}): commit them.")
        if any(other.path.startswith(f"{tree.path}/") for other in other_worktrees(root)):
            raise SeamsError("another worktree lies inside it: clean that one first.")
        if not discard_ignored and (lone := ignored_only_in(tree.path, root)):
            raise SeamsError(
                f"it has ignored files that exist only there ({listed(lone)}): move them "
                "out or, if the user agrees to lose them, add --discard-ignored."
            )
        if settings.worktree_teardown:
            _run_step("teardown", settings.worktree_teardown, root, tree.path, echo)
    run_git(root, "worktree", "remove", tree.path, timeout=SLOW_GIT_SECONDS)
    is_own = folder_name(tree.branch.removeprefix(BRANCH_PREFIX)) == tree.name
    if is_own and tree.branch != base_branch(repository_at(root), settings):
        remove_branch(root, tree.branch)


def remove_branch(root: str, branch: str) -> None:
    if tip := resolve_commit(root, f"refs/heads/{branch}"):
        require_merged(root, tip)
        run_git(root, "branch", "--delete", "--force", "--", branch)


def require_merged(root: str, commit: str) -> None:
    if ahead := commits_ahead(root, commit):
        raise SeamsError(
            f"it has {counted(ahead, 'commit')} not merged here: integrate it, "
            "or discard it with git yourself."
        )


def _run_step(step: str, command: str, root: str, path: str, echo: Echo) -> None:
    echo(f"Running the worktree {step} in {path}")
    log = os.path.join(repository_at(path).git_dir, f"seams-{step}.log")
    names = {"SEAMS_CHECKOUT": root, "SEAMS_WORKTREE": os.path.basename(path)}
    env = worktree_loan(repository_at(root), repository_at(path)).environment(os.environ)
    outcome = run_check(Check(step, command), path, log, env={**env, **names})
    if not outcome.passed:
        echo("\n".join(telling_lines(log)))
        how = "ran out of time" if outcome.timed_out else f"exited {outcome.status}"
        raise SeamsError(
            f"the worktree {step} {how}: mend `[worktree] {step}` in .claude/seams.toml "
            "and run this again."
        )
