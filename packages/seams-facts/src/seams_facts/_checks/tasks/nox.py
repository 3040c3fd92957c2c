"""nox's sessions, as far as a noxfile spells their commands out."""

from __future__ import annotations

import ast
import shlex
from collections.abc import Mapping, Sequence

from seams_facts._checks.tasks.task import RUNNERS_VALUE, Body, Expansion, split_options
from seams_facts._checks.tree import Tree, UnresolvedError, joined


def sessions_in(tree: Tree, path: str) -> dict[str, list[str]]:
    """Each session's commands, from all of its branches."""
    try:
        module = ast.parse(tree.text(path))
    except (SyntaxError, ValueError) as error:
        raise UnresolvedError(f"{path} does not parse: {str(error)[:200]}") from None
    sessions = {}
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        for marker in (d for d in function.decorator_list if "session" in ast.unparse(d)[:12]):
            named = [k.value for k in getattr(marker, "keywords", ()) if k.arg == "name"]
            nodes = sorted(ast.walk(function), key=lambda node: getattr(node, "lineno", 0))
            runs = [n for n in nodes if isinstance(n, ast.Call) and _is(n.func, "run")]
            moves = any(_is(node, "chdir") or _is(node, "cd") for node in nodes)
            commands = [" ".join(filter(None, map(_word, run.args))) for run in runs]
            sessions[_word(named[0]) if named else function.name] = [
                f"{command} {RUNNERS_VALUE}" if moves else command
                for command in commands
                if not command.startswith(RUNNERS_VALUE)
            ]
    return sessions


def expand(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    if not tree.is_file(path := joined(folder, "noxfile.py")):
        return None
    sessions = tree.parsed(sessions_in, path)
    words = [word.partition("(")[0] for word in split_options(argv[1:], ())[1]]
    named = [name for name in sessions if any(name in (w, w.rpartition("-")[0]) for w in words)]
    # Which sessions run by default is decided by code, so a bare `nox` is taken for its checks.
    usual = [name for name in sessions if name in ("test", "tests", "lint")]
    bodies = [Body(f"nox -s {n}", c, folder) for n in named or usual for c in sessions[n]]
    return Expansion(bodies, exact=False, name="-".join(["nox", *named[:1]]))


def _is(node: ast.AST, method: str) -> bool:
    return isinstance(node, ast.Attribute) and ast.unparse(node) == f"session.{method}"


def _word(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return shlex.quote(str(node.value))
    return "" if ast.unparse(node) in ("*session.posargs", "*posargs") else RUNNERS_VALUE
