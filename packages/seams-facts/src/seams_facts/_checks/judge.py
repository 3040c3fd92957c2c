"""Decides each step's kind from what its command comes to."""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass

from seams_facts._checks import roles
from seams_facts._checks.check import Check
from seams_facts._checks.ecosystems import run_by
from seams_facts._checks.hazards import hazard_in, hazard_in_name, hazard_on_install
from seams_facts._checks.tools import lints, runs_tests, tool_of
from seams_facts._checks.trace import Call, Trace, trace
from seams_facts._checks.tree import Tree, is_inside
from seams_facts._checks.vacuous import why_vacuous, work_in

IDLE = "idle"
"""The kind of a step that is not listed: it only prints, or it is no part of checking a change.

A source gives it to a step that is worth listing only if it turns out to be `never`.
"""

CHECK_WORDS = re.compile(
    r"(?i)(?:tests?|specs?|unit|integration|e2e|lint|check|verify|validate|ci|vet|clippy|mypy|tsc"
    r"|type-?checks?|types|typing|fmt|format|prettier|eslint|build$)(?![a-z])"
)
_SAYS_CHECK = re.compile(
    r"(?i)(?:(?<!la)tests?|checks?|lint(?:ing)?)(?![a-z])"
    r"|(?<![a-z])(?:specs?|e2e|verify|validate|audit|build|ci)(?![a-z/])"
)
_SAYS_TEST = re.compile(
    r"(?i)(?<![a-z])(?:(?:run|unit|py)?test(?:s|suite)?|specs?|unit|e2e)(?![a-z])"
)
_SAYS_OTHER = re.compile(r"(?i)lint|format|fmt|style|typ(?:e|ing)|tsc|build|docs?\b|audit|spell")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w{2,})(?![\w:-])")
_ALWAYS_SET = ("HOME", "PATH", "PWD", "OLDPWD", "USER", "SHELL", "TMPDIR", "RANDOM", "OSTYPE")
_END_TO_END = re.compile(r"(?i)e2e|end.to.end|playwright test|cypress run|wdio|testcafe|nightwatch")
_CI_VARIABLE = re.compile(r"\$\{?((?:GITHUB|RUNNER|CI|GITLAB)_\w+)(?![\w:-])")
_WANTS_CLEAN_TREE = re.compile(
    r"git (?:--no-pager )?(?:status (?:--porcelain|-s)|diff-index|diff-files"
    r"|diff(?!.*\.\.)(?!.* --no-index).* --(?:exit-code|quiet))"
)


@dataclass(frozen=True)
class Step:
    """A command as a file declares it. Where the file rules it out, `check.kind` says so.

    job: shared by the steps that CI runs one after another on one machine.
    doubt: why it may not be meant as a check. It then counts only if it plainly is one.
    is_repeat: it is from a later run of a matrix, whose runs are listed together.
    """

    check: Check
    job: str = ""
    doubt: str = ""
    is_repeat: bool = False


@dataclass(frozen=True, eq=False)
class Judged:
    """is_plain: its own words show it to be a check or an install.

    stands_for: the step whose tool this one runs directly.
    """

    check: Check
    trace: Trace
    is_plain: bool
    job: str = ""
    is_repeat: bool = False
    stands_for: Judged | None = None


def with_kind(step: Step, tree: Tree) -> Judged:
    found = trace(step.check, tree)
    kind, reason = _kind(step, found, tree)
    is_plain = (
        any(map(roles.is_install, found.calls)) if kind == "setup" else _is_plain(step, found)
    )
    if step.doubt and not is_plain and kind in ("check", "setup"):
        kind, reason = "unsupported", f"{step.doubt}, and it is not plainly a check"
    check = describe(dataclasses.replace(step.check, kind=kind, reason=reason), found)
    if step.check.kind == IDLE:  # a release script that starts with the tests is no suite
        check = dataclasses.replace(check, runs_tests=False)
    return Judged(check, found, is_plain, step.job, step.is_repeat)


def describe(check: Check, found: Trace) -> Check:
    """A check with what its commands show it to need."""
    env = dict(check.env)
    if any(re.match(r"(?:react-scripts|craco) test", call.line) for call in found.calls):
        env.setdefault("CI", "true")  # or it would watch
    if any(re.match(r"pip[\d.]* .*install", call.line) for call in found.calls):
        env["PIP_REQUIRE_VIRTUALENV"] = "true"  # or it would install into the person's Python
    lines = [check.name, *found.tasks, *(c.line for c in found.programs if tool_of(c))]
    return dataclasses.replace(
        check,
        env=env,
        end_to_end=check.kind != "setup" and any(map(_END_TO_END.search, lines)),
        needs_services=check.needs_services or any(map(roles.uses_containers, found.calls)),
        runs_tests=check.runs_tests or (check.kind != "setup" and _is_a_suite(check, found)),
    )


def is_a_test(call: Call) -> bool:
    """A known runner, or a program that is not known and that it or its task calls a test."""
    if tool_of(call) or roles.prepares(call) or call.program in ("test", "["):
        return runs_tests(call)
    is_runner = run_by(call.program) or call.program in ("sh", "bash", "task", "mage", "poe")
    words = call.invocation.argv[: None if roles.uses_containers(call) else 3 if is_runner else 1]
    return any(map(_SAYS_TEST.search, (*words, *call.via[-1:])))


def may_test(check: Check, found: Trace) -> bool:
    """Whether it runs a program that is not known, under a name that is not a linter's."""
    is_unknown = any(not tool_of(call) for call in roles.working_in(found))
    return check.kind != "setup" and is_unknown and not _SAYS_OTHER.search(check.name)


def _is_a_suite(check: Check, found: Trace) -> bool:
    if any(map(runs_tests, found.calls)):
        return True
    own_name = "" if f"job {check.name}" in check.source else check.name
    names = " ".join(found.tasks) or own_name
    if _SAYS_OTHER.search(re.sub(r"(?i)build.(?:and|&).", "", names)):
        return False
    calls = roles.working_in(found)
    # By GNU's custom, `make check` runs the tests.
    is_gnu = check.command == "make check" and not any(map(tool_of, calls))
    is_named = is_gnu or bool(_SAYS_TEST.search(names))
    is_unread = not calls or any(not lints(call) for call in calls)
    is_bare_launcher = not calls and any(call.program in ("tox", "nox") for call in found.calls)
    return (is_named and is_unread) or is_bare_launcher or any(map(is_a_test, calls))


def _kind(step: Step, found: Trace, tree: Tree) -> tuple[str, str]:
    check = step.check
    if hazard := _hazard(step, found, tree):
        return "never", hazard
    if check.kind == IDLE:
        return IDLE, ""
    able = work_in(found)
    working = [call for call in found.programs if roles.prepares(call) or call in able]
    installs = [call for call in found.calls if roles.is_install(call) and not call.inner]
    vacuous = why_vacuous(found)
    only_shows = not able or "GITHUB_" in check.command
    is_an_action = not check.command and check.kind != "check"
    if vacuous and only_shows and not (found.tasks or installs or is_an_action):
        return IDLE, ""
    if check.kind in ("never", "unsupported"):
        return check.kind, check.reason
    if obstacle := _obstacle(step, found):
        return "unsupported", obstacle
    outer = [call for call in working if not (call.inner and any(c.opened for c in installs))]
    only_prepares = (outer or installs) and all(map(roles.prepares, outer))
    if check.kind == "setup" or only_prepares or roles.is_named_as_setup(found):
        return "setup", check.reason if check.kind == "setup" else "it prepares for the checks"
    if added := next((c for c in installs if roles.adds_a_dependency(c)), None):
        return "never", f"it changes the project's dependencies ({added.line[:60]})"
    return ("unsupported", f"it cannot fail: {vacuous}") if vacuous else ("check", check.reason)


def _hazard(step: Step, found: Trace, tree: Tree) -> str | None:
    named = (hazard_in_name(step.check.name, call) for call in roles.units_of(found))
    return (
        hazard_in(found, tree.root)
        or hazard_on_install(found, tree)
        or next(filter(None, named), None)
    )


def _is_plain(step: Step, found: Trace) -> bool:
    words = list(found.tasks)
    for call in (call for call in roles.units_of(found) if call.program != "test"):
        is_boxed = roles.uses_containers(call) and {"run", "exec"} & set(call.arguments)
        telling = call.invocation.argv[: None if is_boxed else 3]
        words += [word.rpartition("/")[2] for word in telling]
    if f"job {step.check.name}" not in step.check.source:
        words.append(step.check.name)
    return any(map(tool_of, found.calls)) or any(map(_SAYS_CHECK.search, words))


def _obstacle(step: Step, found: Trace) -> str | None:
    check = step.check
    if not is_inside(check.directory) or "$" in check.directory:
        return f"it runs in {check.directory}, which is not a folder of the repository"
    if found.unresolved:
        return found.unresolved
    wanted = _CI_VARIABLE.findall("\n".join(found.texts))
    for call in found.calls:
        if step.job and not call.via and not call.invocation.is_literal and not roles.is_idle(call):
            wanted += _VARIABLE.findall(" ".join(call.invocation.argv))
    for name in wanted:
        is_set = re.search(rf"\b{name}\+?=|\b(?:for|read(?: -r)?) {name}\b", check.command)
        if not is_set and name not in (*check.env, *_ALWAYS_SET):
            return f"it needs ${name}, which only CI sets"
    for call in (call for call in found.calls if not call.in_file):
        if roles.looks_at_staged(call):
            return f"`{call.line[:40]}` looks at a commit being made, and there is none"
        if _WANTS_CLEAN_TREE.match(call.line):
            return f"`{call.line[:40]}` would fail on any uncommitted change"
    return None
