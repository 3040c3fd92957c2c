"""How each step of a command ended: by the exit status, or else by the runner's own summary."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seams_evidence._direct.shown import echoed_success
from seams_evidence._direct.steps import Step
from seams_evidence._reading.read import LATE_ERROR, read_output, read_runs
from seams_evidence._reading.report import TASK_ERROR, RunReport
from seams_evidence._reading.tally import closing_failures
from seams_facts.checks import cannot_fail, steps_of
from seams_gate import Invocation

# These count failures on a line of their own, which a filter can hide. Any of the forms will do.
_FAILURE_LINES = {
    "go": ("FAIL", "FAIL\tpackage\t0.1s"),
    "cargo": ("test result: FAILED. 1 passed; 1 failed",),
    "dotnet": ("Failed!  - Failed:     1, Passed:     1",),
    "node": ("# fail 1", "ℹ fail 1", "not ok 1 - test", "✖ failing tests:"),
    "mocha": ("  1 failing",),
}
_ENOUGH_LINES = 3
_CANNOT_FAIL = ("cd", "echo", "set", "export", "pwd", "source", ".", "true")


class Ending(NamedTuple):
    """status: None when the step shows nothing. is_partial: it proves less than the whole check."""

    status: int | None
    report: RunReport
    by_summary: bool = False
    is_partial: bool = False


def endings_of(
    command: str,
    steps: Sequence[Step],
    status: int | None,
    succeeded: bool,
    output: str,
    root: str,
    logs: Mapping[Step, str | None],
) -> dict[Step, Ending]:
    """For the steps that check, or else might be a project's own way to run its tests."""
    whole = read_output(output, root=root, command=" ".join(step.command for step in steps))
    working = [
        step for step in steps if step.checks or step.may_be_a_suite or step.effect != "read"
    ]
    reports = _reports(working, whole, output, root)
    for step, log in logs.items():
        if log is None:
            reports[step] = RunReport()
        elif (logged := read_output(log, root=root, command=step.command)).runners:
            reports[step], step.filters = logged, []
    endings = {}
    for at, step in enumerate(working):
        report, later = reports.get(step, RunReport()), working[at + 1 :]
        # With `&&`, a later step that ran shows that this one passed.
        led_on = any(
            each.call.decides_status and reports.get(each, RunReport()).runners for each in later
        )
        is_proven = step.call.decides_status and (status == 0 or led_on)
        is_proven = is_proven or echoed_success(step, command, output)
        if is_proven and not later and step.checks and closing_failures(logs.get(step) or output):
            endings[step] = Ending(1, report, by_summary=True)
        elif is_proven and (
            step.match or not (report.failed or cannot_fail(step.command, step.folder))
        ):
            endings[step] = Ending(0, report)
        elif status and step.call.decides_status and _is_to_blame(step, steps, reports):
            endings[step] = Ending(status, report)
        elif report.failed or report.broken:
            endings[step] = Ending(1, report, by_summary=True)
        elif report.runners and _lacks_turns(step, command, logs.get(step) or output):
            endings[step] = Ending(None, report)
        elif report.runners and (succeeded or step is not steps[-1] or step.filters):
            endings[step] = _by_summary(step, report, bool(later), output, root)
        else:
            endings[step] = Ending(None, report)
    return endings


def _reports(
    working: Sequence[Step], whole: RunReport, output: str, root: str
) -> dict[Step, RunReport]:
    """Each step's part of the output, as far as that can be told."""
    testing = [step for step in working if step.tools] or [
        step for step in working if step.may_be_a_suite or step.match
    ][-1:]
    if len(testing) < 2 or not whole.runners:
        return dict.fromkeys(testing, whole)
    command = " ".join(step.command for step in testing)
    parts = read_runs(output, root=root, command=command)
    if len(parts) > len(testing):
        parts = read_runs(output, root=root, command=command, joins_packages=True)
        parts = parts if len(parts) == len(testing) else [whole] * (len(testing) + 1)
    if len(parts) == len(testing):
        return dict(zip(testing, parts))
    if len(parts) > len(testing):
        return dict.fromkeys(testing, whole._replace(stopped=whole.stopped or whole.failed > 0))
    # A chain ends at its first failure. Otherwise it is not known which step said nothing.
    is_chain = all(step.call.decides_status for step in testing)
    return dict(zip(testing, parts)) if is_chain else {testing[0]: whole._replace(cut=True)}


def _lacks_turns(step: Step, command: str, output: str) -> bool:
    """Whether it ran in a loop over files, and the output does not show a run for each."""
    names = re.findall(r"\b(?:for|read(?: -r)?) (\w+)", command)
    if not any(re.search(rf"\$\{{?{name}\b", step.call.text) for name in names):
        return False
    patterns = [word for word in step.call.argv if "*" in word]
    turns = sum(len(glob.glob(os.path.join(glob.escape(step.folder), p))) for p in patterns)
    return len(read_runs(output)) < turns if turns else not step.call.is_literal


def _is_to_blame(step: Step, steps: Sequence[Step], reports: dict[Step, RunReport]) -> bool:
    """Whether the failure of the line may be laid at this step."""
    if step.filters and not reports.get(step, RunReport()).failed:
        return False
    if failing := [each for each, report in reports.items() if report.failed or report.broken]:
        return step in failing
    working = [each for each in steps if each.call.program not in _CANNOT_FAIL]
    shown = [at for at, each in enumerate(working) if reports.get(each, RunReport()).runners]
    deciding = [each for each in working[max(shown, default=0) :] if each.call.decides_status]
    # A known runner that printed nothing, or a green summary, did not fail.
    suspects = [
        each
        for each in deciding
        if len(deciding) == 1 or not each.tools or reports.get(each, RunReport()).error_beside
    ]
    return step in suspects and (len(suspects) == 1 or all(each.match for each in suspects))


def _by_summary(step: Step, report: RunReport, goes_on: bool, output: str, root: str) -> Ending:
    has_more_steps = len(steps_of(step.as_check(root), root)) > 1
    if goes_on and not has_more_steps and report.error_beside in (LATE_ERROR, TASK_ERROR):
        report = report._replace(error_beside="")  # a later step's
    if report.summarised and report.error_beside not in ("", LATE_ERROR):
        return Ending(None if goes_on and report.error_beside == TASK_ERROR else 1, report, True)
    hiding = [each for each in step.filters if _may_hide(each, output)]
    signs = [line for runner in report.runners for line in _FAILURE_LINES.get(runner, ())]
    is_denied = re.search(r"(?m)^[#ℹ] fail 0$", output) and report.runners == ("node",)
    is_sure = not signs or is_denied or all(_lets_through(each, signs) for each in hiding)
    if not (report.green and is_sure):
        return Ending(None, report)
    return Ending(0, report, by_summary=True, is_partial=has_more_steps or bool(hiding))


def _may_hide(call: Invocation, output: str) -> bool:
    """Whether a filter may have dropped an error from beside the summary."""
    count = re.search(r" (?:-n ?|-|--lines[= ])(\d+)", " ".join(call.argv))
    lines = int(count[1]) if count else 10
    if call.program == "head":
        return "-c" in call.argv or len(output.splitlines()) >= lines - 1
    if call.program == "tail":
        return lines < _ENOUGH_LINES
    return call.program not in ("tee", "cat")


def _lets_through(call: Invocation, lines: Sequence[str]) -> bool:
    """Whether a filter shows any of these closing lines."""
    if call.program not in ("grep", "egrep", "rg"):
        return call.program == "tail"
    flags = "".join(word for word in call.argv[1:] if re.fullmatch(r"-[a-zA-Z]+", word))
    if set(flags) & set("cqolm"):
        return False
    pattern = "|".join(word for word in call.argv[1:] if not re.fullmatch(r"-\w+|--|\d+|", word))
    if call.program == "grep" and not set(flags) & set("EP"):
        pattern = re.sub(r"\\?[|()]", lambda sign: sign[0][1:] or f"\\{sign[0]}", pattern)
        pattern = pattern.replace("\\|", "|") if flags.count("e") > 1 else pattern
    try:
        # grep has just run this pattern, and these lines are short.
        wanted = re.compile(pattern.replace("[[:space:]]", r"\s"), re.I if "i" in flags else 0)
    except re.error:
        return False
    return any(bool(wanted.search(line)) != ("v" in flags) for line in lines)
