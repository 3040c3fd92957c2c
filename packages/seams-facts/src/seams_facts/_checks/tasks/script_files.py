"""The repository's own shell scripts, and the commands in its pre-commit configuration."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from seams_facts._checks.tasks.task import RUNNERS_VALUE, Body, Expansion, split_options
from seams_facts._checks.tree import Tree, as_list, as_table, as_text, joined

SHELLS = ("sh", "bash", "dash", "zsh", "source", ".")
PRE_COMMIT_FILE = ".pre-commit-config.yaml"
# How a hook's tool judges every Python file without mending any.
_COMMAND_OF = {
    **dict.fromkeys(("ruff", "ruff-check"), "ruff check --no-fix ."),
    "ruff-format": "ruff format --check .",
    **dict.fromkeys(("black", "black-jupyter"), "black --check ."),
    "isort": "isort --check-only .",
    "flake8": "flake8 --extend-exclude=.venv,venv,env",
}
_PYTHON_FILES = ("*.py", "*/*.py", "*/*/*.py", "*/*/*/*.py")
_SHEBANG = re.compile(r"#![^\n]*\b(?:ba|da|z|k)?sh\b(?P<strict> -\w*e)?")


def expand_script(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    """`./check.sh` or `bash check.sh`. A program in another language is not looked into."""
    by_shell = argv[0].rpartition("/")[2] in SHELLS
    options, words = split_options(argv[1:], ("-o",), stop_after=1) if by_shell else ({}, argv)
    if not words or "-n" in options or not (by_shell or "/" in words[0]):
        return None
    path = joined(folder, words[0].replace(tree.root, "/.")).removeprefix("/")
    if not tree.is_file(path) or re.search(r"(?:^|/)(?:node_modules|\.?venv|vendor)/", path):
        return None
    shebang = _SHEBANG.match(tree.text(path, limit=200))
    if path.endswith(("gradlew", "mvnw")) or not (shebang or by_shell or path.endswith(".sh")):
        return None
    strict = (shebang and shebang["strict"]) or any("e" in option for option in options)
    body = Body(path, tree.text(path), folder, "sh -e" if strict else "sh", is_file=True)
    return Expansion([body], exact=False)


def expand_pre_commit(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    """Only a hook written in the file shows its command. The others are known by their id."""
    if "run" not in argv or not tree.is_file(PRE_COMMIT_FILE):
        return None
    hooks = [
        as_table(hook)
        for repository in as_list(tree.data(PRE_COMMIT_FILE).get("repos"))
        for hook in as_list(as_table(repository).get("hooks"))
    ]
    named = [hook for hook in hooks if as_text(hook.get("id")) in argv[2:]]
    bodies = []
    for hook in named or hooks:
        stages = [as_text(stage) for stage in as_list(hook.get("stages"))]
        if not stages or any(s in argv or s in ("commit", "pre-commit") for s in stages):
            name = as_text(hook.get("id"))
            # A hook that mends a file also fails, so mending is no reason to leave the suite out.
            body = f"{_hook_command(hook, name, tree)} || false"
            bodies.append(Body(f"pre-commit hook {name}", body, ".", is_file=True))
    return Expansion(bodies, exact=False, name="pre-commit")


def _hook_command(hook: Mapping[str, Any], name: str, tree: Tree) -> str:
    """It ends in an unknown word where only pre-commit can say which files the hook gets."""
    words = [as_text(word) for word in as_list(hook.get("args")) if "fix" not in as_text(word)]
    is_command = hook.get("language") not in ("fail", "pygrep")
    entry = as_text(hook.get("entry")) if is_command else ""
    if entry and hook.get("pass_filenames") is False:
        return f"{entry} {shlex.join(words)}"
    is_known = name in _COMMAND_OF and name.partition("-")[0] in (entry or name)
    if is_known and all(_takes_all(each, tree) for each in (hook, tree.data(PRE_COMMIT_FILE))):
        return f"{_COMMAND_OF[name]} {shlex.join(words)}"
    return f"{entry or name} {RUNNERS_VALUE}"


def _takes_all(table: Mapping[str, Any], tree: Tree) -> bool:
    only, never = as_text(table.get("files")), as_text(table.get("exclude")) or "^$"
    paths = (p for glob in _PYTHON_FILES if only or never != "^$" for p in tree.glob(glob))
    try:
        return all(re.search(only, path) and not re.search(never, path) for path in paths)
    except re.error:
        return False
