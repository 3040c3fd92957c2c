"""What a call of make comes to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from seams_facts._checks.tasks.makefile import Makefile, Rule
from seams_facts._checks.tasks.task import Body, Expansion, split_options, values_of
from seams_facts._checks.tree import Tree, UnresolvedError, joined

FILE_NAMES = ("GNUmakefile", "makefile", "Makefile")
_FOLDER = ("-C", "--directory")
_FILE = ("-f", "--file", "--makefile")
_SAME_WORK = ("-j", "--jobs", "-s", "--silent", "-k", "--keep-going", "--no-print-directory", "-B")


def targets_in(tree: Tree, path: str) -> list[str]:
    rules = tree.parsed(_parse, f"{posixpath.dirname(path) or '.'}\0{path}").rules
    return [name for name, rule in rules.items() if rule.needs or rule.recipe]


def expand(argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree) -> Expansion:
    words = [re.sub(r"^-j\d+$", "-j", word) for word in argv[1:] if not word.isdigit()]
    options, operands = split_options(words, (*_FOLDER, *_FILE))
    folder = joined(folder, *values_of(options, *_FOLDER))
    path = tree.first(folder, *(values_of(options, *_FILE) or FILE_NAMES))
    if path is None:
        raise UnresolvedError(f"{joined(folder, 'Makefile')} is not in the repository")
    makefile = tree.parsed(_parse, f"{folder}\0{path}")
    given = dict(word.split("=", 1) for word in operands if "=" in word)
    goals = [word for word in operands if "=" not in word] or _default_goal(makefile)
    for goal in goals:
        if not _rule_for(makefile, goal) and makefile.unread:
            raise UnresolvedError(f"{path} includes {makefile.unread[0]}, which cannot be read")
    inherited = {name: value for name, value in env.items() if name not in makefile.variables}
    visited: set[str] = set()
    bodies = [
        body
        for goal in goals
        for body in _bodies(makefile, goal, folder, {**inherited, **given}, visited)
    ]
    exact = not given and set(options) <= {*_FOLDER, *_FILE, *_SAME_WORK}
    if not any(_rule_for(makefile, goal) for goal in goals):
        bodies = [Body("", "false", folder)]  # make has no rule for it, and fails
        exact = False
    return Expansion(bodies, exact, goals[0] if len(goals) == 1 else "")


def _parse(tree: Tree, folder_and_path: str) -> Makefile:
    return Makefile(tree, *folder_and_path.split("\0"))


def _default_goal(makefile: Makefile) -> list[str]:
    named = makefile.expand("$(.DEFAULT_GOAL)").split()
    return named or [name for name in makefile.rules if name[0] != "." and "%" not in name][:1]


def _rule_for(makefile: Makefile, target: str) -> tuple[Rule, str] | None:
    """The rule that makes a target, and what its `%` stands for."""
    own = makefile.rules.get(target)
    if own and (own.recipe or own.needs):
        return own, ""
    for name, rule in makefile.rules.items():
        start, percent, end = name.partition("%")
        if percent and (start or end) and target.startswith(start) and target.endswith(end):
            return rule, target[len(start) : len(target) - len(end)]
    return (own, "") if own else None


def _bodies(
    makefile: Makefile, target: str, folder: str, given: Mapping[str, str], visited: set[str]
) -> Iterator[Body]:
    if target in visited or len(target) > 200 or not (found := _rule_for(makefile, target)):
        return
    visited.add(target)
    rule, stem = found
    needs = [need.replace("%", stem) for need in rule.needs]
    given = {**rule.variables, **given}
    for need in needs:
        yield from _bodies(makefile, need, folder, given, visited)
    automatic = {"@": target, "*": stem, "<": "".join(needs[:1]), "^": " ".join(needs)}
    text = "\n".join(makefile.expand(line, {**given, **automatic}) for line in rule.recipe)
    lines = [
        f"{{ {command}\n}} || true" if "-" in marks else command
        for marks, command in re.findall(r"^([@+\s-]*)([^#@+\s-].*)", text, re.MULTILINE)
    ]
    options = makefile.expand("$(SHELL) $(.SHELLFLAGS)")
    shell = "bash -eo pipefail" if "pipefail" in options else "sh -e" if "-e" in options else "sh"
    for command in ["\n".join(lines)] if ".ONESHELL" in makefile.rules else lines:
        yield Body(f"make {target}", command, folder, shell)
