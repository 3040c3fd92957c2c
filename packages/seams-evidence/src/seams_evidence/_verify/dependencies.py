"""Tells a dependency that is not installed from an import that the change broke."""

from __future__ import annotations

import json
import os
import posixpath
import re
from pathlib import Path

from seams_evidence._reading.log import log_lines
from seams_facts.git import GitError, merge_base, run_git, tree_entries
from seams_facts.repository import Repository
from seams_facts.settings import Settings
from seams_facts.snapshots import Snapshot, changed_between
from seams_gate.text import as_data

_NOT_FOUND = re.compile(
    r"(?:No module named|Cannot find (?:module|package)|Failed to resolve import) ['\"]([^'\"]+)"
    r"|cannot load such file -- (\S+)"
)
# What pytest says in place of an import error when one of these plugins is absent.
_PYTEST_PLUGINS = {
    "fixture 'mocker' not found": "pytest-mock",
    "fixture 'benchmark' not found": "pytest-benchmark",
    "fixture 'httpx_mock' not found": "pytest-httpx",
    "fixture 'requests_mock' not found": "requests-mock",
    "async def functions are not natively supported": "pytest-asyncio",
}
_PACKAGE_NAME = re.compile(r"@[\w.-]+/[\w.-]+(?=/|$)|\w[\w-]*(?=/|$)")
_OTHER_FAULT = re.compile(
    r"^(?:E)?\s*(?:[\w.]+(?:Error|Exception)(?: \[\w+\])?(?::|$)|assert |expect\(|Failure:)"
    r"|^(?:--- )?FAIL: |\berror TS(?!2307)|^E +Failed: "
)
_ONLY_PASSES_IT_ON = re.compile(r"Failed to import test module|Couldn't import Django")
_MANIFESTS = (
    *("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "*requirements*.txt"),
    *("requirements/*", "package.json", "Gemfile", "*.gemspec"),
)
_SETS_THE_IMPORT_PATH = re.compile(r"(?:conftest|setup)\.py$|\.(?:toml|cfg|ini)$")
_NODE_LISTS = ("dependencies", "devDependencies")
_MOST_NAMES = 20


def missing_dependency(
    repository: Repository, settings: Settings, snapshot: Snapshot, log_path: str
) -> str | None:
    """Says which packages are not installed, when nothing else went wrong in a failed run."""
    names = _unfound_packages(log_path)
    if not names or len(names) > _MOST_NAMES or snapshot.head is None:
        return None
    try:
        base = merge_base(repository, settings, snapshot.head) or snapshot.head
        changed = changed_between(repository, Snapshot(base, None, {}), snapshot)
        paths = {*tree_entries(repository, base), *changed}
        if not all(_is_dependency(repository, name, base, paths, changed) for name in names):
            return None
    except GitError:
        return None
    return f"{as_data(', '.join(names))} {'is' if len(names) == 1 else 'are'} not installed"


def _unfound_packages(log_path: str) -> list[str]:
    """Empty if the log shows any other fault, such as a failed assertion or a lost file."""
    names = set()
    for line in log_lines(log_path):
        if found := _NOT_FOUND.search(line):
            if not (package := _PACKAGE_NAME.match(found[1] or found[2])):
                return []
            names.add(package[0])
        elif plugins := [name for words, name in _PYTEST_PLUGINS.items() if words in line]:
            names.update(plugins)
        elif _OTHER_FAULT.search(line) and not _ONLY_PASSES_IT_ON.search(line):
            return []
    return sorted(names)


def _is_dependency(
    repository: Repository, name: str, base: str, paths: set[str], changed: list[str]
) -> bool:
    def has(pattern: str, *where: str) -> bool:
        asked = ("grep", "--quiet", "-I", "--ignore-case", "--extended-regexp", "-e", pattern)
        return run_git(repository.root, *asked, *where, accept=(0, 1)).returncode == 0

    needed_in = [
        path
        for path in paths
        if posixpath.basename(path) == "package.json" and _needs(Path(repository.root, path), name)
    ]
    folders = {Path(), *(folder for path in needed_in for folder in Path(path).parents)}
    if any(os.path.lexists(Path(repository.root, each, "node_modules", name)) for each in folders):
        return False  # It is installed, and lacks the file that the code asks it for.
    if needed_in:
        return True  # Node looks for it in node_modules, whatever our own files are called.
    own = [path for path in paths if name in posixpath.splitext(path)[0].split("/")]
    if own:
        # A package under src/ is found only once the project itself has been installed.
        marker = f"src/{name}/__init__.py"
        is_intact = any(path.endswith(marker) and path not in changed for path in own)
        return is_intact and not any(map(_SETS_THE_IMPORT_PATH.search, changed))
    word = re.sub(r"[-_.]", "[-_.]", name)
    declared = f"(^|[\"' ]){word}($|[]\"' <>=~!;[])"
    manifests = [f":(glob)**/{pattern}" for pattern in _MANIFESTS]
    if has(declared, "--untracked", "--", *manifests):
        return True
    if not changed or has(declared, base, "--", *manifests):
        return False
    # Python imports PyYAML as yaml, so go by whether the code imported it before this work.
    was_imported = has(f"^(import|from) {word}($|[ .,])", base, "--", "*.py")
    return was_imported and not any(map(_SETS_THE_IMPORT_PATH.search, changed))


def _needs(manifest: Path, name: str) -> bool:
    try:
        package = json.loads(manifest.read_bytes())
        return any(name in package.get(key, ()) for key in _NODE_LISTS)
    except (OSError, ValueError, AttributeError, TypeError):
        return False
