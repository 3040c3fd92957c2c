"""What the other steps of a CI job say about each step in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from seams_facts._checks import roles
from seams_facts._checks.judge import Judged
from seams_facts._checks.tools import runs_tests
from seams_facts._checks.trace import Call

_OTHER_WORK = re.compile(
    r"(?i)deploy|publish|release|preview|pages|upload|bench|perf|measure|codeql|label|comment|notify"
)
_JUDGING_WORK = re.compile(r"(?i)^(?:test|lint|check|verify)|(?:test|lint|check)s?$")


def in_their_jobs(steps: Sequence[Judged]) -> Iterator[Judged]:
    """The steps, less those that their place in a job rules out."""
    stalled: dict[str, str] = {}
    serving: set[str] = set()
    for step in steps:
        check = step.check
        if check.kind in ("check", "setup"):
            if reason := _objection(step, stalled.get(step.job)):
                check = replace(check, kind="unsupported", reason=reason)
            check = replace(check, needs_services=check.needs_services or step.job in serving)
        else:
            stalled.setdefault(step.job, check.command.partition("\n")[0][:40] or check.name)
        if any(roles.starts_services(c) or _is_left_running(c) for c in step.trace.calls):
            serving.add(step.job)
        yield replace(step, check=check)


def with_needed_setup(steps: Sequence[Judged]) -> list[Judged]:
    """Drops the setup of jobs that have no check, and installs that would undo another job's.

    CI gives each job a machine of its own. Here they share one, and the tests come first.
    """
    checks = [step for step in steps if step.check.kind == "check"]
    by_need = sorted(checks, key=lambda step: not any(map(runs_tests, step.trace.calls)))
    installed_by: dict[tuple[str, str | None], str] = {}
    needed = []
    for job in dict.fromkeys(step.job for step in by_need):
        for step in (s for s in steps if s.job == job and s.check.kind == "setup"):
            syncs = [(c.program, c.directory) for c in step.trace.calls if roles.syncs(c)]
            if all(installed_by.setdefault(sync, job) == job for sync in syncs):
                needed.append(id(step))
    return [step for step in steps if step.check.kind != "setup" or id(step) in needed]


def _objection(step: Judged, stalled_at: str | None) -> str | None:
    job = re.sub(r".*: job ([^,]*).*", r"\1", step.check.source)
    if _OTHER_WORK.search(job) and not _JUDGING_WORK.search(job):
        return f"its job, {job}, is not there to check a change"
    if step.check.needs_services and step.check.kind == "check" and not step.is_plain:
        return "it needs services, and it is not plainly a check"
    if stalled_at and not step.is_plain:
        return f"it may build on `{stalled_at}`, which is not run, and it is not plainly a check"
    return None


def _is_left_running(call: Call) -> bool:
    return call.invocation.background and not call.via
