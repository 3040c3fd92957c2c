"""Compares what a typed command comes to with what each check comes to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from seams_facts._checks import roles
from seams_facts._checks.check import Check
from seams_facts._checks.hazards import hazard_of
from seams_facts._checks.machine import launcher_in
from seams_facts._checks.tools import Work, work_of
from seams_facts._checks.trace import RUNNERS, Call, Trace, trace
from seams_facts._checks.tree import Tree, is_inside
from seams_facts._checks.vacuous import why_vacuous
from seams_facts.repository import find_repository

if TYPE_CHECKING:
    from seams_facts._settings.model import Settings

_ALSO_STARTS_CHECKS = (
    *("sh", "bash", "python", "python3", "pytest", "py.test", "unittest", "prek", "go"),
    *("gotestsum", "mvn", "gradle", "uv", "uvx", "poetry", "bundle"),
)
_ONE_OFF = re.compile(r"(?:python[\d.]*|node|ruby|perl)(?: -[ce]?(?: |$)|$)")
_LEAVES_THE_CODE = re.compile(r"git (?:add|commit|push|tag)\b")


def is_worth_a_search(command: str, cwd: str, root: str) -> bool:
    """Finding the checks can take seconds, too long for an install or a one-off program."""
    return any(
        not roles.prepares(call) and not call.inner and (call.via or not _ONE_OFF.match(call.line))
        for call, _ in _typed(command, cwd, Tree(root))[1]
    )


def summarise(root: str, settings: Settings) -> dict[str, Any]:
    """What `recognise` needs to know of a repository, as JSON, and what that rests on."""
    from seams_facts._checks.discover import discover_in

    tree = Tree(root)
    checks, programs = {}, set()
    discovered = discover_in(tree, settings)
    for check in discovered:
        if check.kind == "check":
            found = trace(check, tree)
            tools = [work for call in found.calls if call.inner and (work := work_of(call)).tool]
            units = [(work_of(call), call.decides) for call in roles.units_of(found)]
            checks[check.name] = {"units": units, "tools": tools, "launcher": launcher_in(found)}
            programs |= {call.program for call in found.calls if not roles.is_idle(call)}
    programs |= {*RUNNERS, *_ALSO_STARTS_CHECKS} if checks else set()
    listed = [check.to_json() for check in discovered]
    return {"checks": checks, "listed": listed, "programs": sorted(programs), "asked": tree.asked}


def recognise(
    command: str, cwd: str, tree: Tree, checks: Mapping[str, Any]
) -> list[tuple[str, bool]]:
    """Each check that a command runs: its name, and whether narrowly."""
    found, typed = _typed(command, cwd, tree)
    if not typed:
        return []
    ran = {name: _in_full(check["units"], typed) for name, check in checks.items()}
    full = {name: calls for name, calls in ran.items() if calls}
    narrow: dict[str, list[Call]] = {}
    for call, work in typed:
        is_spent = any(call.top is each.top for calls in full.values() for each in calls)
        if call.decides and not is_spent and (name := _nearest(work, checks)) and name not in full:
            # pytest typed by hand is not tox's environment, with its own Python and packages.
            launcher = checks[name]["launcher"]
            is_apart = launcher and work.tool and not re.search(rf"\b{launcher}\b", call.top.text)
            narrow.setdefault(str(work.tool).replace(" ", "-") if is_apart else name, []).append(
                call
            )
    if _is_bracketed(
        found, [call for calls in (*full.values(), *narrow.values()) for call in calls]
    ):
        return []
    return [(name, name in narrow) for name in {**full, **narrow}]


def _typed(command: str, cwd: str, tree: Tree) -> tuple[Trace, list[tuple[Call, Work]]]:
    """What a command comes to, and those of its calls that could earn a receipt."""
    # An exported variable steers a check as much as one written in front of it.
    exported = dict(re.findall(r"(?:\bexport +)(\w+)=['\"]?([^\s;&'\"]*)", command))
    root = tree.root
    start = os.path.relpath(os.path.realpath(cwd), root)
    found = trace(Check("", command, directory=start, env=exported, shell="bash"), tree)
    if found.unresolved or why_vacuous(found):
        return found, []
    return found, [(call, work_of(call)) for call in _proven(found) if _counts(call, root)]


def _proven(found: Trace) -> Iterator[Call]:
    for call in found.calls:
        if call.top.decides_status and not call.hands_on and not roles.is_idle(call):
            yield call


def _counts(call: Call, root: str) -> bool:
    """Whether a call judges this work tree's code, and leaves it as it is."""
    if call.directory is None or hazard_of(call, root) or roles.looks_at_staged(call):
        return False
    folder = os.path.join(root, call.directory)
    operands = [word for word in work_of(call).line.split()[1:] if word.startswith(("/", ".."))]
    places = [os.path.relpath(os.path.realpath(os.path.join(folder, o)), root) for o in operands]
    holder = find_repository(folder)
    return bool(holder and holder.root == root) and all(map(is_inside, places))


def _in_full(units: Sequence[Any], typed: Sequence[tuple[Call, Work]]) -> list[Call]:
    """The calls that together do all of a check's work, or none."""
    calls = []
    for stored, decides in units:
        same = (
            call
            for call, work in typed
            if work == Work(*stored) and not call.inner and (call.decides or not decides)
        )
        if (call := next(same, None)) is None:
            return []
        calls.append(call)
    return calls


def _nearest(work: Work, checks: Mapping[str, Any]) -> str | None:
    """Of the checks that run the same tool, the one that is most like this call."""
    scores: dict[str, tuple[int, ...]] = {}
    for name, check in checks.items():
        own = [(Work(*stored), True) for stored, _ in check["units"]]
        for other, is_own in (*own, *((Work(*stored), False) for stored in check["tools"])):
            if work.is_part_of(other):
                words, its_words = set(work.line.split()), set(other.line.split())
                score = (
                    work.folder == other.folder,
                    is_own,
                    -len(its_words - words),
                    len(its_words),
                )
                scores[name] = max(score, scores.get(name, score))
    return max(scores, key=scores.__getitem__, default=None)


def _is_bracketed(found: Trace, matched: Sequence[Call]) -> bool:
    """Whether a check may have run on other code, as between `git stash` and `git stash pop`."""
    tops = [call.top for call in matched]
    marks = "".join(
        "c" if call.top in tops else "x"
        for call in found.calls
        if call.top in tops
        or not (call.hands_on or roles.is_idle(call) or _LEAVES_THE_CODE.match(call.line))
    )
    return bool(re.search("xc+x", marks))
