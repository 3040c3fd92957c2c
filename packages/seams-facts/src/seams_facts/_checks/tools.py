"""Tells when two calls are the same tool, and whether they ask the same work of it."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from seams_facts._checks.trace import Call

_TESTERS = (
    r"pytest|py\.test|unittest|jest|vitest|mocha|ava|tape?|uvu|jasmine|rspec|phpunit|pest|bats|ctest"
    r"|prove|busted|rebar3 eunit|zig build test|(?:django|django-admin|sbt|cabal|stack|dune) test"
    r"|gotestsum|(?:cargo|go|deno|bun|dotnet|mix|swift|dart|flutter|playwright|rails|rake"
    r"|react-scripts|ng|zig|bazel|hatch|manage\.py|meson) test|cargo nextest|rake spec|cypress run"
    r"|node --test|mvnw?(?= .*\b(?:test|verify|package)\b)|gradlew?(?= .*(?:[tT]est|check|build))"
)
_JUDGES = (
    r"mypy|pyright|basedpyright|flake8|pylint|black|isort|bandit|codespell|eslint|oxlint|stylelint"
    r"|tsc|tsgo|vue-tsc|svelte-check|prettier|oxfmt|knip|rubocop|standardrb|phpstan|psalm|phpcs"
    r"|shellcheck|actionlint|yamllint|markdownlint\S*|typos|staticcheck|pre-commit|prek|tox|nox"
    r"|xo|standard|luacheck|pycodestyle|pyflakes|pyrefly check|php-cs-fixer"
    r"|ruff (?:check|format)|ty check|biome (?:check|ci|lint|format)|golangci-lint run|next lint"
    r"|cargo (?:clippy|check|build|fmt|doc)|go (?:vet|build)|deno (?:lint|check|fmt)"
    r"|dotnet (?:build|format)|(?:terraform|tofu) (?:validate|fmt)"
)
_KNOWN = re.compile(rf"(?:(?P<tester>{_TESTERS})|{_JUDGES})(?= |$)")
_NO_LINTER = re.compile(r"tox|nox|cargo (?:check|doc)|\w+ build")
_ALIASES = {"py.test": "pytest", "prek": "pre-commit", "mvnw": "mvn", "gradlew": "gradle"}
_SAME_TESTS = {
    "unittest": "pytest",
    "manage.py test": "pytest",
    "django test": "pytest",
    "django-admin test": "pytest",
    "rake spec": "rspec",
    "rails test": "rake test",
    "cargo nextest": "cargo test",
    "gotestsum": "go test",
}
_INTERPRETER = re.compile(r"python[\d.]*|(?:ba|z|da)?sh|node|ruby|php|perl")

# Options that change how a run is shown or scheduled, and not whether it passes.
_COSMETIC = re.compile(
    r" (?:-v+|-q+|--verbose|--quiet|--silent"
    r"|--(?:no-)?colou?rs?(?:[= ](?:yes|no|always|never|auto))?"
    r"|--(?:reporters?|output-format|message-format|maxWorkers|max-workers|jobs|junit-?xml)[= ]\S+"
    r"|--test-reporter[= ]\S+|--no-fail-fast|--bail|--ci|--run|--watch(?:All)?=false|--no-watch"
    r"|--runInBand|--coverage(?:\.\S+)?|--no-coverage|--pretty(?: false)?|--no-?capture|--locked"
    r"|--offline|--show-diff-on-failure|--no-cache|--cache|--)(?= |$)"
)
_COSMETIC_FOR = {
    "pytest": r"-[xsqv]+|-r[a-zA-Z]+|--(?:tb|maxfail|durations|cov-report|dist|basetemp)[= ]\S+"
    r"|-n ?(?:\d+|auto|logical)|--cov(?:=\S+| [^-]\S*)?|--no-cov|--no-header|--disable-warnings"
    r"|-p no:cacheprovider|--exitfirst|--showlocals|--capture=\S+|--ff",
    "unittest": r"discover$|-[bf]",
    "vitest": r"run",
    "tox": r"run|r|-p|--parallel",
    "go test": r"-count[= ]1|-cover|-cover(?:profile|mode)[= ]\S+|-timeout[= ]\S+|-failfast|-json",
    "mvn": r"-B|--batch-mode|-ntp|--no-transfer-progress",
    "gradle": r"--no-daemon|--stacktrace|--info|--console=\S+",
    "ctest": r"--output-on-failure|--no-tests=error|(?:-j|--parallel) ?\d*",
    "rspec": r"(?:--format|-f) ?\S+",
}
_COSMETIC_VARIABLE = re.compile(
    r"CI|\w*COLOU?RS?|TERM|COLUMNS|PATH|NODE_(?:ENV|NO_WARNINGS)|RUST_(?:BACKTRACE|LOG)|HUSKY"
    r"|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE)|CARGO_INCREMENTAL|(?:GITHUB|PIP|UV(?!_PYTHON))_\w+"
)
_TOOLCHAIN = re.compile(r"--(?:python|resolution|package)[= ]\S+|(?<=^cargo )\+\S+")
_WHOLE_PROJECT = {"pytest", "ruff check", "ruff format", "eslint", "flake8"}


def tool_of(call: Call) -> str | None:
    """The name of a known test runner, linter or compiler, such as `cargo test`."""
    found = _KNOWN.match(_plain(call))
    return found and _ALIASES.get(found[0], found[0])


def runs_tests(call: Call) -> bool:
    found = _KNOWN.match(_plain(call))
    return bool(found and found["tester"])


def lints(call: Call) -> bool:
    """Whether it is a known linter, formatter or type checker, and no launcher or build."""
    tool = tool_of(call)
    return bool(tool) and not runs_tests(call) and not _NO_LINTER.fullmatch(tool or "")


class Work(NamedTuple):
    """What a call does, equal for two calls that pass and fail together.

    setting: the variables and the toolchain that it runs with, where they can matter.
    """

    tool: str | None
    folder: str | None
    line: str
    setting: str

    def is_part_of(self, declared: Work) -> bool:
        """Whether this runs the tool that a check does, on whatever part of the code."""
        if self.tool and declared.tool:
            return family_of(self.tool) == family_of(declared.tool)
        # Of a program that is not known, only the same command with more words is surely alike.
        is_longer = f"{self.line} ".startswith(f"{declared.line} ")
        is_bare = _INTERPRETER.fullmatch(declared.line)
        return self.folder == declared.folder and is_longer and not is_bare


@functools.lru_cache(maxsize=8192)  # folding compares each call with every other
def work_of(call: Call) -> Work:
    line, tool = _plain(call), tool_of(call)
    if tool:
        line = _COSMETIC.sub("", re.sub(_KNOWN, tool, line, count=1))
        if tool in _COSMETIC_FOR:
            line = re.sub(rf" (?:{_COSMETIC_FOR[tool]})(?= |$)", "", line)
        if tool in _WHOLE_PROJECT:
            line = re.sub(r" \.(?= |$)", "", line)
    line = re.sub(r"^(cmake --build \S+) (?:-j|--parallel) ?\d*$", r"\1", line)
    toolchain = _TOOLCHAIN.findall(call.wrapped_in if call.program != "cargo" else call.line)
    return Work(tool, call.directory, line, " ".join([setting_of(call.env), *toolchain]))


def setting_of(env: Mapping[str, str]) -> str:
    """The variables that can change whether a run passes."""
    return " ".join(
        f"{k}={v}" for k, v in sorted(env.items()) if not _COSMETIC_VARIABLE.fullmatch(k)
    )


def family_of(tool: str) -> str:
    """One name for the runners that can run the same tests."""
    return _SAME_TESTS.get(tool, tool)


def _plain(call: Call) -> str:
    """A call's words, however its program is reached and its paths are spelled."""
    words = [call.program, *(re.sub(r"^\./(?=\w)|(?<=\w)/$", "", w) for w in call.arguments)]
    if "/" in call.invocation.argv[0] and not re.search(r"bin/|^/", call.invocation.argv[0]):
        words[0] = call.invocation.argv[0].removeprefix("./")
    installed = re.match(
        r"node (?:-\S+ )*\S*node_modules/(?:\.bin/)?([\w-]+)\S*(.*)", " ".join(words)
    )
    if installed:
        words = [installed[1], *installed[2].split()]
    elif words[0] == "node" and "--test" in words:
        words = ["node", "--test", *(word for word in words[1:] if word != "--test")]
    elif _INTERPRETER.fullmatch(words[0]) and words[1:2] == ["-m"]:
        words = words[2:]
    elif _INTERPRETER.fullmatch(words[0]) and words[1:] and not words[1].startswith("-"):
        words = words[1:]
    return re.sub(r"^cargo \+\S+", "cargo", " ".join(words))[:2000]
