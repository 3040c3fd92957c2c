"""The one place where this package runs git."""

from __future__ import annotations

import os
import signal
import subprocess

from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Mapping

# Set when git itself started us (a hook, an alias); they would point git at another repository.
_LOCATION_VARIABLES = frozenset(
    (
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_NAMESPACE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_WORK_TREE",
    )
)


class GitError(SeamsError):
    """git failed."""


class GitMissingError(GitError):
    """git is not installed."""


class GitTimeoutError(GitError):
    """git did not answer within its time limit."""


def without_git_location(env: Mapping[str, str]) -> dict[str, str]:
    """The variables, less those by which git tells a hook where its repository is."""
    return {name: value for name, value in env.items() if name not in _LOCATION_VARIABLES}


def run_git(
    folder: str | os.PathLike[str],
    *arguments: str,
    timeout: float = 30,
    stdin: bytes = b"",
    accept: Container[int] = (0,),
    env: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Run git in a folder, taking no optional lock. An exit status outside `accept` raises."""
    inherited = without_git_location(os.environ)
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    # core.fsmonitor can name a script in the work tree, which a hook must never run.
    argv = ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        process = subprocess.Popen(
            argv,
            env={**inherited, **quiet, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise GitMissingError("git is not on PATH: install it.") from None
    with process:
        try:
            out, err = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            raise GitTimeoutError(
                f"git {arguments[0]} gave no answer in {timeout:g} s: run it yourself to see why."
            ) from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode not in accept:
        said = " ".join((err or out).decode(errors="replace").split())
        raise GitError(f"git {arguments[0]} failed: {said[:400]}")
    return subprocess.CompletedProcess(argv, process.returncode, out, err)


def git_text(folder: str | os.PathLike[str], *arguments: str, timeout: float = 30) -> str:
    """What a git command prints, without its final newline."""
    return os.fsdecode(run_git(folder, *arguments, timeout=timeout).stdout).removesuffix("\n")


def resolve_commit(folder: str | os.PathLike[str], name: str, timeout: float = 30) -> str | None:
    """The full id of the commit that a name stands for, or None when there is none."""
    arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
    found = run_git(folder, *arguments, accept=(0, 1), timeout=timeout)
    return found.stdout.decode().strip() or None


def git_settings(folder: str | os.PathLike[str], pattern: str) -> Iterator[tuple[str, str]]:
    listed = run_git(folder, "config", "--null", "--get-regexp", pattern, accept=(0, 1)).stdout
    for entry in filter(None, os.fsdecode(listed).split("\0")):
        key, has_value, value = entry.partition("\n")
        yield key, value if has_value else "true"
