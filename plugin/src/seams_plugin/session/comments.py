"""Whether an edit changed only comments, where that can be shown exactly."""

from __future__ import annotations

import ast
import re
import warnings

from seams_facts.contents import MOST_BYTES_READ

# A tool obeys these, so they are not only comments.
_DIRECTIVE = re.compile(
    r"(?:#|//|/\*).*(?:coding[:=]|\b(?:type|fmt|ruff|mypy|pyright|pylint|isort|pragma|go):|noqa"
    r"|\+build|[oO]utput:|nolint|eslint|istanbul|prettier|@(?:ts-|jsx|flow|\w+-environment)).*"
    r"|^#!.*|^\s*//[/#].*",
    re.MULTILINE,
)
_OWN_LINES = re.compile(r"^[ \t]*(?://.*|/\*(?:(?!\*/)[\s\S])*\*/[ \t\r]*)$", re.MULTILINE)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def changes_only_comments(name: str, before: str, after: str) -> bool:
    is_whole = all(0 < len(text.encode()) < MOST_BYTES_READ for text in (before, after))
    if not is_whole or before == after or _DIRECTIVE.findall(before) != _DIRECTIVE.findall(after):
        return False
    if name.endswith(".py"):
        code = _python_code
    elif name.endswith((".go", ".js", ".mjs", ".cjs", ".ts")) and not name.endswith("_test.go"):
        code = _lines_of_code
    else:
        return False
    return (old := code(before)) is not None and old == code(after)


def _python_code(text: str) -> str | None:
    """A docstring stays where it may be run or read: a doctest, `__doc__`, a command's help."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError):
        return None
    for node in () if "__doc__" in text or "getdoc" in text else ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and (said := ast.get_docstring(node)) is not None:
            marks = map(ast.unparse, getattr(node, "decorator_list", ()))
            if ">>>" not in said and set(marks) <= {"property", "classmethod", "staticmethod"}:
                del node.body[0]
    return ast.dump(tree)


def _lines_of_code(text: str) -> str | None:
    """None where a line that looks like a comment could be text, or be read by cgo."""
    lines = [line.rstrip() for line in _OWN_LINES.sub("", text).splitlines() if line.strip()]
    is_unsure = any(line.count("`") % 2 or re.search(r'</|/\*|\\$|"C"', line) for line in lines)
    return None if is_unsure else "\n".join(lines)
