"""Runs the programs that installing leans on, and checks that they are new enough."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from seams_facts.git import OLDEST_GIT
from seams_install.places import PLACES
from seams_ledger import SeamsError


class StepError(SeamsError):
    """A program failed. `output` is all that it printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


def run(
    argv: Sequence[str | Path],
    *,
    timeout: float = 120,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
) -> str:
    """What a program printed. It gets no input, as a piped installer's own is its script."""
    shown, env = shlex.join(map(str, argv)), dict(env or os.environ)
    for variable in (places.variable for places in PLACES.values() if env.get(places.variable)):
        # A relative one would follow `cwd`.
        env[variable] = os.path.abspath(os.path.expanduser(env[variable]))
    try:
        done = subprocess.run(
            argv,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise StepError(f"`{shown}` gave no answer in {timeout:g} s.") from None
    except OSError as error:
        raise StepError(f"`{shown}` could not start: {error.strerror}.") from None
    if done.returncode:
        raise StepError(f"`{shown}` failed with status {done.returncode}.", done.stdout)
    return done.stdout


@dataclass(frozen=True)
class Requirement:
    program: str
    oldest: tuple[int, ...]
    remedy: str

    def examine(self) -> tuple[str, bool]:
        """A sentence on the first such program on PATH, and whether it will do."""
        path = shutil.which(self.program)
        if path is None:
            return f"{self.program} is not on PATH.", False
        try:
            printed = run([path, "--version"], timeout=60)
        except StepError as error:
            return f"{error} {' '.join(error.output.split())[:200]}".strip(), False
        number = re.search(r"\d+(?:\.\d+)+", printed)
        if number is None:
            return f"{path} does not print a version.", False
        if version_key(number.group()) < self.oldest:
            oldest = ".".join(map(str, self.oldest))
            return f"{path} is {number.group()}, and Seams needs {oldest} or newer.", False
        return f"{self.program} {number.group()}", True


CLAUDE = Requirement("claude", (2, 1, 269), "Install Claude Code, or run `claude update`.")
GIT = Requirement("git", OLDEST_GIT, "Install a recent git.")
PYTHON = Requirement(
    "python3", (3, 9), "Put a newer python3 first on PATH: it is the one that the hooks run with."
)


def version_key(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", version))


def require(*requirements: Requirement) -> list[str]:
    """The versions found. Raises with all that is missing or too old."""
    if sys.platform.startswith(("win", "cygwin", "msys")):
        raise SeamsError(
            "Windows is not supported. Use your coding agent inside WSL, and install there."
        )
    examined = [(requirement, *requirement.examine()) for requirement in requirements]
    if faults := [f"{found} {wanted.remedy}" for wanted, found, will_do in examined if not will_do]:
        raise SeamsError(" ".join(faults))
    return [found for _, found, _ in examined]
