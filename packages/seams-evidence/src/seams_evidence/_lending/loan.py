"""What a checkout borrows from the user's work tree, so that it runs its own code."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from seams_evidence._lending.ignored import COPIED_AT, Ignored, sort_ignored
from seams_evidence._lending.packages import copy_packages, largest_packages
from seams_evidence._lending.python import make_overlay, poetry_python, python_sources, uses_python
from seams_evidence._lending.relocation import Relocation
from seams_evidence._reading.log import log_lines
from seams_evidence.credentials import may_hold_credentials
from seams_facts.git import run_git
from seams_facts.repository import Repository
from seams_facts.settings import SETTINGS_FILE
from seams_gate.text import as_data, listed
from seams_ledger import SeamsError

_STAY_AS_THEY_ARE = ("HOME", "TMPDIR", "OLDPWD", "_")
# These would send an installer past the overlay, to the user's own Python.
_STEER_INSTALLERS = ("PIP_PREFIX", "PIP_PYTHON", "PIP_TARGET", "PIP_USER", "UV_SYSTEM_PYTHON")


class Loan:
    """Nothing that is installed or written in the checkout at `root` reaches `source`.

    `store` is a folder outside the checkout's files, for the overlay on the Python on PATH.
    Without `credentials`, the files that may hold some are left out.
    """

    def __init__(
        self, source: Repository, root: str, store: Path, *, credentials: bool = True
    ) -> None:
        self.source = source
        self.root = root
        self.relocation = Relocation(source.work_trees(), root)
        self.mounts: dict[str, Path] = {}
        self._store = store
        self._credentials = credentials

    def lend(self, *, ignored_there: bool = False, mounting: bool = False) -> list[str]:
        """Add the packages and files that the checkout lacks, and return the files' paths.

        With `ignored_there`, add only what git ignores there too, so that it cannot be committed.
        With `mounting`, large Node packages are left empty, for a sandbox to fill from `mounts`.
        """
        try:
            for relative in self._lacking(self._ignored.venvs):
                python = os.path.join(self.source.root, relative, "bin", "python3")
                if (earlier := self._overlay_for(python)).exists():  # a setup installed into it
                    python = str(earlier / "bin/python3")
                make_overlay(python, Path(self.root, relative), self.relocation)
            if self._lacking([".venv"]) and (lender := poetry_python(self.source.root)):
                make_overlay(lender, Path(self.root, ".venv"), self.relocation)
            for relative in self._lacking(self._ignored.packages, "/" if ignored_there else None):
                source, target = Path(self.source.root, relative), Path(self.root, relative)
                large = (
                    largest_packages(source) if mounting and source.name == "node_modules" else []
                )
                copy_packages(source, target, self.relocation, large)
                self.mounts |= {folder: target / os.path.basename(folder) for folder in large}
            return self.copy_files(ignored_there=ignored_there)
        except OSError as error:
            raise SeamsError(
                f"Your installed packages and ignored files could not be copied to {self.root} "
                f"({error}): mend that, and run this again."
            ) from None

    def copy_files(self, *, ignored_there: bool = False) -> list[str]:
        """Copy the small ignored files, for this user alone to read."""
        allowed = [file for file in self._ignored.files if file not in self._withheld]
        copied = self._lacking(allowed, "" if ignored_there else None)
        for relative in copied:
            source, target = Path(self.source.root, relative), Path(self.root, relative)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(source.stat().st_mode & 0o100 | 0o600)
            shutil.copyfile(source, target)
            os.utime(target, (COPIED_AT, COPIED_AT))
        return copied

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """The variables for a command in the checkout."""
        env = {
            name: os.pathsep.join(map(self.relocation.existing, value.split(os.pathsep)))
            for name, value in inherited.items()
            if name not in _STEER_INSTALLERS
        }
        env |= {name: inherited[name] for name in _STAY_AS_THEY_ARE if name in inherited}
        if sources := python_sources(self.root):
            # For a plain install of the project, and for an interpreter that has no overlay.
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *sources]))
        if not self._is_own(os.path.join(self.root, env.get("UV_PROJECT_ENVIRONMENT", ""))):
            del env["UV_PROJECT_ENVIRONMENT"]
        if overlay := self.overlay(env):
            env["PATH"] = f"{overlay}/bin{os.pathsep}{env['PATH']}"
            # uv and Poetry install into the environment that these name.
            uses_conda = "CONDA_PREFIX" in env and not Path(self.root, ".venv").exists()
            if "VIRTUAL_ENV" in env or uses_conda:
                env["VIRTUAL_ENV"] = str(overlay)
        return env

    def overlay(self, env: Mapping[str, str]) -> Path | None:
        """An overlay on the Python that these variables select, unless that is the checkout's."""
        active = [f"{env['VIRTUAL_ENV']}/bin"] if env.get("VIRTUAL_ENV") else []
        python = shutil.which("python3", path=os.pathsep.join([*active, env.get("PATH", "")]))
        if not python or self._is_own(python) or not (active or uses_python(self.root)):
            return None
        overlay = self._overlay_for(python)
        return overlay if make_overlay(python, overlay, self.relocation) else None

    def venvs(self) -> list[Path]:
        """Where the checkout has its counterparts of the user's venvs."""
        return [Path(self.root, relative) for relative in {".venv", *self._ignored.venvs}]

    def take_back_credentials(self) -> None:
        """Remove the withheld files, which the team's setup command may have copied."""
        options = ("-z", "--others", "--", *(f":(literal){file}" for file in self._withheld))
        for relative in run_git(self.root, "ls-files", *options).fields if self._withheld else ():
            Path(self.root, relative).unlink()

    def missing_files(self, log_path: str | None = None) -> str:
        """A sentence on the ignored files that the checkout lacks: all, or those in a log."""
        paths = self._absent([*self._ignored.files, *self._ignored.others])
        if paths and log_path:
            stems = [(Path(path).name.lstrip(".").split(".")[0], path) for path in paths]
            lines = log_lines(log_path)
            hits = ((path, line) for line in lines for stem, path in stems if stem in line)
            paths = self._absent(file for hit in hits for file in self._mentioned(*hit))
        if not paths:
            return ""
        names = listed(paths, show=lambda path, _: as_data(path, 80))
        move = f"If it is needed, have a setup command in {SETTINGS_FILE} make it."
        if not set(paths).isdisjoint(self._withheld):
            move = "What may hold credentials goes only to your own unaltered code."
        return f"That checkout lacks {names}, which git ignores. {move}"

    def _absent(self, paths: Iterable[str]) -> list[str]:
        return [path for path in dict.fromkeys(paths) if not Path(self.root, path).exists()]

    def _mentioned(self, relative: str, line: str) -> list[str]:
        """A file is known by its name or as a missing module, and a folder by a file in it."""
        source = Path(self.source.root, relative)
        name, module = re.escape(source.name), re.escape(source.name.split(".")[0] or source.name)
        if re.search(rf"(?i:no module named|cannot (?:find|import)).*[./'\"]{module}['\"/.]", line):
            return [relative]
        if not source.is_dir():
            return [relative] if re.search(rf"(?<![\w.-]){name}(?![\w-])", line) else []
        inside = re.findall(rf"(?<![\w.-]){name}/([\w./@+-]*\w)", line)
        return [f"{relative}/{file}" for file in inside if (source / file).is_file()]

    @cached_property
    def _ignored(self) -> Ignored:
        return sort_ignored(self.source.root)

    @cached_property
    def _withheld(self) -> list[str]:
        files = [] if self._credentials else self._ignored.files
        return [file for file in files if may_hold_credentials(Path(self.source.root, file))]

    def _overlay_for(self, python: str) -> Path:
        return self._store / f"python-{hashlib.sha256(os.fsencode(python)).hexdigest()[:8]}"

    def _is_own(self, path: str) -> bool:
        return Path(path).is_relative_to(self.root)

    def _lacking(self, paths: Iterable[str], ignored_as: str | None = None) -> list[str]:
        """Those with a free place in the checkout. git is asked about `path + ignored_as`."""
        free = [path for path in paths if self._make_room(path)]
        if ignored_as is None or not free:
            return free
        asked = os.fsencode("".join(f"./{path}{ignored_as}\0" for path in free))
        said = run_git(self.root, "check-ignore", "-z", "--stdin", stdin=asked, accept=(0, 1))
        ignored = said.fields
        return [path for path in free if f"./{path}{ignored_as}" in ignored]

    def _make_room(self, relative: str) -> bool:
        """A link to the user's own folder gives way, since an install would write through it."""
        target, source = Path(self.root, relative), Path(self.source.root, relative)
        above = [Path(self.root, parent) for parent in Path(relative).parents]
        if any(folder.is_symlink() or folder.is_file() for folder in above):
            return False
        if target.is_symlink() and source.is_dir() and target.resolve() == source.resolve():
            target.unlink()
        return not os.path.lexists(target)
