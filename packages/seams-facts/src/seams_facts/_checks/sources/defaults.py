"""What each ecosystem runs when a repository does not say."""

from __future__ import annotations

import re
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
from seams_facts._checks.tree import Tree, joined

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
    ("Makefile.PL", "*.xs", {"test": "perl Makefile.PL && make test"}),
    ("*.PL", "t/*.t", {"test": "prove -lr t"}),
    ("dist.ini", "t/*.t", {"test": "prove -lr t"}),
    ("spec/*_spec.lua", "", {"test": "busted"}),
    (".busted", "", {"test": "busted"}),
    ("test/*.bats", "", {"test": "bats test"}),
    ("tests/*.bats", "", {"test": "bats tests"}),
    ("uv.lock", "", {"install": "uv sync --locked"}),
    ("poetry.lock", "", {"install": "poetry install"}),
)
_TEST_SCRIPTS = ("script/test", "scripts/test", "scripts/test.sh", "test.sh", "run_tests.sh")
_NODE_TESTS = ("*.test.*js", "test*/*js")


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
        tests = [
            p for p, head in heads_of(tree, folder, _NODE_TESTS).items() if "node:test" in head
        ]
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


def read_script(tree: Tree, folder: str) -> Iterator[Step]:
    """A shell script whose name says that it runs the tests."""
    for path, head in heads_of(tree, folder, _TEST_SCRIPTS).items():
        if shell := re.match(r"#!.*\b((?:ba)?sh)\b( -[a-z]+)?", head):
            yield usual_step(path, "test", f"{shell[1]}{shell[2] or ''} {path}", folder)
            return


def heads_of(tree: Tree, folder: str, patterns: Sequence[str], limit: int = 4096) -> dict[str, str]:
    """How the first few files that match begin."""
    paths = (path for pattern in patterns for path in tree.glob(joined(folder, pattern)))
    return {path: tree.text(path, limit=limit) for path in islice(filter(tree.is_file, paths), 8)}


def usual_step(marker: str, name: str, command: str, folder: str) -> Step:
    kind, reason = "setup" if name == "install" else "check", "the usual command for such a project"
    return Step(Check(name, command, kind, reason, f"default for {marker}", folder))
