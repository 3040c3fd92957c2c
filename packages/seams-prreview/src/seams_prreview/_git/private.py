"""A bare repository of our own, so that nothing is ever written to the user's clone.

git runs here without the user's configuration, which is where hooks, filters, fsmonitor and LFS
are set up. Only the settings that say how to reach a remote are carried over.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from seams_facts.git import Finished, git_settings, git_text, run_git
from seams_facts.repository import Repository, find_repository
from seams_ledger import SeamsError

Setting = tuple[str, str]

ORIGIN = "refs/remotes/origin/"

_MARKER = "seams-review"
_OLDEST_GIT = (2, 32)  # the first to know GIT_CONFIG_GLOBAL
_LONG_SECONDS = 3600
_TRANSPORT = r"^((credential|http|url|protocol|ssh|safe)\.|core\.(sshcommand|askpass|gitproxy)$)"
_PROMISOR = r"^remote\..*\.(url|promisor|partialclonefilter)$"
_INERT: list[Setting] = [
    ("core.hooksPath", os.devnull),
    ("core.attributesFile", os.devnull),
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
]


class PrivateRepository:
    def __init__(self, path: Path, settings: Sequence[Setting] = ()) -> None:
        self.path = path
        pairs = [*settings, *_INERT]
        self._env = {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_PARAMETERS": "",
            "GIT_CONFIG_COUNT": str(len(pairs)),
            "GIT_DEFAULT_REF_FORMAT": "files",  # pygit2 cannot open reftable
        }
        for index, (key, value) in enumerate(pairs):
            self._env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    def create(self, object_format: str = "sha1") -> None:
        """Make the repository unless it is there, and refuse a folder that is not ours."""
        if (self.path / _MARKER).exists():
            return
        if self.path.exists():
            raise SeamsError(f"{self.path} was not made by Seams and is left alone: move it away.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        _require_recent_git(self.path.parent)
        draft = Path(tempfile.mkdtemp(dir=self.path.parent))
        options = ("--quiet", "--bare", "--template=", f"--object-format={object_format}")
        run_git(draft, "init", *options, env=self._env)
        (draft / _MARKER).write_text("Seams made this for reviews. It is safe to delete.\n")
        draft.rename(self.path)

    def git(
        self,
        *arguments: str,
        tree: Path | None = None,
        stdin: bytes = b"",
        accept: Container[int] = (0,),
    ) -> Finished:
        """With `tree`, work on that checkout without reading its `.git`, which checks can edit."""
        env = {**self._env, "GIT_DIR": str(self.path)}
        if tree:
            env |= {"GIT_WORK_TREE": str(tree), "GIT_INDEX_FILE": f"{tree}.index"}
        return run_git(
            tree or self.path,
            *arguments,
            env=env,
            stdin=stdin,
            accept=accept,
            timeout=_LONG_SECONDS,
        )

    def fetch(self, *arguments: str, accept: Container[int] = (0,)) -> None:
        options = ("--quiet", "--no-recurse-submodules", "--no-write-fetch-head")
        self.git("fetch", *options, *arguments, accept=accept)

    def users_clone(self) -> Repository | None:
        """The work tree that this command was started in, if it has the same history."""
        clone = find_repository(os.getcwd())
        if clone is None:
            return None
        first = ("rev-list", "--max-parents=0", "--first-parent", "--ignore-missing", "HEAD", "--")
        root_commit = git_text(clone.root, *first, timeout=_LONG_SECONDS)
        return clone if root_commit and self.commit_of(root_commit) else None

    def commit_of(self, name: str) -> str | None:
        found = self.git("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}", accept=(0, 1))
        return found.stdout.decode().strip() or None


def borrow_objects(lender: Path, borrower: Path, refs: Mapping[str, str]) -> None:
    """Let one git directory read another's history, under the given names."""
    for folder in ("objects/info", "refs"):
        (borrower / folder).mkdir(parents=True, exist_ok=True)
    (borrower / "objects/info/alternates").write_bytes(os.fsencode(lender / "objects") + b"\n")
    packed = "".join(f"{commit} {name}\n" for name, commit in refs.items())
    (borrower / "packed-refs").write_bytes(os.fsencode(packed))
    if (lender / "shallow").exists():
        shutil.copy(lender / "shallow", borrower)


def read_refs(git_dir: Path) -> dict[str, str]:
    """The tags and remote branches. As in CI, each branch is also known as `origin/NAME`."""
    arguments = ("for-each-ref", "--format=%(refname) %(objectname)")
    kinds = (
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    )  # a real `origin/NAME` sorts later, and wins
    listed = run_git(git_dir, *arguments, *kinds, env={"GIT_DIR": str(git_dir)}).stdout
    rows = (line.split(" ") for line in os.fsdecode(listed).split("\n") if line)
    return {re.sub("^refs/heads/", ORIGIN, name): commit for name, commit in rows}


def transport_settings(folder: Path) -> list[Setting]:
    """How git reaches remotes when it is run in this folder."""
    return list(git_settings(folder, _TRANSPORT))


def promisor_settings(clone: Path) -> list[Setting]:
    """Where a partial clone gets the objects that it lacks. Empty for a whole one."""
    found = list(git_settings(clone, _PROMISOR))
    return found if any(key.endswith(".promisor") for key, _ in found) else []


def _require_recent_git(folder: Path) -> None:
    said = run_git(folder, "version").stdout.decode().strip()
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < _OLDEST_GIT:
        raise SeamsError(
            f"{said} cannot keep a pull request's filters from running: install 2.32+."
        )
