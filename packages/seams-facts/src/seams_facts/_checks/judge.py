"""Decides each step's kind from what its command comes to."""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass

from seams_facts._checks import roles
from seams_facts._checks.check import Check
from seams_facts._checks.hazards import hazard_in
from seams_facts._checks.tools import tool_of
from seams_facts._checks.trace import Trace, trace
from seams_facts._checks.tree import Tree, is_inside
from seams_facts._checks.vacuous import why_vacuous

IDLE = "it does no work"
CHECK_WORDS = re.compile(
    r"(?i)(?:tests?|specs?|unit|integration|e2e|lint|check|verify|validate|ci|vet|clippy|mypy|tsc"
    r"|type-?checks?|types|typing|fmt|format|prettier|eslint|build$)(?![a-z])"
)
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
    unknown: variables whose value CI has and we do not.
    """

    check: Check
    job: str = ""
    doubt: str = ""
    unknown: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Judged:
    check: Check
    trace: Trace
    job: str = ""


def judge(step: Step, tree: Tree) -> Judged:
    found = trace(step.check, tree)
    kind, reason = _kind(step, found, tree)
    return Judged(
        describe(dataclasses.replace(step.check, kind=kind, reason=reason), found), found, step.job
    )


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
    )


def _kind(step: Step, found: Trace, tree: Tree) -> tuple[str, str]:
    check = step.check
    if hazard := hazard_in(found, tree.root):
        return "never", hazard
    if check.kind in ("never", "unsupported"):
        return check.kind, check.reason
    if obstacle := _obstacle(step, found):
        return "unsupported", obstacle
    working = [call for call in found.programs if roles.prepares(call) or not roles.is_idle(call)]
    installs = [call for call in found.calls if roles.is_install(call) and not call.inner]
    outer = [call for call in working if not (call.inner and any(c.opened for c in installs))]
    if check.kind == "setup" or ((outer or installs) and all(map(roles.prepares, outer))):
        return "setup", check.reason if check.kind == "setup" else "it prepares for the checks"
    if vacuous := why_vacuous(found):
        return "unsupported", f"{'it cannot fail' if working or found.tasks else IDLE}: {vacuous}"
    is_plain = any(map(CHECK_WORDS.match, found.tasks)) or any(map(tool_of, found.calls))
    if step.doubt and not is_plain:
        return "unsupported", f"{step.doubt}, and it is not plainly a check"
    return "check", check.reason


def _obstacle(step: Step, found: Trace) -> str | None:
    check = step.check
    if not is_inside(check.directory) or "$" in check.directory:
        return f"it runs in {check.directory}, which is not a folder of the repository"
    if found.unresolved:
        return found.unresolved
    text = "\n".join(found.texts)
    for name in (*_CI_VARIABLE.findall(text), *sorted(step.unknown)):
        if name not in check.env and re.search(rf"\$\{{?{re.escape(name)}\b", text):
            return f"it needs ${name}, which only CI sets"
    for call in (call for call in found.calls if not call.in_file):
        if roles.looks_at_staged(call):
            return f"`{call.line[:40]}` looks at a commit being made, and there is none"
        if _WANTS_CLEAN_TREE.match(call.line):
            return f"`{call.line[:40]}` would fail on any uncommitted change"
    return None
