"""The command that runs only some of a check's tests."""

from __future__ import annotations

import dataclasses
import os
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence

from seams_evidence._related.arguments import LANGUAGE_OF_TOOL, Arguments, arguments_of
from seams_evidence._related.bearing import chooses
from seams_evidence._related.search import Related
from seams_evidence._related.sources import Sources, is_under, language_of, stem_of
from seams_facts.checks import Check, RunnerCall, runner_calls

_MOST_FILES = 200
# A coverage floor is set for the whole suite, and would fail any part of it.
_FOR_THE_WHOLE_SUITE = re.compile(r"--(?:cov|coverage|watch)\b|watch$")
_PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")


def related_check(
    check: Check,
    root: str | os.PathLike[str],
    related: Related,
    more: Mapping[str, Sequence[str]] | None = None,
) -> Check | None:
    """The check cut down to the related tests, with a command that starts at the root.

    None when it runs none of them. The check itself when its runner cannot be told which to run.
    `more` has options to add, by the runner's name.
    """
    sources = Sources(os.fspath(root))
    calls = runner_calls(check, sources.root)
    if not calls or any(call.tool not in LANGUAGE_OF_TOOL for call in calls):
        return check if related.tests and (calls or check.runs_tests) else None
    lines: dict[tuple[str, ...], str] = {}
    for call in calls:
        tests = [test for test in related.tests if chooses(call, test, sources)]
        if len(tests) > _MOST_FILES:
            return check
        if tests:
            # A matrix runs the same tests many times, and once is enough here.
            line = _line(call, tests, related, sources, (more or {}).get(call.tool, ()))
            lines.setdefault((call.tool, *tests), line)
    if not lines:
        return None
    env = {name: value for call in calls for name, value in call.env.items()} | dict(check.env)
    command = " && ".join(f"({line})" if len(lines) > 1 else line for line in lines.values())
    return dataclasses.replace(check, command=command, directory=".", env=env)


def _line(
    call: RunnerCall, tests: list[str], related: Related, sources: Sources, more: Sequence[str]
) -> str:
    given = arguments_of(call)
    program = [*call.wrapper, *given.program]
    if call.via and program[0] in ("jest", "vitest", "mocha", "ava", "tap", "jasmine"):
        program = ["npx", "--no-install", *program]  # a package script has these on its PATH
    options = [w for each in given.options if not _FOR_THE_WHOLE_SUITE.match(each[0]) for w in each]
    if call.tool in ("jest", "vitest"):
        # These follow imports themselves, and know the project's aliases.
        changed = [p for p in related.by_file if language_of(p) == "js" and sources.text(p)]
        tests = [*tests, *(p for p in changed if is_under(p, call.directory) and p not in tests)]
    runs = _runs(call, given, options, tests, sources)
    line = " && ".join(shlex.join([*program, *words, *more]) for words in runs)
    return line if call.directory == "." else f"cd {shlex.quote('./' + call.directory)} && {line}"


def _runs(
    call: RunnerCall, given: Arguments, options: list[str], tests: list[str], sources: Sources
) -> list[list[str]]:
    """The arguments of each run that it takes."""
    files = [posixpath.relpath(test, call.directory) for test in tests]
    files = [f"./{file}" if file.startswith(("-", "@")) else file for file in files]
    stems = sorted(set(map(stem_of, files)))
    modules = [file.removesuffix(".py").replace("/", ".") for file in files]
    if call.tool == "unittest" and "discover" in options and (given.operands or given.values("-s")):
        start = (given.operands or given.values("-s"))[0]
        return [["discover", "-s", start, "-p", f"{stem}.py"] for stem in stems]
    if call.tool == "pytest":
        settings = (posixpath.normpath(f"{call.directory}/{name}") for name in _PYTEST_SETTINGS)
        measures = any(re.search(r"addopts[^=]*=[^=]*--cov", sources.text(s)) for s in settings)
        return [[*options, *["--no-cov"] * measures, *files]]
    if LANGUAGE_OF_TOOL[call.tool] == "rs":
        crates = sorted({sources.crate(test)[1] for test in tests} - {""})
        kept = [word for word in options if word not in ("--workspace", "--all")]
        at = int(kept[:1] == ["run"])
        return [[*kept[:at], *(f"--package={crate}" for crate in crates), *kept[at:]]]
    packages = sorted({f"./{posixpath.dirname(file)}" for file in files})
    others = [word for word in options if word not in ("run", "discover", "related")]
    chosen = {
        "unittest": [*others, *modules],
        "manage.py test": [*options, *modules],
        "jest": [*options, "--coverage=false", "--findRelatedTests", *files],
        "vitest": [
            "related",
            "--run",
            "--coverage.enabled=false",
            *(w for w in others if w != "--run"),
            *files,
        ],
        "go test": [*options, *packages],
        "rake test": [*options, "TEST={" + ",".join(files) + "}"],
        "rake spec": [*options, "SPEC={" + ",".join(files) + "}"],
        "mvn": [*options, f"-Dtest={','.join(stems)}", "-Dsurefire.failIfNoSpecifiedTests=false"],
        "gradle": ["test", *(word for stem in stems for word in ("--tests", f"*{stem}"))],
        "dotnet test": [*given.operands, *options, "--filter", "|".join(stems)],
        "ctest": [*options, "-R", "|".join(map(re.escape, stems))],
    }
    return [chosen.get(call.tool, [*options, *files])]
