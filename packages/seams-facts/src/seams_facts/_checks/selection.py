"""Decides which of the steps found are run here. The rest is left to CI."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from seams_facts._checks import fold, roles
from seams_facts._checks.built import tests_read_the_source
from seams_facts._checks.judge import Judged
from seams_facts._checks.machine import (
    has_program,
    has_what_tox_installs,
    launcher_in,
    missing_from,
)
from seams_facts._checks.projects import Project, project_of
from seams_facts._checks.reach import with_reach
from seams_facts._checks.stand_ins import stand_ins
from seams_facts._checks.suites import Suites, plainness
from seams_facts._checks.tools import lints, tool_of, work_of
from seams_facts._checks.tree import Tree, encloses

_SAYS_LINT = re.compile(
    r"(?i)(?!.*(?:dist|size|link|licen[cs]e|audit|vuln|cov|build|doc|pack|release|commit|deps"
    r"|manifest))"
    r".*(?:lint|check|verify|validate|typ(?:es|ing)|tsc|vet|clippy|fmt|format|style|prettier)"
)
# The tests would go on importing that copy, whatever is edited.
_INSTALLS_A_COPY = re.compile(r"pip\S* install(?! .*(?:-e|--editable)\b).* ['\"]?\.(?![\w/])")
_SAYS_BUILD = re.compile(r"build|compile")


class Selection:
    """In a `fresh` checkout, as in a review, nothing is installed yet and CI's steps all run."""

    def __init__(self, tree: Tree, projects: Sequence[Project], fresh: bool) -> None:
        self._tree, self._projects, self._fresh = tree, projects, fresh
        self._suites = Suites(tree, projects)

    def of(self, found: Sequence[Judged]) -> list[Judged]:
        """The steps worth listing, each with the kind that it has here."""
        steps = [each for step in found for each in (step, *self._stand_ins(step))]
        offered = [step for step in steps if step.check.kind == "check"]
        taken = [step for step in offered if self._fresh and step.job and not step.stands_for]
        uses_cmake = any(s.job and re.search(r"\bc(?:make|test)\b", s.check.command) for s in steps)
        suites = [step for step in taken if step.check.runs_tests]
        others = [step for step in offered if step.check.runs_tests and step not in taken]
        suites += self._suites.chosen(others, suites, self._lacks, uses_cmake)
        is_set_up = any(not self._lacks(step) for step in suites)
        taken += [step for step in suites if step not in taken]
        rest = [step for step in offered if step not in taken]
        for step in sorted(rest, key=self._turn):
            if self._is_wanted(step, steps, suites) and not (is_set_up and self._lacks(step)):
                taken += [step] if self._adds_to(step, taken) else []
        listed = list(self._listed(steps, taken))
        return [
            # A project that is not set up here is asked for only by a change to it.
            replace(step, check=replace(step.check, paths=step.check.paths or step.check.covers))
            if is_set_up and step.check.kind == "check" and self._lacks(step)
            else step
            for step in with_reach(listed, self._suites, self._projects)
        ]

    def _lacks(self, step: Judged) -> str | None:
        return None if self._fresh else missing_from(step.trace, self._tree)

    def _stand_ins(self, step: Judged) -> Iterator[Judged]:
        check, launcher = step.check, launcher_in(step.trace)
        missing = self._lacks(step) if check.kind == "check" else None
        if check.kind == "never" and check.runs_tests and "it rewrites files" in check.reason:
            why = "that rewrites files"
        elif missing or (launcher and check.kind == "check" and not self._fresh):
            why = f"{missing} is not set up here" if missing else f"it is quicker than {launcher}"
        else:
            return
        for direct in stand_ins(step, self._tree, why):
            if direct.check.runs_tests and self._needs_tox(step):
                continue
            if check.kind == "never" or not self._lacks(direct):
                yield direct

    def _needs_tox(self, step: Judged) -> bool:
        """tox is here, and would install something for the tests that is not."""
        folder = step.check.directory
        is_tox = any(call.program == "tox" for call in step.trace.calls)
        is_here = is_tox and has_program(self._tree, "tox", folder)
        return is_here and not has_what_tox_installs(step.trace, self._tree, folder)

    def _turn(self, step: Judged) -> tuple[object, ...]:
        is_default = step.check.source.startswith("default for")
        variables, programs, words = plainness(step)
        is_indirect = bool(self._lacks(step)), bool(launcher_in(step.trace))
        return *is_indirect, is_default, programs, not step.trace.tasks, variables, words

    def _is_wanted(self, step: Judged, steps: Sequence[Judged], suites: Sequence[Judged]) -> bool:
        """Beside the tests: the linters, and a build that the tests may need."""
        check, tasks = step.check, step.trace.tasks
        has_ci = any(other.job and other.check.kind == "check" for other in steps)
        if check.runs_tests:
            return check.end_to_end and not has_ci
        if has_ci and (step.stands_for or step).check.source.startswith("default for"):
            # A linter that CI does not run is no rule, but an action may run it out of sight.
            tool = check.command.removeprefix("uv run ").split()[0]
            return any(s.job and f"/{tool}-action" in s.check.reason for s in steps)
        if self._fresh or not (suites or step.stands_for):
            return True
        if check.needs_services or self._downloads_hooks(step):
            return False
        if len(tasks) == 1 and _SAYS_BUILD.fullmatch(tasks[0]):
            later = steps[steps.index(step) :]
            is_first = any(s.job == step.job and s.check.runs_tests for s in later)
            is_needed = not suites or any(
                kind in ("node", "") for s in suites for _, kind in self._suites.claims(s)
            )
            is_package = project_of(self._projects, check.directory).workspace is not None
            if suites and not is_package and not any(map(lints, step.trace.programs)):
                is_needed = is_needed and not tests_read_the_source(self._tree, check.directory)
            return is_needed and is_first if step.job else is_needed and not (has_ci or is_package)
        units = roles.units_of(step.trace)
        names = tasks or [c.program for c in units if "/" in c.invocation.argv[0]]
        return all(map(lints, units)) or (bool(names) and all(map(_SAYS_LINT.match, names)))

    def _downloads_hooks(self, step: Judged) -> bool:
        """pre-commit fetches its hooks when it first runs, which is the person's choice to make."""
        if not any(tool_of(call) == "pre-commit" for call in step.trace.calls):
            return False
        sources = self._tree.value(".pre-commit-config.yaml", "repos")
        return "http" in str(sources) and not self._tree.is_file(".git/hooks/pre-commit")

    def _adds_to(self, step: Judged, taken: Sequence[Judged]) -> bool:
        """Whether it runs a tool on files that no step already taken runs it on."""
        done = [call for other in taken for call in other.trace.programs]
        if step.check.runs_tests:
            return not fold.is_covered(step, taken)
        for call in roles.working_in(step.trace):
            work, targets = work_of(call), self._suites.targets(call)
            rivals = [
                self._suites.targets(other) or [other.directory or "."]
                for other in done
                if (work.tool or work.line) == (tool_of(other) or work_of(other).line)
                and (other.directory == call.directory or self._is_package(call.directory))
            ]
            is_done = any(
                not targets or all(any(encloses(path, t) for path in paths) for t in targets)
                for paths in rivals
            )
            if not is_done:
                return True
        return not step.trace.programs

    def _is_package(self, folder: str | None) -> bool:
        return project_of(self._projects, folder).workspace is not None

    def _listed(self, steps: Sequence[Judged], taken: Sequence[Judged]) -> Iterator[Judged]:
        """What is taken, and once each what only CI runs, what never runs, and the setup."""
        replaced = [step.stands_for for step in taken if step.check.runs_tests]
        jobs = {step.job for step in taken}
        for step in steps:
            check = replace(step.check, runs_tests=step.check.runs_tests and step not in replaced)
            if step in taken or (check.kind in ("never", "unsupported") and not step.is_repeat):
                yield replace(step, check=check)
            elif check.kind == "setup":
                is_used = step.job in jobs and not _INSTALLS_A_COPY.search(check.command)
                yield from [step] if self._fresh or not step.job or is_used else []
            elif not (step.stands_for or step.is_repeat) and (why := self._why_left(step, taken)):
                yield replace(step, check=check.ruled_out("unsupported", why))

    def _why_left(self, step: Judged, taken: Sequence[Judged]) -> str:
        """Empty for a step that is not worth a line: a copy, or a task that nothing calls for."""
        missing = self._lacks(step)
        if direct := [f"`{s.check.command[:40]}`" for s in taken if s.stands_for is step]:
            is_more = step.job or launcher_in(step.trace) in ("pre-commit", "prek")
            return f"only {' and '.join(direct)} of it runs here" if is_more else ""
        is_default = step.check.source.startswith("default for")
        if is_default or (fold.is_covered(step, taken) and not launcher_in(step.trace)):
            return ""
        if not step.job and re.match(r"[tn]ox ", step.check.command):
            return ""
        if missing:
            return f"{missing} is not set up here"
        if step.check.runs_tests:
            return "the project's tests run here in a plainer way"
        if self._downloads_hooks(step):
            return "its hooks are not installed in this clone"
        return "it is neither the tests nor a linter that the others lack" if step.job else ""
