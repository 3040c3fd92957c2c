"""A throwaway checkout of another commit. It adds no worktree, index or ref to the user's clone."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from seams_evidence._reading.outcome import Outcome
from seams_evidence._running.logged import Echo, how_it_ended, run_logged
from seams_facts.checks import Check
from seams_facts.contents import SUBMODULE
from seams_facts.git import resolve_commit, run_git, tree_entries
from seams_facts.repository import Repository, find_repository
from seams_facts.settings import SETTINGS_FILE, Settings
from seams_facts.snapshots import FileState, take_snapshot
from seams_ledger import SeamsError

_CHECKOUT_SECONDS = 600
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.splitIndex=false")
_INSTALLED = ("node_modules", ".venv", "venv", "vendor")
_PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


@dataclass
class Scratch:
    root: str
    source: Repository
    echo: Echo
    env: dict[str, str] = field(default_factory=dict)

    def run(self, check: Check, label: str = "") -> Outcome:
        return run_logged(check, self.root, self.echo, label=label, env=self.environment())[0]

    def environment(self) -> dict[str, str]:
        return {**self.env, "PYTHONPATH": self._python_path()}

    def differences(self) -> dict[str, FileState]:
        """What differs here from the commit."""
        git_dir = os.path.join(self.root, ".git")
        return take_snapshot(Repository(self.root, git_dir, git_dir)).files

    def carry_over(self, paths: Iterable[str]) -> None:
        """Make these paths what they are in the user's work tree, removing those it lacks."""
        for relative in sorted(paths):
            source, target = Path(self.source.root, relative), Path(self.root, relative)
            # A file or a link of the other commit may stand where a folder is now.
            for parent in (Path(self.root, p) for p in reversed(Path(relative).parents)):
                if parent.is_symlink() or parent.is_file():
                    if not os.path.lexists(source):
                        break
                    parent.unlink()
            else:
                _replace(source, target)

    def _python_path(self) -> str:
        """An editable install would import the user's code, so this checkout's goes first."""
        inside = self.source.root + os.sep
        entries = [
            os.path.join(self.root, (entry + os.sep).removeprefix(inside))
            if (entry + os.sep).startswith(inside)
            else entry
            for entry in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        ]
        files = [f":(glob)**/{name}" for name in _PYTHON_PROJECT_FILES]
        files += [f":(glob,exclude)**/{name}/**" for name in ("test*", "example*", "fixtures")]
        found = os.fsdecode(run_git(self.root, "ls-files", "-z", "--", *files).stdout)
        for project in sorted({Path(self.root, path).parent for path in found.split("\0")[:-1]}):
            entries.append(str(project / "src" if (project / "src").is_dir() else project))
        return os.pathsep.join(entries)


@contextlib.contextmanager
def scratch_checkout(
    repository: Repository, settings: Settings, commit: str, echo: Echo
) -> Iterator[Scratch]:
    """A commit, prepared by the team's worktree setup or else with the user's own packages."""
    with tempfile.TemporaryDirectory(prefix="seams-scratch-") as folder:
        root = os.path.join(os.path.realpath(folder), os.path.basename(repository.root))
        _check_out(repository, commit, root)
        names = {"SEAMS_CHECKOUT": repository.root, "SEAMS_WORKTREE": os.path.basename(folder)}
        # Cached bytecode misses a file that is replaced within the second.
        scratch = Scratch(root, repository, echo, {**names, "PYTHONDONTWRITEBYTECODE": "1"})
        try:
            if not settings.worktree_setup:
                _lend_packages(repository, root)
                # uv would point the user's environment at this checkout.
                scratch.env["UV_NO_SYNC"] = "1"
            elif not (setup := scratch.run(Check("setup", settings.worktree_setup))).passed:
                raise SeamsError(
                    f"the scratch checkout's setup failed ({how_it_ended(setup)}): "
                    f"mend [worktree] setup in {SETTINGS_FILE}."
                )
            yield scratch
        finally:
            if settings.worktree_teardown:
                scratch.run(Check("teardown", settings.worktree_teardown))


def _check_out(repository: Repository, commit: str, root: str) -> None:
    """Make a repository that borrows the user's objects, and fill it by the user's own filters."""
    os.makedirs(root, exist_ok=True)
    algorithm = "sha1" if len(commit) == 40 else "sha256"
    run_git(root, "init", "--quiet", "--template=", f"--object-format={algorithm}")
    git_dir, common_dir = Path(root, ".git"), Path(repository.common_dir)
    (git_dir / "objects/info/alternates").write_bytes(os.fsencode(common_dir / "objects") + b"\n")
    (git_dir / "HEAD").write_text(commit + "\n")
    if (common_dir / "shallow").exists():
        shutil.copyfile(common_dir / "shallow", git_dir / "shallow")
    run_git(
        root,
        *(*_NO_HOOKS, f"--git-dir={repository.git_dir}", f"--work-tree={root}"),
        *("read-tree", "--reset", "-u", "--no-recurse-submodules", commit),
        env={"GIT_INDEX_FILE": str(git_dir / "index")},
        timeout=_CHECKOUT_SECONDS,
    )
    for path, (mode, pinned) in tree_entries(repository, commit).items():
        folder = os.path.join(repository.root, path)
        inner = find_repository(folder) if mode == SUBMODULE else None
        if inner and inner.root == folder and resolve_commit(folder, pinned):
            _check_out(inner, pinned, os.path.join(root, path))


def _lend_packages(repository: Repository, root: str) -> None:
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = run_git(repository.root, "ls-files", *options, timeout=_CHECKOUT_SECONDS).stdout
    for relative in map(Path, os.fsdecode(ignored).split("\0")):
        source, target = repository.root / relative, root / relative
        if relative.name in _INSTALLED and target.parent.is_dir() and not os.path.lexists(target):
            if relative.name == "node_modules":
                _mirror_node_modules(source, target)
            else:
                target.symlink_to(source)


def _mirror_node_modules(source: Path, target: Path) -> None:
    """Link package by package. A workspace's relative links then lead into this checkout."""
    target.mkdir()
    for package in source.iterdir():
        if package.is_symlink():
            (target / package.name).symlink_to(os.readlink(package))
        elif package.name == ".bin" or (package.name.startswith("@") and package.is_dir()):
            _mirror_node_modules(package, target / package.name)
        elif package.name not in (".cache", ".vite"):
            (target / package.name).symlink_to(package)


def _replace(source: Path, target: Path) -> None:
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    target.unlink(missing_ok=True)
    if source.is_symlink() or source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target, follow_symlinks=False)
    elif (source / ".git").exists():
        shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
