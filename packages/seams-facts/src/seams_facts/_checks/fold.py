"""Folds the steps that do the same work."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence

from seams_facts._checks import roles
from seams_facts._checks.judge import Judged
from seams_facts._checks.tools import setting_of, work_of
from seams_facts._checks.trace import Call
from seams_facts._checks.tree import encloses

_RUNNABLE = ("check", "setup")


def fold_exact(steps: Iterable[Judged]) -> list[Judged]:
    """The first of each set of steps that run the same programs in the same way."""
    kept: dict[object, Judged] = {}
    for step in steps:
        check = step.check
        calls = [c for c in step.trace.calls if not c.hands_on and not roles.is_idle(c)]
        work = [(w.folder, w.line, c.wrapped_in, _prefixed(c)) for c in calls if (w := work_of(c))]
        text = (check.command or check.reason, check.directory)
        key = (check.kind, *work) if check.kind == "check" and work else (check.kind, *text)
        first = kept.setdefault(key, step)
        if first.check.paths != check.paths:
            paths = (*first.check.paths, *check.paths)
            if not (first.check.paths and check.paths) or any(p.startswith("!") for p in paths):
                paths = ()
            widened = dataclasses.replace(first.check, paths=tuple(dict.fromkeys(paths)))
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


def is_covered(step: Judged, others: Sequence[Judged]) -> bool:
    """Whether the others do all of its work between them."""
    check = step.check
    alike = [other for other in others if other.check.kind == check.kind]
    if any((o.check.command, o.check.directory) == (check.command, check.directory) for o in alike):
        return bool(check.command)
    if check.kind != "check":
        return False
    done = [call for other in alike for call in other.trace.calls if call.decides or call.inner]
    return any(
        calls and all(any(_covers(other, call) for other in done) for call in calls)
        for calls in (roles.units_of(step.trace), roles.working_in(step.trace))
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


def with_one_install(steps: Sequence[Judged]) -> list[Judged]:
    """Drops an ecosystem's usual install where CI has its own, or where nothing needs it."""
    declared = [s for s in steps if s.job and s.check.kind in _RUNNABLE]
    done = {
        (c.program, c.directory) for s in declared for c in s.trace.calls if roles.is_install(c)
    }
    folders = {step.check.directory for step in steps if step.check.kind == "check"}

    def is_needed(step: Judged) -> bool:
        is_done = any((call.program, call.directory) in done for call in step.trace.programs)
        # CI's pip has a machine to itself. Here it needs the environment that this step makes.
        is_done = is_done and "-m pip install" not in step.check.command
        return not is_done and any(encloses(step.check.directory, folder) for folder in folders)

    usual = [s for s in steps if s.check.kind == "setup" and s.check.source.startswith("default")]
    return [*filter(is_needed, usual), *(step for step in steps if step not in usual)]
