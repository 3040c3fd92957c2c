"""Splits a shell line into the steps that it takes, and finds those that check the code."""

from __future__ import annotations

import os
import re
import shlex

from seams_facts.matching import match_check
from seams_gate import Context, classify
from seams_gate.shell import git_subcommand, invocations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.checks import Check
    from seams_facts.matching import Match
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_gate import Invocation

_FILTERS = "tail head grep egrep rg sed awk cut tee cat sort uniq wc tr".split()
_MAY_TEST = (
    r"test|spec|mocha|jest|jasmine|\bava\b|\btap\b|phpunit|\bpest\b|\bbats\b|mvn|gradle|\btox\b"
)
_RUNS_THE_PROJECT = (
    r"\.?[\w.-]*/|(?:python[\d.]*|node|tsx|ruby|php|perl|deno|bun|go|(?:ba|z)?sh|make|just|task"
    r"|npm|npx|pnpm|yarn|uv|poetry|hatch|pdm|mise|docker(?:-compose)? (?:compose|run|exec))\b"
)
_LEAVES_THE_CODE = ("add", "commit", "push", "tag")
_MOST_STEPS = 40


class Step:
    """One simple command, with the filters that its output goes through.

    command: as it would be typed alone, in `folder`.
    match: the repository's check that it is, if any. tools: the test runners that it comes to.
    effect, paths: what it may write, as the gate sees it.
    """

    def __init__(self, call: Invocation, folder: str, exports: str) -> None:
        self.call, self.folder, self.filters = call, folder, list["Invocation"]()
        variables = [f"{name}={shlex.quote(value)}" for name, value in call.environment.items()]
        words = shlex.join(call.argv) if call.is_literal else " ".join(call.argv)
        self.command = exports + " ".join([*variables, words])
        self.match: Match | None = None
        self.tools: list[str] = []
        self.effect, self.paths = "read", list[str]()

    @property
    def checks(self) -> bool:
        return bool(self.match or self.tools)

    @property
    def may_be_a_suite(self) -> bool:
        """Unlike `gh run view`, whose output is that of tests which ran elsewhere."""
        words = " ".join(self.call.argv[:6])
        return bool(re.match(_RUNS_THE_PROJECT, words))

    def as_check(self, root: str) -> Check:
        from seams_facts.checks import Check

        tool = self.tools[0].replace(" ", "-") if self.tools else self.call.program[:40]
        name = self.match.name if self.match else tool
        return Check(name, self.command, directory=os.path.relpath(self.folder, root), shell="bash")


def steps_in(command: str, cwd: str, repository: Repository, settings: Settings) -> list[Step]:
    """Only those that run in this work tree are taken for checks."""
    steps, root = split(command, cwd), repository.root
    for step in steps:
        is_here = f"{step.folder}/".startswith(f"{root}/") and step.call.directory is not None
        # Seams stores its own receipts.
        if is_here and step.call.program != "seams":
            step.match = next(
                iter(match_check(step.command, step.folder, repository, settings)), None
            )
            step.tools = runners_of(step, root)
    return steps


def split(command: str, cwd: str) -> list[Step]:
    exports = "".join(f"{each}; " for each in re.findall(r"\bexport +\w+=[^\s;&|]*", command))
    steps: list[Step] = []
    for call in invocations(command):
        if call.wrappers:
            if steps and call.program in _FILTERS and call.text != steps[-1].call.text:
                steps[-1].filters.append(call)
            continue
        is_piped = re.search(rf"(?<!\|)\|&?\s*{re.escape(call.text)}", command)
        reads_a_log = steps and re.search(r">\s*[^&\s]", steps[-1].call.text)
        if (
            steps
            and call.program in _FILTERS
            and (is_piped or (reads_a_log and "-i" not in call.argv))
        ):
            steps[-1].filters.append(call)
        else:
            folder = os.path.realpath(os.path.join(cwd, call.directory or "."))
            steps.append(Step(call, folder, exports))
    return steps if len(steps) <= _MOST_STEPS else []


def runners_of(step: Step, root: str) -> list[str]:
    if not (step.match or re.search(_MAY_TEST, " ".join(step.call.argv)[:300])):
        return []
    if step.call.program in ("git", "echo", "cat", "ls", "cd", "rm", "mv", "cp", *_FILTERS):
        return []
    from seams_facts.checks import cannot_fail, runner_calls

    tools = [call.tool for call in runner_calls(step.as_check(root), root)]
    # As with `--collect-only`. A pipe inside `bash -c` also cannot fail, but it does run tests.
    is_idle = tools and "exit status" not in (
        cannot_fail(step.command, step.folder) or "exit status"
    )
    return [] if is_idle else tools


def note_effects(steps: list[Step], root: str) -> None:
    for step in steps:
        texts = [step.call.text, *(each.text for each in step.filters)]
        verdict = classify(" | ".join(texts), Context(step.folder, project=root))
        step.paths = [os.path.relpath(path, root) for path in verdict.paths]
        if step.checks or git_subcommand(step.call) in _LEAVES_THE_CODE:
            step.effect = "read"
        else:
            # The text of a here-document is not part of the step's own.
            is_hidden = verdict.effect == "read" and "<<" in step.call.text
            step.effect = "opaque" if is_hidden else verdict.effect
