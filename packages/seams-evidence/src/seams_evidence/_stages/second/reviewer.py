"""The second model's command. It comes from the user's own settings, never from a repository."""

from __future__ import annotations

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

from seams_facts.shapes import first_fault, must_be, seconds, text, whole_number
from seams_ledger import NewerFormatError, SeamsError

_DEFAULT_TIMEOUT = 540
# Rules that allow a command, and approvals, would both let one out of the read-only sandbox.
_CODEX = (
    *("codex", "exec", "--sandbox", "read-only", "--ignore-rules"),
    *("--config", 'approval_policy="never"', "--skip-git-repo-check", "--ephemeral"),
    *("--color", "never", "--output-schema", "{schema}"),
)


def _words(command: Any) -> list[str]:
    """A command's words, or none where it is no command."""
    try:
        words = shlex.split(command) if type(command) is str else command
    except ValueError:
        return []
    return words if type(words) is list and all(type(word) is str for word in words) else []


_REVIEWER = {
    "preset": must_be('"codex" (for another reviewer, give a command)', lambda v: v == "codex"),
    "model": text(),
    "command": must_be("a list of words, or one line with closed quotes", _words),
    "timeout": seconds,
}


@dataclass(frozen=True)
class Reviewer:
    """`search_path` is PATH without the folders that the repository could fill."""

    name: str
    argv: list[str]
    search_path: str
    timeout: float


def user_settings_file() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME", "")
    return Path(folder if os.path.isabs(folder) else Path.home() / ".config", "seams/config.toml")


def find_reviewer(root: str) -> Reviewer:
    file = user_settings_file()
    if _is_the_repositorys(file, root):
        raise SeamsError(
            f"{file} is inside this repository, which may not choose its own reviewer: "
            "keep the file elsewhere, and check XDG_CONFIG_HOME."
        )
    table = _reviewer_table(file)
    model = table.get("model")
    if "preset" in table:
        argv = [*_CODEX, *([f"--model={model}"] if model else []), "-"]
    else:
        argv = _words(table["command"])
    program = os.path.expanduser(argv[0])
    name = os.path.basename(program)
    if name == "claude" and not any(word.split("=")[0] == "--model" for word in argv):
        raise SeamsError(
            f"{file}: claude without --model is the model that wrote the code. Name another."
        )
    folders = [each for each in os.get_exec_path() if os.path.isabs(each)]
    search_path = os.pathsep.join(f for f in folders if not _is_the_repositorys(Path(f), root))
    is_relative = "/" in program and not os.path.isabs(program)
    found = None if is_relative else shutil.which(program, path=search_path)
    if found is None:
        raise SeamsError(
            f"The reviewer {program} is not installed outside this repository: "
            f"install it, or give its full path as the command in {file}."
        )
    timeout = table.get("timeout", _DEFAULT_TIMEOUT)
    return Reviewer(f"{name} {model}" if model else name, [found, *argv[1:]], search_path, timeout)


def _reviewer_table(file: Path) -> dict[str, Any]:
    try:
        settings = tomli.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except (tomli.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SeamsError(f"{file} is not TOML in UTF-8: {error}. Mend it.") from None
    version = settings.get("version", 1)
    if isinstance(version, int) and version > 1:
        raise NewerFormatError(str(file))
    if fault := first_fault(settings, {"version": whole_number(1), "reviewer": _REVIEWER}):
        raise SeamsError(f"{file}: {fault}")
    table: dict[str, Any] = settings.get("reviewer", {})
    if not table:
        raise SeamsError(
            "No second model is set up, so there was no review, and the same model cannot stand "
            f'in. To use the Codex CLI, put [reviewer] with preset = "codex" in {file}.'
        )
    if ("preset" in table) == ("command" in table):
        raise SeamsError(f"{file}: give [reviewer] either a preset or a command.")
    return table


def _is_the_repositorys(path: Path, root: str) -> bool:
    # A home folder kept in git holds the user's own settings and programs.
    return path.resolve().is_relative_to(root) and not Path.home().resolve().is_relative_to(root)
