"""Whether a Node package's tests can do without its build."""

from __future__ import annotations

import posixpath
import re

from seams_facts._checks.tree import Tree, as_text, encloses, joined

_TESTS = ("test*/*", "test*/*/*", "__tests__/*", "src/*.test.*", "src/*.spec.*", "src/*/*.test.*")
_IMPORT = re.compile(r"""(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]""")
_MAY_USE_A_BUILD = re.compile(r"\b(?:dist|build|child_process|execa)\b")


def tests_read_the_source(tree: Tree, folder: str) -> bool:
    """Only when all that they import of it is in src/. A stale build would pass broken code."""
    manifest, source = joined(folder, "package.json"), joined(folder, "src")
    name = as_text(tree.value(manifest, "name"))
    if re.search(r"\b(?:dist|build|lib|out)\b", as_text(tree.value(manifest, "scripts", "test"))):
        return False
    paths = [path for glob in _TESTS for path in tree.glob(joined(folder, glob))]
    imported = []
    for path in (p for p in paths if re.search(r"\.[cm]?[jt]sx?$", p) and tree.is_file(p)):
        text = tree.text(path, limit=100_000)
        if _MAY_USE_A_BUILD.search(text):
            return False
        for target in _IMPORT.findall(text):
            if encloses(name, target) or target.startswith("#"):
                return False
            imported += [joined(posixpath.dirname(path), target)] if target[0] == "." else []
    own = [path for path in imported if not re.match(r"_*test", posixpath.relpath(path, folder))]
    return bool(own) and all(encloses(source, path) for path in own)
