"""Of all the ways in which a repository runs its tests, the one a developer would use here."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Callable, Iterator, Sequence

from seams_facts._checks import roles
from seams_facts._checks.ecosystems import run_by
from seams_facts._checks.judge import Judged, is_a_test
from seams_facts._checks.machine import has_what_tox_installs, launcher_in, python_environment
from seams_facts._checks.projects import Project, is_aside, project_of
from seams_facts._checks.sources.cmake import configured_folder
from seams_facts._checks.tools import runs_tests, setting_of, tool_of, work_of
from seams_facts._checks.trace import Call
from seams_facts._checks.tree import Tree, encloses, joined

# The tests of one project in one ecosystem. A runner that is not known has the ecosystem "".
Claim = tuple[Project, str]

_PICKS_SOME = re.compile(r" (?:-k|-m (?!not )|-run|--grep|--shard|--doc\b|\S+\.(?:py|rb)\b)")
_NO_ONE_WAY = ("python", "node", "ruby")
_OWN_GRAPH = ("turbo", "nx")


class Suites:
    def __init__(self, tree: Tree, projects: Sequence[Project]) -> None:
        self._tree, self._projects = tree, projects

    def chosen(
        self,
        offered: Sequence[Judged],
        taken: Sequence[Judged],
        lacks: Callable[[Judged], object],
        uses_cmake: bool,
    ) -> list[Judged]:
        """One suite for each project and ecosystem that those already taken leave untested."""
        chosen = list(taken)

        def cost(step: Judged) -> tuple[object, ...]:
            check, rank = step.check, self._rank(step, uses_cmake)
            places = {self._projects.index(project) for project, _ in self.claims(step)}
            depth = 0 if len(places) > 1 and step.trace.tasks else min(places)
            is_heavy = check.end_to_end or check.needs_services
            is_slow_way = self._is_second_best(step, rank)
            # A guess or a part that can run is no substitute for a `test` task that cannot.
            tier = (1 if rank <= 0 else 3) if lacks(step) else (0 if rank <= 3 else 2)
            # CI's bare `tox` would ask for every Python in the list.
            is_cis_tox = bool(step.job) and launcher_in(step.trace) == "tox"
            return tier, is_heavy, depth, is_slow_way, rank, is_cis_tox, *plainness(step)

        for step in sorted(filter(self._stands_alone, offered), key=cost):
            claims = self.claims(step)
            rivals = [o for o in chosen if any(self._is_met(c, o) for c in claims)]
            is_new = not all(any(self._is_met(c, o) for o in rivals) for c in claims)
            is_runnable = not (lacks(step) or step.check.end_to_end or step.check.needs_services)
            if chosen and step.job and any(map(roles.uses_containers, step.trace.calls)):
                continue
            if is_new or (is_runnable and all(self._are_halves(step, o) for o in rivals)):
                chosen.append(step)
        return chosen[len(taken) :]

    def claims(self, step: Judged) -> set[Claim]:
        found = set()
        for call in _testers(step):
            project = project_of(self._projects, call.directory)
            kind = run_by(call.program) or run_by(call.top.program) or ""
            found |= {(p, kind) for p in (project, *self._reached(call, project, kind))}
        return found or {(project_of(self._projects, step.check.directory), "")}

    def targets(self, call: Call) -> list[str]:
        """The files and folders that a call names."""
        work = work_of(call)
        line = re.sub(
            r" (?:-c|--config|--test-dir) \S+", "", work.line.removeprefix(work.tool or "")
        )
        words = (re.split(r"\*|::|/\.\.\.", word)[0] for word in line.split(" ")[1:])
        paths = (joined(call.directory or ".", word) for word in words if word.strip("./"))
        return [path for path in paths if self._tree.is_file(path) or self._tree.is_folder(path)]

    def _is_met(self, claim: Claim, other: Judged) -> bool:
        project, kind = claim
        return any(p is project and (k == kind or "" in (k, kind)) for p, k in self.claims(other))

    def _reached(self, call: Call, top: Project, kind: str) -> Iterator[Project]:
        """The projects below its own whose tests a runner finds too."""
        targets = self.targets(call)
        if kind == "python" and not targets:
            targets = [joined(top.folder, path) for path in _test_paths(self._tree, top.folder)]
        for below in self._projects:
            if (
                below is top
                or not encloses(top.folder, below.folder)
                or kind not in below.manifests
            ):
                continue
            is_member = below.workspace == top.folder
            globs = (f"{target.rpartition('/')[0]}/" for target in targets if "*" in target)
            is_named = any(encloses(target, below.folder) for target in targets) or any(
                fnmatch.fnmatch(f"{below.folder}/", glob) for glob in globs
            )
            takes_all = {
                "python": not targets and call.program != "unittest",
                "node": is_member and not targets,
                "rust": is_member and bool(re.search(r" --(?:workspace|all)(?: |$)", call.line)),
            }
            if is_named or takes_all.get(kind):
                yield below

    def _stands_alone(self, step: Judged) -> bool:
        """Not a suite of an example, nor one that only calls those of a workspace's packages."""
        calls = [call for call in step.trace.programs if not roles.is_idle(call)]
        home = project_of(self._projects, step.check.directory)
        places = [project_of(self._projects, call.directory) for call in calls]
        if step.job and home.folder != step.check.directory and is_aside(step.check.directory):
            return bool(re.search(r"(?i)tests?$", step.check.directory))
        if any(call.program in _OWN_GRAPH for call in step.trace.calls):
            return True
        has_members = any(p.workspace == home.folder for p in self._projects)
        is_virtual = not self._tree.value(joined(home.folder, "Cargo.toml"), "package")
        return not (has_members and calls) or not all(
            place.workspace == home.folder or (call.program == "cargo" and (is_virtual or step.job))
            for call, place in zip(calls, places)
        )

    def _rank(self, step: Judged, uses_cmake: bool) -> int:
        """The project's `test` task, then its ecosystem's one way, then what files spell out."""
        kinds, calls = {kind for _, kind in self.claims(step)}, _testers(step)
        origin = step.stands_for or step
        is_default = origin.check.source.startswith("default for")
        if is_default and kinds == {"c"}:
            # A Makefile beside it is often a lesser copy, unless CMake itself is the afterthought.
            is_used = uses_cmake or configured_folder(self._tree, step.check.directory)
            return -1 if is_used and "ctest" in step.check.command else 1
        if origin.trace.tasks in (["test"], ["tests"]):
            return 0
        if is_default and not kinds & set(_NO_ONE_WAY):
            return 1
        if is_default:
            return 3 if re.search("pytest|rspec|rake", step.check.command) else 5
        is_whole = not any(_PICKS_SOME.search(work_of(call).line) for call in calls)
        return 2 if is_whole and any(map(runs_tests, calls)) else 4

    def _is_second_best(self, step: Judged, rank: int) -> bool:
        """A launcher beside the project's own environment, or a bare Python tool without one."""
        has_own = python_environment(self._tree, step.check.directory) or self._tree.is_active()
        if launcher_in(step.trace):
            is_tox = launcher_in(step.trace) == "tox"
            folder = step.check.directory
            return bool(has_own) and (
                not is_tox or has_what_tox_installs(step.trace, self._tree, folder)
            )
        is_python = any(kind == "python" for _, kind in self.claims(step))
        return is_python and not has_own and (rank > 0 or bool(step.stands_for))

    def _are_halves(self, one: Judged, other: Judged) -> bool:
        """As `pytest tests/unit` and `pytest tests/api` are, where nothing runs them both."""
        own, others = ([t for c in _testers(s) for t in self.targets(c)] for s in (one, other))
        overlap = any(encloses(a, b) or encloses(b, a) for a in own for b in others)
        tools = {tool_of(call) for step in (one, other) for call in _testers(step)}
        is_part = other.trace.tasks != ["test"] and len(tools) == 1 and None not in tools
        return bool(own and others) and is_part and not overlap and not any(map(_is_extra, own))


def plainness(step: Judged) -> tuple[int, int, int]:
    """Fewer variables, then fewer programs, then fewer words."""
    calls = [call for call in step.trace.programs if not roles.is_idle(call)]
    variables = {setting for call in calls for setting in setting_of(call.env).split()}
    return len(variables), len(calls), sum(len(work_of(call).line.split()) for call in calls)


def _testers(step: Judged) -> list[Call]:
    programs = [call for call in step.trace.programs if not roles.is_idle(call)]
    known = [call for call in programs if runs_tests(call)]
    return known or list(filter(is_a_test, programs)) or programs[-1:]


def _is_extra(path: str) -> bool:
    return bool(re.search(r"bench|perf|fuzz|example|docs?\b|\.(?:json|ya?ml|toml|ini)$", path))


def _test_paths(tree: Tree, folder: str) -> list[str]:
    files = (
        tree.first(folder, n) for n in ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
    )
    text = "\n".join(tree.text(path, limit=100_000) for path in files if path)
    found = re.search(r"(?m)^testpaths\s*=\s*(\[[^]]*|.*(?:\n[ \t]+.*)*)", text)
    return re.findall(r"[\w.*/-]+", found[1]) if found else []
