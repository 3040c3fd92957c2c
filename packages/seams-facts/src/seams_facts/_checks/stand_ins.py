"""The tools behind a launcher, or behind a fixer, as commands that run them directly."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from seams_facts._checks import roles
from seams_facts._checks.check import STANDS_IN, STRICT_BASH
from seams_facts._checks.judge import Judged, Step, is_a_test, with_kind
from seams_facts._checks.machine import has_program, python_environment
from seams_facts._checks.tools import lints, runs_tests, setting_of, tool_of
from seams_facts._checks.trace import Call
from seams_facts._checks.tree import Tree

_REPORTS = re.compile(r"--(?:cov(?:-[\w-]+)?|junit-?xml|basetemp|capture|coverage-\w+)(=.*)?")
_MEASURES = re.compile(r"(?:coverage|diff-cover|c8|nyc)\b")
_IN_A_CONTAINER = re.compile(
    r"(?:docker|podman)\S* .*?\b(?:run|exec) .*? ((?:python3? (?:-m )?)?(?:pytest|manage\.py test"
    r"|npm (?:run )?test|go test|cargo test|bundle exec (?:rspec|rake))(?: [^'\"]*)?)$"
)
_MODULES = ("pytest", "unittest", "django")


def stand_ins(step: Judged, tree: Tree, why: str) -> Iterator[Judged]:
    """One check for a step's tests, with what it builds for them, and one for each linter."""
    calls = [call for call in step.trace.programs if _matters(call)]
    for linter in filter(lints, calls):
        yield from _direct(step, [linter], tree, why)
    # Each of tox's environments, and each of nox's sessions, stands alone.
    for part in dict.fromkeys(map(_part_of, calls)):
        own = [call for call in calls if _part_of(call) == part and not _only_lints(call)]
        tests = [i for i, call in enumerate(own) if is_a_test(call)]
        if tests and part.startswith("nox"):  # its calls may lie on different branches
            own, tests = [own[tests[0]]], [0]
        if tests:
            yield from _direct(step, own[: tests[-1] + 1], tree, why)


def _matters(call: Call) -> bool:
    is_measure = _MEASURES.match(call.line) or roles.is_install(call) or roles.is_idle(call)
    # A script's own branches are not followed, but a pre-commit hook is one command.
    return not is_measure and (not call.in_file or call.via[-1].startswith("pre-commit hook"))


def _only_lints(call: Call) -> bool:
    builds = tool_of(call) in ("tsc", "tsgo") and "--noEmit" not in call.arguments
    is_named_so = any(re.search(r"lint|format|\bfmt", label) for label in call.via)
    fixes = {"--fix", "--write"} & set(call.arguments)
    return bool(lints(call) or is_named_so or fixes) and not builds and not runs_tests(call)


def _part_of(call: Call) -> str:
    return next((label for label in call.via if label.startswith(("tox ", "nox "))), "")


def _direct(step: Judged, calls: Sequence[Call], tree: Tree, why: str) -> Iterator[Judged]:
    last = calls[-1]
    commands = [_command(call, tree) for call in calls]
    is_followed = last.directory and all(call.directory == last.directory for call in calls)
    if not is_followed or not all(commands):
        return
    env = {k: v for k, v in last.env.items() if setting_of({k: v}) and "COVERAGE" not in k}
    env = {k: v.replace(tree.root, "${ROOT}") for k, v in env.items() if "$" not in v}
    if any(label.startswith("script ") for label in last.via):
        tools = "vendor/bin" if last.top.program == "composer" else "node_modules/.bin"
        places = dict.fromkeys(f"${{ROOT}}/{p}/{tools}:" for p in (last.directory, "."))
        env["PATH"] = "".join(places).replace("/./", "/") + "${PATH}"
    tool = (tool_of(last) or "test").removesuffix(" check").removesuffix(" run")
    is_the_task = len(step.trace.tasks) == 1 and not _part_of(last)
    original = step.check.main_line()[:60]
    check = replace(
        step.check,
        name=step.trace.tasks[0] if is_the_task and is_a_test(last) else tool,
        command=" && ".join(commands),
        kind="check",
        reason=f"{STANDS_IN} `{original}`: {why}",
        directory=last.directory or ".",
        env=env,
        shell=STRICT_BASH,
        runs_tests=is_a_test(last),
        needs_services=step.check.needs_services and not roles.uses_containers(last),
    )
    direct = with_kind(Step(check, step.job), tree)
    if direct.check.kind == "check":
        yield replace(direct, stands_for=step)


def _command(call: Call, tree: Tree) -> str:
    """A call as a person would type it, less its reports. Empty when it is not all shown."""
    if roles.uses_containers(call):
        return "".join(_IN_A_CONTAINER.findall(call.line))
    folder, words, takes_value = call.directory or ".", [], False
    for word in call.invocation.argv:
        report = _REPORTS.fullmatch(word)
        if not report and not (takes_value and not word.startswith("-")):
            is_glob = "*" in word and f" {word} " in f"{call.invocation.text} "
            words.append(word if is_glob else shlex.quote(word))
        takes_value = bool(
            report and not report[1] and word not in ("--cov-branch", "--cov-append")
        )
    python = "python" if python_environment(tree, folder) else "python3"
    if words[0] in _MODULES:
        words[:0] = [python, "-m"]
    elif words[0] == "python":
        words[0] = python
    elif not has_program(tree, words[0], folder):
        words[0] = call.program  # vendor/bin/phpunit, where the system has a phpunit
    command = " ".join(words)
    return "" if re.search(r"[$`]", command) else command
