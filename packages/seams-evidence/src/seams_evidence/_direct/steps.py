"""Splits a shell line into the steps that it takes, and finds those that check the code."""

from __future__ import annotations

import os
import re
import shlex

from seams_facts.matching import match_check
from seams_gate import Context, classify
from seams_gate.shell import parses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.checks import Check
    from seams_facts.matching import Match
    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_gate import Invocation, Verdict

_FILTERS = "tail head grep egrep rg sed awk cut tee cat sort uniq wc tr".split()
_MAY_TEST = (
    r"test|spec|mocha|jest|jasmine|\bava\b|\btap\b|phpunit|\bpest\b|\bbats\b|mvn|gradle|\btox\b"
)
_RUNS_THE_PROJECT = (
    r"\.?[\w.-]*/|(?:python[\d.]*|node|tsx|ruby|php|perl|deno|bun|go|(?:ba|z)?sh|make|just|task"
    r"|npm|npx|pnpm|yarn|uv|poetry|hatch|pdm|mise|docker(?:-compose)? (?:compose|run|exec))\b"
)
_PIPE = r"(\bdone|[)}])?(?: 2>&1)? ?(?<!\|)\|&?\s*"  # the group is there after several commands
_MOST_STEPS = 40


class Step:
    """One simple command, with the filters that its output goes through.

    command: as it would be typed alone, in `folder`.
    match: the repository's check that it is, if any. tools: the test runners that it comes to.
    wrapped: what it starts in turn. effect, paths: what it may write. See `effects`.
    """

    def __init__(self, call: Invocation, folder: str, exports: str, line: Verdict) -> None:
        self.call, self.folder, self.line = call, folder, line
        self.filters, self.wrapped = list["Invocation"](), list["Invocation"]()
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
    root = repository.root
    steps = split(command, cwd, root)
    for step in steps:
        is_here = f"{step.folder}/".startswith(f"{root}/") and step.call.directory is not None
        # Seams stores its own receipts.
        if is_here and step.call.program != "seams":
            step.match = next(
                iter(match_check(step.command, step.folder, repository, settings)), None
            )
            step.tools = runners_of(step, root)
    return steps


def split(command: str, cwd: str, root: str) -> list[Step]:
    exports = "".join(f"{each}; " for each in re.findall(r"\bexport +\w+=[^\s;&|]*", command))
    steps: list[Step] = []
    sources: list[Step] = []  # those whose output is flowing
    line = classify(command, Context(cwd, project=root))
    # Only a line that is taken for a write can be one that does not parse.
    for call in line.invocations if line.effect != "write" or parses(command) else ():
        if len(steps) > _MOST_STEPS:
            return []
        if call.wrappers:
            if steps and call.program in _FILTERS and call.text != steps[-1].call.text:
                steps[-1].filters.append(call)
            elif steps:
                steps[-1].wrapped.append(call)
            continue
        pipe = re.search(_PIPE + as_typed(call), command) if call.program in _FILTERS else None
        if sources and pipe:
            sources = list(steps) if pipe[1] else sources
        elif not line.written_by(call) and (keeper := _keeper(call, steps, command)):
            sources = [keeper]
        else:
            folder = os.path.realpath(os.path.join(cwd, call.directory or "."))
            steps.append(Step(call, folder, exports, line))
            sources = steps[-1:]
            continue
        for step in sources if call.program in _FILTERS else ():
            step.filters.append(call)
    return steps


def as_typed(call: Invocation) -> str:
    """A pattern for its place in the line, where it may be spaced otherwise."""
    return r"\s*".join(map(re.escape, call.text.split()))


def _keeper(reader: Invocation, steps: list[Step], command: str) -> Step | None:
    """The latest step whose output went to the file or the variable that this one shows."""
    for step in reversed(steps) if reader.program in (*_FILTERS, "echo", "printf") else ():
        files = re.findall(r">\s*[\"']?([^&\s>\"']+)", step.call.text)
        kept = [name for name in files if name != "/dev/null" and reader.program in _FILTERS]
        for name in re.findall(rf'(\w+)="?\$\(\s*{as_typed(step.call)}', command):
            kept += [f"${name}", f"${{{name}}}"]
        if any(name in reader.text for name in kept):
            return step
    return None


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
