"""What each ecosystem runs when a repository does not say."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from seams_facts._checks.check import Check
from seams_facts._checks.judge import Step
from seams_facts._checks.tasks.package_scripts import LOCK_FILES, package_manager
from seams_facts._checks.tree import Tree, as_table, joined

# The file that marks a project, a file that must be there too, and its steps by name.
_BY_FILE: tuple[tuple[str, str, dict[str, str]], ...] = (
    ("Cargo.toml", "", {"test": "cargo test --no-fail-fast"}),
    ("go.mod", "", {"vet": "go vet ./...", "test": "go test ./..."}),
    ("Gemfile", "", {"install": "bundle install"}),
    ("Gemfile", "spec", {"test": "bundle exec rspec"}),
    ("Rakefile", "test", {"test": "bundle exec rake test"}),
    ("composer.json", "", {"install": "composer install --no-interaction"}),
    ("composer.json", "phpunit.xml*", {"test": "vendor/bin/phpunit"}),
    ("pom.xml", "", {"test": "mvn --batch-mode verify"}),
    ("build.gradle*", "", {"test": "gradle check"}),
    ("*.sln*", "", {"test": "dotnet test"}),
    ("mix.exs", "", {"install": "mix deps.get", "test": "mix test"}),
    ("Package.swift", "", {"test": "swift test"}),
    ("deno.json*", "", {"test": "deno test"}),
    ("uv.lock", "", {"install": "uv sync --locked"}),
    ("poetry.lock", "", {"install": "poetry install"}),
)
_NODE_INSTALLS = {"npm": "npm ci", "pnpm": "pnpm install --frozen-lockfile"}
_PYTHON_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements*.txt")
_PYTHON_TESTS = ("test_*.py", "*_test.py", "test*/test*.py", "test*/*_test.py", "test*/*/test*.py")


def read(tree: Tree, folder: str) -> Iterator[Step]:
    for marker, name, command in (
        *_by_file(tree, folder),
        *_node(tree, folder),
        *_python(tree, folder),
    ):
        kind, source = "setup" if name == "install" else "check", f"default for {marker}"
        reason = "the usual command for such a project"
        yield Step(Check(name, command, kind, reason, source, folder))


def _by_file(tree: Tree, folder: str) -> Iterator[tuple[str, str, str]]:
    for marker, also, steps in _BY_FILE:
        found = tree.glob(joined(folder, marker))
        if found and tree.glob(joined(folder, also or marker)):
            for name, command in steps.items():
                wrapper = re.sub(r"^(mvn|gradle) .*", r"\1w", command)
                has_wrapper = wrapper != command and tree.first(folder, wrapper)
                yield (
                    found[0],
                    name,
                    f"./{wrapper} {command.partition(' ')[2]}" if has_wrapper else command,
                )


def _node(tree: Tree, folder: str) -> Iterator[tuple[str, str, str]]:
    if not (path := tree.first(folder, "package.json")):
        return
    manifest, manager = tree.data(path), package_manager(tree, folder)
    wanted = ("dependencies", "devDependencies", "workspaces")
    if any(manifest.get(key) for key in wanted) or tree.first(folder, "pnpm-workspace.yaml"):
        if tree.first(folder, *LOCK_FILES):
            yield (
                path,
                "install",
                _NODE_INSTALLS.get(manager, f"{manager} install --frozen-lockfile"),
            )
        else:
            yield path, "install", f"{manager} install{' --no-package-lock' * (manager == 'npm')}"
    if "test" not in as_table(manifest.get("scripts")):
        tests = [t for p in ("*.test.*js", "test/*js") for t in tree.glob(joined(folder, p))]
        if any("node:test" in tree.text(test, limit=4096) for test in tests[:5]):
            yield path, "test", "node --test"


def _python(tree: Tree, folder: str) -> Iterator[tuple[str, str, str]]:
    files = [path for name in _PYTHON_FILES for path in tree.glob(joined(folder, name))]
    settings = "\n".join(tree.text(path, limit=100_000) for path in files if tree.is_file(path))
    lock = tree.first(folder, "uv.lock", "poetry.lock")
    python = f"{posixpath.basename(lock)[:-5]} run python" if lock else "python3"
    tests = [
        t for name in _PYTHON_TESTS for t in tree.glob(joined(folder, name)) if tree.is_file(t)
    ]
    marker = tree.first(folder, "pytest.ini", "conftest.py", "tests/conftest.py")
    if marker or re.search(r"^\[tool[.:]pytest|^\[pytest", settings, re.MULTILINE):
        yield marker or files[0], "test", f"{python} -m pytest"
    elif "pytest" not in settings and (manage := tree.first(folder, "manage.py")):
        yield manage, "test", f"{python} manage.py test"
    elif tests:
        heads = [tree.text(test, limit=4096) for test in tests[:10]]
        is_unittest = all("TestCase" in head and "pytest" not in head for head in heads)
        start = posixpath.relpath(tests[0], folder).partition("/")
        is_package = not start[1] or tree.first(folder, f"{start[0]}/__init__.py")
        unittest = "unittest" if is_package else f"unittest discover -s {start[0]}"
        runner = unittest if is_unittest and "pytest" not in settings else "pytest"
        yield tests[0], "test", f"{python} -m {runner}"
    ruff = tree.first(folder, "ruff.toml", ".ruff.toml")
    if ruff or "[tool.ruff" in settings:
        yield (
            ruff or files[0],
            "lint",
            f"{python.removesuffix('python3').removesuffix('python')}ruff check .",
        )
