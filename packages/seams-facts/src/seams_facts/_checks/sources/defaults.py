"""What each ecosystem runs when a repository does not say."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice

from seams_facts._checks.check import Check
from seams_facts._checks.judge import Step
from seams_facts._checks.tasks.package_scripts import (
    LOCK_FILES,
    package_manager,
    workspace_globs,
    written_scripts,
)
from seams_facts._checks.tree import Tree, as_table, joined

# The file that marks a project, a file that must be there too, and its steps by name.
_BY_FILE: tuple[tuple[str, str, dict[str, str]], ...] = (
    ("Cargo.toml", "", {"test": "cargo test --no-fail-fast"}),
    ("go.mod", "", {"vet": "go vet ./...", "test": "go test ./..."}),
    ("Gemfile", "", {"install": "bundle install"}),
    ("Gemfile", "spec", {"test": "bundle exec rspec"}),
    ("*.gemspec", "spec", {"test": "bundle exec rspec"}),
    ("Rakefile", "test", {"test": "bundle exec rake test"}),
    ("composer.json", "", {"install": "composer install --no-interaction"}),
    ("composer.json", "phpunit.xml*", {"test": "vendor/bin/phpunit"}),
    ("pom.xml", "", {"test": "mvn --batch-mode test"}),
    ("build.gradle*", "", {"test": "gradle check"}),
    ("*.sln*", "", {"test": "dotnet test"}),
    ("mix.exs", "", {"install": "mix deps.get", "test": "mix test"}),
    ("Package.swift", "", {"test": "swift test"}),
    ("deno.json*", "", {"test": "deno test"}),
    ("build.sbt", "", {"test": "sbt test"}),
    ("rebar.config", "test", {"test": "rebar3 eunit"}),
    ("pubspec.yaml", "test", {"test": "dart test"}),
    ("build.zig", "", {"test": "zig build test"}),
    ("*.PL", "t/*.t", {"test": "prove -lr t"}),
    ("dist.ini", "t/*.t", {"test": "prove -lr t"}),
    ("*.rockspec", "spec/*_spec.lua", {"test": "busted"}),
    (".busted", "", {"test": "busted"}),
    ("test/*.bats", "", {"test": "bats test"}),
    ("tests/*.bats", "", {"test": "bats tests"}),
    ("uv.lock", "", {"install": "uv sync --locked"}),
    ("poetry.lock", "", {"install": "poetry install"}),
)
_NODE_TESTS = ("*.test.*js", "test*/*js")
_LONE_TEST_FILES = ("tests.py", "test.py")
_DJANGO_RUNNERS = ("runtests.py", "tests/runtests.py")
_TEST_EXTRAS = ("test", "tests", "testing", "dev")
_PYTHON_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements*.txt")
_PYTHON_TESTS = ("test_*.py", "*_test.py", "test*/test*.py", "test*/*_test.py", "test*/*/test*.py")


def read_by_file(tree: Tree, folder: str) -> Iterator[Step]:
    for marker, also, steps in _BY_FILE:
        found = tree.glob(joined(folder, marker))
        if found and tree.glob(joined(folder, also or marker)):
            for name, command in steps.items():
                program, _, rest = command.partition(" ")
                has_wrapper = program in ("mvn", "gradle") and tree.first(folder, f"{program}w")
                yield usual_step(
                    found[0], name, f"./{program}w {rest}" if has_wrapper else command, folder
                )


def read_node(tree: Tree, folder: str) -> Iterator[Step]:
    path = tree.first(folder, "package.json")
    if path:
        yield from _node_install(tree, folder, path)
    if not path or "test" not in written_scripts(tree, path):
        tests = [p for p, head in _heads(tree, folder, _NODE_TESTS).items() if "node:test" in head]
        if tests:
            yield usual_step(path or tests[0], "test", "node --test", folder)


def _node_install(tree: Tree, folder: str, path: str) -> Iterator[Step]:
    manifest, manager = tree.data(path), package_manager(tree, folder)
    wanted = ("dependencies", "devDependencies", "workspaces")
    is_installed_from_root = folder != "." and workspace_globs(tree, ".")
    if not is_installed_from_root and (
        any(map(manifest.get, wanted)) or workspace_globs(tree, folder)
    ):
        locked = "npm ci" if manager == "npm" else f"{manager} install --frozen-lockfile"
        unlocked = "npm install --no-package-lock" if manager == "npm" else f"{manager} install"
        yield usual_step(
            path, "install", locked if tree.first(folder, *LOCK_FILES) else unlocked, folder
        )


def read_python(tree: Tree, folder: str) -> Iterator[Step]:
    files = _heads(tree, folder, _PYTHON_FILES, limit=100_000)
    settings, source = "\n".join(files.values()), next(iter(files), "")
    lock = tree.first(folder, "uv.lock", "poetry.lock") or tree.first(".", "uv.lock")
    prefix = f"{posixpath.basename(lock).removesuffix('.lock')} run " if lock else ""
    python = f"{prefix}python" if lock else "python3"
    marker = tree.first(folder, "pytest.ini", "conftest.py", "tests/conftest.py")
    if marker or re.search(r"^\[tool[.:]pytest|^\[pytest", settings, re.MULTILINE):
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
        top, is_nested, _ = posixpath.relpath(first, folder).partition("/")
        if not all("TestCase" in h and "pytest" not in h + settings for h in tests.values()):
            runner = f"pytest {top}" if top in _LONE_TEST_FILES else "pytest"
        elif is_nested and not tree.first(folder, f"{top}/__init__.py"):
            runner = f"unittest discover -s {shlex.quote(top)}"
        else:
            runner = "unittest"
        yield usual_step(first, "test", f"{python} -m {runner}", folder)
    if (ruff := tree.first(folder, "ruff.toml", ".ruff.toml")) or "[tool.ruff" in settings:
        yield usual_step(ruff or source, "lint", f"{prefix}ruff check .", folder)


def read_python_setup(tree: Tree, folder: str) -> Iterator[Step]:
    """An environment of the project's own, where no lock file says how to make one."""
    manifest = joined(folder, "pyproject.toml")
    extras = as_table(tree.value(manifest, "project", "optional-dependencies"))
    groups = as_table(tree.value(manifest, "dependency-groups"))
    lists = [posixpath.basename(p) for p in tree.glob(joined(folder, "requirements*.txt"))]
    wanted = [f"-e '.[{name}]'" for name in _TEST_EXTRAS if name in extras][:1]
    wanted += [f"--group {name}" for name in _TEST_EXTRAS if name in groups][:1]
    wanted += [f"-r {shlex.quote(n)}" for n in lists if re.search(r"ts\.txt|test|dev", n)]
    if wanted and not any(tree.first(place, "uv.lock", "poetry.lock") for place in (folder, ".")):
        own = ["-e ."] if tree.value(manifest, "build-system") and wanted[0][1] != "e" else []
        create = "test -d .venv || python3 -m venv .venv"
        pip = ".venv/bin/python -m pip install"
        upgrade = [f"{pip} --upgrade pip"] if "--group" in str(wanted) else []  # it is new in 25.1
        command = "\n".join([create, *upgrade, " ".join([pip, *own, *wanted])])
        yield usual_step(
            tree.first(folder, "pyproject.toml", *lists) or folder, "install", command, folder
        )


def _python_tests(tree: Tree, folder: str) -> dict[str, str]:
    """Those beside the code, else those inside its packages, else a lone file of them."""
    if tests := _heads(tree, folder, _PYTHON_TESTS):
        return tests
    for marker in ("*/__init__.py", "src/*/__init__.py"):
        for package in map(posixpath.dirname, tree.glob(joined(folder, marker))):
            if tests := _heads(tree, package, _PYTHON_TESTS):
                return tests
    lone = _heads(tree, folder, _LONE_TEST_FILES)
    return {path: head for path, head in lone.items() if re.search(r"TestCase|def test_", head)}


def _heads(tree: Tree, folder: str, patterns: Sequence[str], limit: int = 4096) -> dict[str, str]:
    """How the first few files that match begin."""
    paths = (path for pattern in patterns for path in tree.glob(joined(folder, pattern)))
    return {path: tree.text(path, limit=limit) for path in islice(filter(tree.is_file, paths), 8)}


def usual_step(marker: str, name: str, command: str, folder: str) -> Step:
    kind, reason = "setup" if name == "install" else "check", "the usual command for such a project"
    return Step(Check(name, command, kind, reason, f"default for {marker}", folder))
