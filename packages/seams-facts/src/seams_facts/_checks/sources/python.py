"""What a Python project runs, and how it is set up, when it does not say."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator

from seams_facts._checks.judge import Step
from seams_facts._checks.machine import has_program, python_environment
from seams_facts._checks.sources.defaults import heads_of, usual_step
from seams_facts._checks.tasks.tox import find_config
from seams_facts._checks.tree import Tree, as_table, joined

_LONE_TEST_FILES = ("tests.py", "test.py")
_DJANGO_RUNNERS = ("runtests.py", "tests/runtests.py")
_TEST_EXTRAS = ("test", "tests", "testing", "dev")
_PYTHON_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements*.txt")
_PYTHON_TESTS = ("test_*.py", "*_test.py", "test*/test*.py", "test*/*_test.py", "test*/*/test*.py")
_LISTS = ("*requirements*.txt", "requirements/*.txt", "test*/requirements.txt")
_NEEDS_PYTEST = re.compile(r"(?m)pytest|^(?:async )?def test|^class Test\w*(?:\((?:object)?\))?:")


def read(tree: Tree, folder: str) -> Iterator[Step]:
    files = heads_of(tree, folder, _PYTHON_FILES, limit=100_000)
    settings, source = "\n".join(files.values()), next(iter(files), "")
    lock = tree.first(folder, "uv.lock", "poetry.lock") or tree.first(".", "uv.lock")
    prefix = f"{posixpath.basename(lock).removesuffix('.lock')} run " if lock else ""
    python = f"{prefix}python" if lock else "python3"
    marker = tree.first(folder, "pytest.ini", "conftest.py", "tests/conftest.py")
    if not marker and "pytest" in settings and (runner := _without_pytest(tree, folder)):
        yield usual_step(source, "test", f"{python} -m {runner}", folder)
    elif marker or re.search(r"^\[tool[.:]pytest|^\[pytest", settings, re.MULTILINE):
        yield usual_step(marker or source, "test", f"{python} -m pytest", folder)
    elif "pytest" not in settings and (manage := tree.first(folder, "manage.py")):
        yield usual_step(manage, "test", f"{python} manage.py test", folder)
    elif "pytest" not in settings and (runner := tree.first(folder, *_DJANGO_RUNNERS)):
        yield usual_step(runner, "test", f"{python} {posixpath.relpath(runner, folder)}", folder)
    elif "pytest" not in settings and (django := tree.first(folder, "tests/settings.py")):
        command = f"{python} -m django test --settings=tests.settings"
        yield usual_step(django, "test", command, folder)
    elif tests := _python_tests(tree, folder):
        first = next(iter(tests))
        name = posixpath.relpath(first, folder)
        if all("TestCase" in h and "pytest" not in h + settings for h in tests.values()):
            runner = _unittest(tree, folder, first)
        else:
            runner = f"pytest {name}" if name in _LONE_TEST_FILES else "pytest"
        yield usual_step(first, "test", f"{python} -m {runner}", folder)
    if (ruff := tree.first(folder, "ruff.toml", ".ruff.toml")) or "[tool.ruff" in settings:
        yield usual_step(ruff or source, "lint", f"{prefix}ruff check .", folder)


def read_setup(tree: Tree, folder: str) -> Iterator[Step]:
    """An environment of the project's own, where no lock file says how to make one."""
    marker = tree.first(folder, "pyproject.toml", "setup.py", "requirements.txt", "tox.ini")
    is_locked = any(tree.first(place, "uv.lock", "poetry.lock") for place in (folder, "."))
    if marker and not is_locked and (wanted := _to_install(tree, folder)):
        own = python_environment(tree, folder)
        place = posixpath.relpath(own, folder) if own else ".venv"
        pip = f"{'python' if tree.is_active() else f'{place}/bin/python'} -m pip install"
        lines = [] if own or tree.is_active() else ["test -d .venv || python3 -m venv .venv"]
        lines += [f"{pip} --upgrade pip"] if "--group" in wanted else []  # it is new in 25.1
        yield usual_step(marker, "install", "\n".join([*lines, f"{pip} {wanted}"]), folder)


def _to_install(tree: Tree, folder: str) -> str:
    """The project as it is edited, and what its tests need: else whatever runs them."""
    manifest = joined(folder, "pyproject.toml")
    extras = as_table(tree.value(manifest, "project", "optional-dependencies"))
    groups = as_table(tree.value(manifest, "dependency-groups"))
    lists = [posixpath.relpath(p, folder) for g in _LISTS for p in tree.glob(joined(folder, g))]
    extra = "".join([f"[{name}]" for name in _TEST_EXTRAS if name in extras][:1])
    wanted = [f"--group {name}" for name in _TEST_EXTRAS if name in groups][:1]
    is_declared = bool(extra or wanted)
    wanted += [f"-r {shlex.quote(n)}" for n in lists if re.search(r"ts\.txt|test|dev", n)]
    if not is_declared and find_config(tree, folder):
        wanted.append("tox")
    elif not is_declared and any("pytest" in step.check.command for step in read(tree, folder)):
        wanted.append("pytest")
    is_package = extra or tree.value(manifest, "build-system") or tree.first(folder, "setup.py")
    return " ".join([f"-e {shlex.quote(f'.{extra}')}", *wanted] if is_package else wanted)


def _without_pytest(tree: Tree, folder: str) -> str | None:
    """unittest's command, if the environment has no pytest and no test would be missed for it."""
    if not python_environment(tree, folder) or has_program(tree, "pytest", folder):
        return None
    paths = {
        p for glob in (*_PYTHON_TESTS, "test*/*/*.py") for p in tree.glob(joined(folder, glob))
    }
    lone = tree.first(folder, *_LONE_TEST_FILES)
    paths = paths or {lone} if lone else paths
    homes = {posixpath.dirname(path) or "." for path in paths}
    texts = [tree.text(path, limit=1_000_000) for path in filter(tree.is_file, paths)]
    is_found = all(posixpath.basename(path).startswith("test") for path in paths)
    if len(homes) != 1 or not is_found or any(map(_NEEDS_PYTEST.search, texts)):
        return None
    return None if tree.first(homes.pop(), "conftest.py") else _unittest(tree, folder, min(paths))


def _unittest(tree: Tree, folder: str, first_test: str) -> str:
    top, is_nested, _ = posixpath.relpath(first_test, folder).partition("/")
    is_package = not is_nested or tree.first(folder, f"{top}/__init__.py")
    return "unittest" if is_package else f"unittest discover -s {shlex.quote(top)}"


def _python_tests(tree: Tree, folder: str) -> dict[str, str]:
    """Those beside the code, else those inside its packages, else a lone file of them."""
    if tests := heads_of(tree, folder, _PYTHON_TESTS):
        return tests
    for marker in ("*/__init__.py", "src/*/__init__.py"):
        for package in map(posixpath.dirname, tree.glob(joined(folder, marker))):
            if tests := heads_of(tree, package, _PYTHON_TESTS):
                return tests
    lone = heads_of(tree, folder, _LONE_TEST_FILES)
    return {path: head for path, head in lone.items() if re.search(r"TestCase|def test_", head)}
