"""The one place where this package runs git."""

from __future__ import annotations

import os

from seams_facts._git.process import Finished, run_process
from seams_ledger import SeamsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterator, Mapping

OLDEST_GIT = (2, 31)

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
    meanwhile: Callable[[], object] | None = None,
) -> Finished:
    """Run git in a folder, taking no optional lock. An exit status outside `accept` raises."""
    inherited = without_git_location(os.environ)
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    # core.fsmonitor can name a script in the work tree, which a hook must never run.
    argv = ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=false", *arguments]
    variables = {**inherited, **quiet, **(env or {})}
    try:
        done = run_process(argv, variables, stdin, timeout, meanwhile)
    except FileNotFoundError:
        raise GitMissingError("git is not on PATH: install it.") from None
    except TimeoutError:
        raise GitTimeoutError(
            f"git {_subcommand(arguments)} gave no answer in {timeout:g} s: run it yourself to "
            "see why."
        ) from None
    if done.returncode not in accept:
        said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
        raise GitError(f"git {_subcommand(arguments)} failed: {said[:400]}{_too_old(variables)}")
    return done


def _subcommand(arguments: tuple[str, ...]) -> str:
    words = zip(("", *arguments), arguments)
    return next((w for before, w in words if w[:1] != "-" and before not in ("-c", "-C")), "")


def _too_old(variables: Mapping[str, str]) -> str:
    printed = run_process(["git", "--version"], variables, b"", 10).stdout.decode(errors="replace")
    version = "".join(printed.split()[2:3])
    numbers = tuple(int(number) for number in version.split(".")[:2] if number.isdecimal())
    if not numbers or numbers >= OLDEST_GIT:
        return ""
    return " (This is git {}, and Seams needs {}.{} or newer.)".format(version, *OLDEST_GIT)


def git_text(folder: str | os.PathLike[str], *arguments: str, timeout: float = 30) -> str:
    """What a git command prints, without its final newline."""
    return os.fsdecode(run_git(folder, *arguments, timeout=timeout).stdout).removesuffix("\n")


def resolve_commit(folder: str | os.PathLike[str], name: str, timeout: float = 30) -> str | None:
    """The full id of the commit that a name stands for, or None when there is none."""
    arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
    found = run_git(folder, *arguments, accept=(0, 1), timeout=timeout)
    if found.stdout.startswith(b"--"):  # an old git prints the option that it does not know
        raise GitError(f"git rev-parse failed.{_too_old(os.environ)}")
    return found.stdout.decode().strip() or None


def git_settings(folder: str | os.PathLike[str], pattern: str) -> Iterator[tuple[str, str]]:
    listed = run_git(folder, "config", "--null", "--get-regexp", pattern, accept=(0, 1))
    for entry in listed.fields:
        key, has_value, value = entry.partition("\n")
        yield key, value if has_value else "true"
