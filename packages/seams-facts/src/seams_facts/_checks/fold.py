"""Folds the steps that do the same work, and gives each one left a name of its own."""

from __future__ import annotations

import dataclasses
import posixpath
import re
from collections.abc import Iterable, Sequence

from seams_facts._checks import roles
from seams_facts._checks.check import Check
from seams_facts._checks.judge import Judged
from seams_facts._checks.tools import family_of, runs_tests, tool_of, work_of
from seams_facts._checks.trace import Call

_RUNNABLE = ("check", "setup")
_ORDER = ("setup", "check", "unsupported", "never")


def fold_exact(steps: Iterable[Judged]) -> list[Judged]:
    """The first of each set of steps that run the same programs in the same way."""
    kept: dict[object, Judged] = {}
    for step in steps:
        check = step.check
        work = [work_of(call) for call in roles.units_of(step.trace) if check.kind == "check"]
        key = (check.kind, *(work or (check.command or check.reason, check.directory)))
        first = kept.setdefault(key, step)
        if first.check.paths != check.paths:
            paths = (*first.check.paths, *check.paths) if first.check.paths and check.paths else ()
            is_union = not any(glob.startswith("!") for glob in paths)
            widened = dataclasses.replace(first.check, paths=tuple(dict.fromkeys(paths)) * is_union)
            kept[key] = dataclasses.replace(first, check=widened)
    return list(kept.values())


def fold_into(kept: Sequence[Judged], later: Sequence[Judged]) -> list[Judged]:
    """Those of the later steps that add something. A task that only calls others adds nothing."""
    added: list[Judged] = []
    for step in sorted(later, key=lambda step: len(roles.units_of(step.trace))):
        if not _is_covered(step, [*kept, *added]):
            added.append(step)
    return [step for step in later if any(step is each for each in added)]


def _is_covered(step: Judged, others: Sequence[Judged]) -> bool:
    check = step.check
    alike = [other for other in others if other.check.kind == check.kind]
    if any((o.check.command, o.check.directory) == (check.command, check.directory) for o in alike):
        return bool(check.command)
    if check.kind != "check":
        return False
    done = [call for other in alike for call in other.trace.calls if call.decides or call.inner]
    inner = [c for c in step.trace.programs if not roles.is_idle(c) and not roles.prepares(c)]
    return any(
        calls and all(any(_covers(other, call) for other in done) for call in calls)
        for calls in (roles.units_of(step.trace), inner)
    )


def _covers(earlier: Call, later: Call) -> bool:
    """The same work, or the same tool with one side taking in the whole project."""
    (its_tool, folder, line, _), (tool, later_folder, later_line, _) = map(
        work_of, (earlier, later)
    )
    if folder != later_folder or not tool or tool != its_tool or tool == "tox":
        return (folder, line) == (later_folder, later_line)
    own, others = later_line[len(tool) :].split(), line[len(tool) :].split()
    if not others:
        return not any(word.startswith("-") for word in own)
    is_whole = not any(re.search(r"\w/\w|::|^-[km]$", word) for word in others)
    return own == others or (is_whole and set(own) <= {*others, ".", "./..."})


def adds_to(default: Judged, kept: Sequence[Judged]) -> bool:
    """Whether an ecosystem's usual command is wanted beside what the repository declares."""
    program = default.trace.programs[-1]
    if default.check.kind == "setup":
        installs = (c for step in kept for c in step.trace.calls if step.check.kind in _RUNNABLE)
        return not any(
            roles.is_install(c) and (c.program, c.directory) == (program.program, program.directory)
            for c in installs
        )
    checks = [step for step in kept if step.check.kind == "check"]
    calls = [call for step in checks for call in step.trace.calls if not roles.is_idle(call)]
    tools = {family_of(tool) for call in calls if (tool := tool_of(call))}
    if family_of(tool_of(program) or "") in tools:
        return False
    if not runs_tests(program):
        return not checks
    # Tests that go by a runner of the project's own are most likely these same tests.
    return not any(
        re.search(r"(?i)test|spec|nox", f"{step.check.name} {step.check.command}")
        and not any(runs_tests(call) and call.program != "nox" for call in step.trace.programs)
        for step in checks
    )


def named(steps: Sequence[Judged]) -> list[Check]:
    """The checks in running order. Those that can run have first choice of the short names."""
    taken: dict[str, Check] = {}
    for step in sorted(steps, key=lambda step: _ORDER.index(step.check.kind)):
        choices = _names_for(step)
        numbered = (f"{choices[0]}-{number}" for number in range(2, len(steps) + 2))
        name = next(name for name in (*choices, *numbered) if name not in taken)
        taken[name] = dataclasses.replace(step.check, name=name)
    return list(taken.values())


def _names_for(step: Judged) -> list[str]:
    check, tasks = step.check, step.trace.tasks
    job = re.search(r": job ([^,]+)", check.source)
    tools = [tool for call in roles.units_of(step.trace) if (tool := tool_of(call))]
    is_unnamed = check.name in (job and job[1], "pre-commit", "pre-push")
    if (
        len(tasks) == 1
        and len(
            [
                c
                for c in step.trace.calls
                if not c.via and not c.hands_on and not c.opened and tool_of(c)
            ]
        )
        == 0
    ):
        name = tasks[0]
    elif check.kind == "setup" and is_unnamed:
        name = "install" if any(map(roles.is_install, step.trace.calls)) else "setup"
    else:
        name = check.name
    folder = posixpath.basename(check.directory).strip(".")
    suffixes = [tools[0]] if tools and is_unnamed else []
    choices = [name, *(f"{name}-{s}" for s in suffixes), *([f"{folder}-{name}"] if folder else [])]
    choices += [f"{job[1]}-{name}"] if job and job[1] != name else []
    return [
        re.sub(r"[^\w:.]+", "-", re.sub(r"\$\{\{.*?\}\}", "", c).lower())[:48].strip("-.") or "step"
        for c in choices
    ]
