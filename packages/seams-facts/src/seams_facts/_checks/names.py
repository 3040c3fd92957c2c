"""Gives each step a short name of its own, for `seams verify NAME` and for receipts."""

from __future__ import annotations

import dataclasses
import posixpath
import re
from collections.abc import Sequence
from itertools import chain

from seams_facts._checks import roles
from seams_facts._checks.check import Check
from seams_facts._checks.judge import CHECK_WORDS, Judged
from seams_facts._checks.tools import tool_of
from seams_facts._settings.model import SETTINGS_FILE

_FIRST_CHOICE = ("check", "setup", "unsupported", "never")
_RUNNING_ORDER = ("setup", "check", "unsupported", "never")
_LONGEST = 40


def named(steps: Sequence[Judged]) -> list[Check]:
    names: dict[str, Judged] = {}
    for step in sorted(steps, key=_turn):
        choices = [step.check.name] if step.check.source == SETTINGS_FILE else _choices(step)
        numbered = (f"{choices[0]}-{number}" for number in range(2, len(steps) + 2))
        names[next(name for name in chain(choices, numbered) if name not in names)] = step
    name_of = {id(step): name for name, step in names.items()}
    checks = [dataclasses.replace(step.check, name=name_of[id(step)]) for step in steps]
    # The settings' own steps stay in the order in which they are written.
    return sorted(
        checks,
        key=lambda c: min(_RUNNING_ORDER.index(c.kind), 1 if c.source == SETTINGS_FILE else 3),
    )


def _turn(step: Judged) -> tuple[bool, int, bool, bool]:
    """`make test` has a better claim to the name `test` than another step of the job `test`."""
    check = step.check
    is_found = check.source != SETTINGS_FILE
    return is_found, _FIRST_CHOICE.index(check.kind), check.directory != ".", not step.trace.tasks


def _choices(step: Judged) -> list[str]:
    """Its task's name, else its own, else its tool's. Then that, told apart in several ways."""
    check, found = step.check, step.trace
    job = re.sub(r".*: job ([^,]+).*|.*", r"\1", check.source)
    direct = [call for call in roles.units_of(found) if not call.via and not call.opened]
    tools = [tool for call in direct if (tool := tool_of(call))]
    name = check.name
    if len(found.tasks) == 1 and not direct and not step.stands_for:
        name = found.tasks[0]
    elif name in (job, "pre-commit", "pre-push") and check.kind == "setup":
        name = "install" if any(map(roles.is_install, found.calls)) else "setup"
    elif name in (job, "pre-commit", "pre-push") and tools and not _names_the_work(name):
        name = tools[0]
    elif (
        name in (job, "pre-commit", "pre-push")
        and check.kind != "check"
        and direct
        and direct[0].program.isalpha()
    ):
        name = " ".join(direct[0].line.split()[:2])
    folder = posixpath.basename(check.directory).strip(".")
    if check.inputs and folder:  # no package of a workspace has the better claim to `test`
        name = name if folder in name.split() else f"{folder}-{name}"
    program = "".join(tools[:1]) or next(
        (c.program for c in found.calls if not roles.is_idle(c)), ""
    )
    choices = [
        name,
        *(tools[:1] if name == job else []),
        *(
            p if name in p.split() else f"{p}-{name}"
            for p in (folder, job, program)
            if p and p not in name
        ),
    ]
    return list(map(_slug, choices))


def _names_the_work(job: str) -> bool:
    """GitHub's templates call every job `build`."""
    return bool(CHECK_WORDS.match(job)) and job not in ("build", "ci")


def _slug(text: str) -> str:
    words = re.sub(r"(?::?[^\w:.])+", "-", re.sub(r"\$\{\{.*?\}\}", "", text).lower()).strip("-.")
    return (words if len(words) <= _LONGEST else words[: _LONGEST + 1].rpartition("-")[0]) or "step"
