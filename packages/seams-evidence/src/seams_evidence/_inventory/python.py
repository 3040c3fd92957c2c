"""The tests of a Python file, from its syntax tree."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator, Sequence

from seams_evidence._inventory.entry import DeclaredTest, hashed

_SKIPS = re.compile(
    r"skip|skipif|skipIf\w*|skipUnless\w*|skipTest|SkipTest|xfail|expectedFailure|importorskip"
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SETUP = ("setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module")


def python_tests(text: str) -> list[DeclaredTest] | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(text).body
        # A later definition of a name replaces the earlier one, which then never runs.
        return list({test.name: test for test in _within(body, "", skipped=False)}.values())
    except (SyntaxError, ValueError, RecursionError):
        return None


def _within(body: Sequence[ast.stmt], outer: str, skipped: bool) -> Iterator[DeclaredTest]:
    skipped = skipped or any(map(_skips_the_rest, body))
    for node in body:
        if isinstance(node, ast.ClassDef):
            is_found = node.name.startswith("Test") or node.bases or "Mixin" in node.name
            is_off = skipped or not is_found or any(map(_skips, node.decorator_list))
            yield from _within(node.body, f"{outer}{node.name} > ", is_off)
        elif isinstance(node, _FUNCTIONS) and node.name.startswith("test"):
            steps = node.body[1:] if ast.get_docstring(node) else node.body
            parts = [*node.decorator_list, *steps]
            returns_at_once = any(isinstance(step, ast.Return) for step in steps[:-1])
            is_off = skipped or returns_at_once or any(map(_skips, parts))
            yield DeclaredTest(outer + node.name, is_off, hashed("".join(map(ast.dump, parts))))
        elif isinstance(node, (ast.If, ast.Try, ast.With)):
            never = isinstance(node, ast.If) and getattr(node.test, "value", True) in (False, None)
            yield from _within(node.body, outer, skipped or never)
            yield from _within(getattr(node, "orelse", []), outer, skipped)


def _skips_the_rest(node: ast.stmt) -> bool:
    """Whether a statement of a module or class skips the tests beside it."""
    if isinstance(node, _FUNCTIONS):
        is_for_all = node.name in _SETUP or any(
            "autouse" in ast.dump(d) for d in node.decorator_list
        )
        return is_for_all and _skips(node)
    if isinstance(node, ast.Assign):
        target = getattr(node.targets[0], "id", "")
        if target == "__test__":
            return not getattr(node.value, "value", True)
        return _skips(node) and (target == "pytestmark" or "importorskip" in ast.dump(node))
    holds_tests = any(isinstance(each, (*_FUNCTIONS, ast.ClassDef)) for each in ast.walk(node))
    return not holds_tests and _skips(node)


def _skips(node: ast.AST) -> bool:
    for each in ast.walk(node):
        called = each.func if isinstance(each, ast.Call) else each
        if isinstance(called, ast.Attribute) and _SKIPS.fullmatch(called.attr):
            is_skip = bool(re.search(r"pytest|mark|unittest|^self$", ast.unparse(called.value)))
        else:
            is_used = called is not each or each is node
            is_skip = is_used and isinstance(called, ast.Name) and bool(_SKIPS.fullmatch(called.id))
        if is_skip:
            return True
    return False
