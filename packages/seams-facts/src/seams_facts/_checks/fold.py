"""Folds the steps that do the same work."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence

from seams_facts._checks import roles
from seams_facts._checks.judge import Judged
from seams_facts._checks.tools import family_of, runs_tests, setting_of, tool_of, work_of
from seams_facts._checks.trace import Call

_RUNNABLE = ("check", "setup")


def fold_exact(steps: Iterable[Judged]) -> list[Judged]:
    """The first of each set of steps that run the same programs in the same way."""
    kept: dict[object, Judged] = {}
    for step in steps:
        check = step.check
        calls = [c for c in step.trace.calls if not c.hands_on and not roles.is_idle(c)]
        work = [(w.folder, w.line, c.wrapped_in, _prefixed(c)) for c in calls if (w := work_of(c))]
        text = (check.command or check.reason, check.directory)
        key = (check.kind, step.variant, *work) if check.kind == "check" else (check.kind, *text)
        first = kept.setdefault(key, step)
        if first.check.paths != check.paths:
            paths = (*first.check.paths, *check.paths) if first.check.paths and check.paths else ()
            is_union = not any(glob.startswith("!") for glob in paths)
            widened = dataclasses.replace(first.check, paths=tuple(dict.fromkeys(paths)) * is_union)
            kept[key] = dataclasses.replace(first, check=widened)
    runnable = {
        (s.check.command, s.check.directory) for s in kept.values() if s.check.kind in _RUNNABLE
    }
    return [
        step
        for step in kept.values()
        if step.check.kind != "unsupported"
        or (step.check.command, step.check.directory) not in runnable
    ]


def fold_into(kept: Sequence[Judged], later: Sequence[Judged]) -> list[Judged]:
    """Those of the later steps that add something. A task that only calls others adds nothing."""
    added: list[Judged] = []
    for step in sorted(later, key=lambda step: len(roles.units_of(step.trace))):
        # Environments of one tox file differ by more than their commands show.
        rivals = [other for other in added if not (_is_tox(other) and _is_tox(step))]
        if not _is_covered(step, [*kept, *rivals]):
            added.append(step)
    return [step for step in later if any(step is each for each in added)]


def _is_tox(step: Judged) -> bool:
    return step.check.command.startswith("tox ")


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
    if _prefixed(later) not in ("", _prefixed(earlier)):
        return False
    if folder != later_folder or not tool or tool != its_tool or tool == "tox":
        return (folder, line) == (later_folder, later_line)
    own, others = later_line[len(tool) :].split(), line[len(tool) :].split()
    if not others:
        return not any(word.startswith("-") for word in own)
    is_whole = not any(re.search(r"\w/\w|::|^-[km]$", word) for word in others)
    return own == others or (is_whole and set(own) <= {*others, ".", "./..."})


def _prefixed(call: Call) -> str:
    """The variables written in front of a call, as in `DB=sqlite pytest`."""
    return setting_of({**call.top.environment, **call.invocation.environment})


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
        return not any(step.job for step in checks)  # a linter that CI does not run is no rule
    # Tests that go by a runner of the project's own are most likely these same tests.
    return not any(
        re.search(r"(?i)(?<!la)test|\br?spec|nox", f"{step.check.name} {step.check.command}")
        and not any(runs_tests(call) and call.program != "nox" for call in step.trace.programs)
        for step in checks
    )
