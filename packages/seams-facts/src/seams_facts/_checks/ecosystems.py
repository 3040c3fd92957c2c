"""The kinds of project: how each is marked, which programs test it, and what its code is."""

from __future__ import annotations

import re
from typing import NamedTuple


class Ecosystem(NamedTuple):
    """builds_subfolders: a manifest below another is a module of it, and no project of its own."""

    manifests: str
    programs: str
    extensions: str
    builds_subfolders: bool = False


ECOSYSTEMS = {
    "python": Ecosystem(
        r"pyproject\.toml|setup\.(?:py|cfg)|manage\.py|pytest\.ini|tox\.ini|requirements.*\.txt",
        r"python[\d.]*|py\.?test|unittest|django\S*|manage\.py|tox|nox|hatch|pdm|coverage",
        "py",
    ),
    "node": Ecosystem(
        r"package\.json|deno\.jsonc?",
        r"node|p?npm|yarn|bun|deno|jest|vitest|mocha|ava|tape?|uvu|jasmine|playwright|cypress|ng"
        r"|react-scripts",
        "js jsx mjs cjs ts tsx vue svelte",
    ),
    "rust": Ecosystem(r"Cargo\.toml", "cargo", "rs"),
    "go": Ecosystem(r"go\.mod", "go|gotestsum", "go"),
    "ruby": Ecosystem(r"Gemfile|.*\.gemspec", "ruby|rake|rspec|rails", "rb"),
    "php": Ecosystem(r"composer\.json", "php|phpunit|pest|composer", "php"),
    "perl": Ecosystem(r"(?:Makefile|Build)\.PL|dist\.ini|cpanfile", "perl|prove", "pm"),
    "lua": Ecosystem(r".*\.rockspec|\.busted", r"lua[\d.]*|luajit|busted", "lua"),
    "elixir": Ecosystem(r"mix\.exs|rebar\.config", "mix|rebar3", "ex exs erl", True),
    "swift": Ecosystem(r"Package\.swift", "swift", "swift"),
    "dart": Ecosystem(r"pubspec\.yaml", "dart|flutter", "dart"),
    "zig": Ecosystem(r"build\.zig", "zig", "zig"),
    "jvm": Ecosystem(
        r"pom\.xml|(?:build|settings)\.gradle.*|build\.sbt",
        "mvnw?|gradlew?|sbt",
        "java kt scala",
        True,
    ),
    "dotnet": Ecosystem(r".*\.slnx?", "dotnet", "cs fs", True),
    "c": Ecosystem(r"CMakeLists\.txt|meson\.build", "ctest|cmake|meson", "c h cc cpp hpp", True),
}


def marked_by(name: str) -> str | None:
    return next((kind for kind, e in ECOSYSTEMS.items() if re.fullmatch(e.manifests, name)), None)


def run_by(program: str) -> str | None:
    return next((kind for kind, e in ECOSYSTEMS.items() if re.fullmatch(e.programs, program)), None)
