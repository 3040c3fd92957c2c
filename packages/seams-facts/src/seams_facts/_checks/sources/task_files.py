"""The scripts, recipes and tasks whose names say that they are checks."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator

from seams_facts._checks.check import Check
from seams_facts._checks.judge import CHECK_WORDS, IDLE, Step
from seams_facts._checks.machine import python_version
from seams_facts._checks.tasks import just, make, mise, nox, package_scripts, tox
from seams_facts._checks.tree import Tree

_PYTHON_FACTOR = re.compile(r"(?:py|pypy|cpython)?\d[\d.]*t?|py|pypy")
_NOT_A_CHECK = re.compile(
    r"(?i).*(?<![a-z])(?:setup|install|deps|clean|init|prepare|report|gen|generate|data|server|env"
    r"|up|down|start|stop|debug|dev|bench\w*|fuzz|update|seed|reset)(?![a-z])|.*[./%]"
)
_MAY_BE_NEVER = re.compile(
    r"(?i)(?:deploy|publish|release|ship|push|upload|watch)(?![a-z])[^./%]*$"
)
_LINTING = re.compile(r"lint\w*|flake8|pylint|ruff|style|pep8|mypy|pyright|typ(?:es?|ing|echeck)")


def find(tree: Tree, folder: str) -> list[str]:
    found = [
        tree.first(folder, "package.json"),
        tree.first(folder, "composer.json"),
        tree.first(folder, *make.FILE_NAMES),
        tree.first(folder, *just.FILE_NAMES),
    ]
    return list(filter(None, found))


def read(tree: Tree, path: str) -> Iterator[Step]:
    folder, name = posixpath.dirname(path) or ".", posixpath.basename(path)
    tasks: Iterable[str]
    if name == "package.json":
        runner = f"{package_scripts.package_manager(tree, folder)} run"
        tasks = package_scripts.written_scripts(tree, path)
    elif name == "composer.json":
        runner, tasks = "composer run-script", package_scripts.scripts_in(tree, path)
    elif name in make.FILE_NAMES:
        runner, tasks = "make", make.targets_in(tree, path)
    else:
        runner, tasks = "just", just.recipes_in(tree, path)
    for task in filter(_is_worth_a_look, tasks):
        is_npm_test = (runner, task) == ("npm run", "test")
        yield _step(
            task, "npm test" if is_npm_test else f"{runner} {shlex.quote(task)}", path, folder
        )


def find_folder(tree: Tree, folder: str) -> list[str]:
    return [folder]


def read_mise(tree: Tree, folder: str) -> Iterator[Step]:
    for name, task in mise.tasks_in(tree, folder).items():
        if _is_worth_a_look(name):
            yield _step(name, f"mise run {shlex.quote(name)}", task["source"], folder)


def read_tox(tree: Tree, folder: str) -> Iterator[Step]:
    """The default environments and the linting ones. Of several Pythons, this machine's."""
    if config := tox.find_config(tree, folder):
        by_purpose: dict[str, str] = {}
        others = [name[8:] for name in config.sections if re.fullmatch(r"testenv:[\w-]+", name)]
        linting = [name for name in others if _LINTING.fullmatch(name)]
        here = python_version(tree).replace(".", "")
        listed = config.default_environments or ["py"]
        # An environment for other Pythons alone, as for the newest Django, is not for this one.
        fitting = [n for n in listed if _python_of(n) == here]
        for name in (
            *(n for n in listed if n in fitting or not (fitting and _python_of(n))),
            *linting,
        ):
            purpose = "-".join(f for f in name.split("-") if not _PYTHON_FACTOR.fullmatch(f))
            is_foreign = _python_of(name) and name not in fitting
            by_purpose.setdefault(
                purpose, f"py-{purpose}".rstrip("-") if is_foreign or not purpose else name
            )
        for name in by_purpose.values():
            yield _step(name, f"tox -e {shlex.quote(name)}", config.path, folder)


def read_nox(tree: Tree, folder: str) -> Iterator[Step]:
    if path := tree.first(folder, "noxfile.py"):
        for name in tree.parsed(nox.sessions_in, path):
            if name in ("test", "tests") or _LINTING.fullmatch(name):
                yield _step(name, f"nox -s {name}", path, folder)


def _python_of(environment: str) -> str:
    factors = (f for f in environment.split("-") if _PYTHON_FACTOR.fullmatch(f))
    return re.sub(r"^(?:py|cpython)(?!py)|\.", "", next(factors, ""))


def _is_worth_a_look(task: str) -> bool:
    return bool(_MAY_BE_NEVER.match(task)) or _names_a_check(task)


def _names_a_check(task: str) -> bool:
    last_word = re.split(r"[:_-]", task)[-1]
    says_so = CHECK_WORDS.match(task) or last_word in ("test", "tests", "check", "lint")
    return bool(says_so) and not _NOT_A_CHECK.match(task) and not task.startswith(("_", "-"))


def _step(task: str, command: str, path: str, folder: str) -> Step:
    kind = IDLE if _MAY_BE_NEVER.match(task) and not _names_a_check(task) else "check"
    reason = "its name says that it is a check"
    return Step(Check(task, command, kind, reason, f"{path}: {task}", folder))
