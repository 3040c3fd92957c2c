"""What the other steps of a CI job say about each step in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from seams_facts._checks import roles
from seams_facts._checks.judge import IDLE, Judged, Step, with_kind
from seams_facts._checks.sources.lines import standalone
from seams_facts._checks.tools import runs_tests
from seams_facts._checks.trace import Call
from seams_facts._checks.tree import Tree
from seams_facts._checks.vacuous import work_in
from seams_gate.shell import parses

_OTHER_WORK = re.compile(
    r"(?i)deploy|publish|release|preview|pages|upload|bench|perf|measure|codeql|label|comment|notify"
    r"|downstream"
)
_JUDGING_WORK = re.compile(r"(?i)^(?:test|lint|check|verify|build.and)|(?:test|lint|check)s?$")
_FETCHES = re.compile(
    r"(?:npm|pnpm|yarn|bun|pip[\d.]*|poetry|pdm|pipenv|bundle|composer|uv(?! venv))\b"
)
_MOST_OPENING_LINES = 30
_VARIES = re.compile(
    r" (?:uninstall|--no-save|--prod|--omit=dev|--resolution|--no-install-package)|\w<\d"
)


def judged_apart(step: Step, tree: Tree) -> list[Judged]:
    """A step, or the installs that it opens with and then the check that it goes on to.

    An install belongs in a fresh checkout: `npm ci` would empty a person's own node_modules.
    """
    whole, text = with_kind(step, tree), step.check.command.replace("\\\n", " ")
    parts = [whole]
    is_mixed = whole.check.kind in ("check", "never") and _fetches_in(whole)
    if not (step.job and is_mixed) or "<<" in text:
        return parts

    def part(command: str) -> Judged:
        return with_kind(replace(step, check=replace(step.check, command=command)), tree)

    pieces, start = [], 0
    for cut in islice(re.finditer(r"\n| && ", text), _MOST_OPENING_LINES):
        if not parses(piece := text[start : cut.start()]):
            continue
        pieces.append(piece)
        start, head = cut.end(), part(text[: cut.start()])
        if head.check.kind not in ("setup", IDLE) or work_in(head.trace) != _fetches_in(head):
            break
        if head.check.kind == "setup":
            rest = part(list(standalone([*pieces, text[start:]]))[-1])
            parts = [head, rest] if rest.check.kind == "check" else parts
    return parts


def in_their_jobs(steps: Sequence[Judged]) -> Iterator[Judged]:
    """The steps, less those that their place in a job rules out."""
    stalled: dict[str, str] = {}
    serving: set[str] = set()
    for step in steps:
        check = step.check
        if check.kind in ("check", "setup"):
            if reason := _objection(step, stalled.get(step.job)):
                check = check.ruled_out("unsupported", reason)
            check = replace(check, needs_services=check.needs_services or step.job in serving)
        else:
            stalled.setdefault(step.job, check.command.partition("\n")[0][:40] or check.name)
        if any(roles.starts_services(c) or _is_left_running(c) for c in step.trace.calls):
            serving.add(step.job)
        yield replace(step, check=check)


def with_needed_setup(steps: Sequence[Judged]) -> list[Judged]:
    """Drops the setup of jobs that add no check, and installs that would undo another job's.

    CI gives each job a machine of its own. Here they share one, and the tests come first.
    """
    jobs: dict[str, list[Judged]] = {}
    for step in steps:
        jobs.setdefault(step.job, []).append(step)
    served: set[tuple[str, str]] = set()
    installed_by: dict[tuple[str, str | None], str] = {}
    needed = set()
    for job in sorted(jobs.values(), key=_turn):
        checks = {(s.check.command, s.check.directory) for s in job if s.check.kind == "check"}
        if checks <= served and any(map(_varies_the_install, job)):
            continue
        served |= checks
        for step in (s for s in job if checks and s.check.kind == "setup"):
            syncs = [(env, c.directory) for c in step.trace.calls if (env := roles.synced_by(c))]
            if all(installed_by.setdefault(sync, step.job) == step.job for sync in syncs):
                needed.add(id(step))
    return [step for step in steps if step.check.kind != "setup" or id(step) in needed]


def _fetches_in(step: Judged) -> list[Call]:
    """The installs that fetch packages. A `cmake` or a new venv stays with what needs it."""
    installs = (call for call in step.trace.calls if roles.is_install(call) and not call.via)
    return [call for call in installs if _FETCHES.match(call.line)]


def _turn(job: Sequence[Judged]) -> tuple[bool, bool]:
    calls = (call for step in job if step.check.kind == "check" for call in step.trace.calls)
    return any(map(_varies_the_install, job)), not any(map(runs_tests, calls))


def _varies_the_install(step: Judged) -> bool:
    """As in a job that tries the same tests with an old version of a dependency, or none."""
    return step.check.kind == "setup" and any(
        roles.adds_a_dependency(call) or (roles.is_install(call) and _VARIES.search(call.line))
        for call in step.trace.calls
    )


def _objection(step: Judged, stalled_at: str | None) -> str | None:
    job = re.sub(r".*: job ([^,]*).*", r"\1", step.check.source)
    if _OTHER_WORK.search(job) and not (_JUDGING_WORK.search(job) and step.is_plain):
        return f"its job, {job}, is not there to check a change"
    if step.check.needs_services and step.check.kind == "check" and not step.is_plain:
        return "it needs services, and it is not plainly a check"
    if stalled_at and not step.is_plain:
        return f"it may build on `{stalled_at}`, which is not run, and it is not plainly a check"
    return None


def _is_left_running(call: Call) -> bool:
    return call.invocation.background and not call.via
