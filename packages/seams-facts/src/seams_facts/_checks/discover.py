"""Finds a repository's checks by reading its files. Nothing of the repository is run."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from seams_facts._checks import fold, jobs
from seams_facts._checks.check import Check
from seams_facts._checks.hazards import hazard_in
from seams_facts._checks.judge import IDLE, Judged, Step, describe, may_test
from seams_facts._checks.machine import python_environment, shadowed_source
from seams_facts._checks.names import named
from seams_facts._checks.projects import Project, is_aside, projects_in
from seams_facts._checks.reach import with_reach
from seams_facts._checks.selection import Selection
from seams_facts._checks.sources import (
    cmake,
    defaults,
    git_hooks,
    github,
    gitlab,
    python,
    task_files,
)
from seams_facts._checks.suites import Suites
from seams_facts._checks.trace import trace
from seams_facts._checks.tree import Tree, UnresolvedError, joined
from seams_facts._settings.load import load_settings
from seams_facts._settings.model import SETTINGS_FILE, CheckSetting, Settings

# A source is a way to find its files in a folder, and a way to read one of them.
_Source = tuple[Callable[[Tree, str], list[str]], Callable[[Tree, str], Iterable[Step]]]
_CI: tuple[_Source, ...] = ((github.find, github.read), (gitlab.find, gitlab.read))
_HOOKS: tuple[_Source, ...] = (
    (git_hooks.find_husky, git_hooks.read_husky),
    (git_hooks.find_lefthook, git_hooks.read_lefthook),
    (git_hooks.find_pre_commit, git_hooks.read_pre_commit),
)
_OF_A_PROJECT: tuple[_Source, ...] = (
    (task_files.find, task_files.read),
    (task_files.find_folder, task_files.read_mise),
    (task_files.find_folder, task_files.read_tox),
    (task_files.find_folder, task_files.read_nox),
    (task_files.find_folder, defaults.read_by_file),
    (task_files.find_folder, defaults.read_node),
    (task_files.find_folder, python.read),
    (task_files.find_folder, cmake.read),
)
_FIRST_SETUP: tuple[_Source, ...] = ((task_files.find_folder, python.read_setup),)
_MOST_STEPS = 2000


def discover_checks(
    root: str | os.PathLike[str], settings: Settings | None = None, *, fresh: bool = False
) -> list[Check]:
    """Every step found: `setup` first and in order, then `check`, `unsupported` and `never`.

    The checks are those that a developer runs on this machine. For a `fresh` checkout, in which
    the setup is yet to run, they are CI's runnable steps too, whatever is installed.
    """
    return discover_in(Tree(root), load_settings(root) if settings is None else settings, fresh)


def discover_in(tree: Tree, settings: Settings, fresh: bool = False) -> list[Check]:
    projects = projects_in(tree)
    in_ci = jobs.with_needed_setup(list(jobs.in_their_jobs(_read(tree, _CI, "."))))
    if settings.checks:
        declared = [_declared(entry, tree) for entry in settings.checks]
        steps = with_reach([*declared, *_left(in_ci, declared)], Suites(tree, projects), projects)
        steps[: len(declared)] = map(_as_stated, steps, settings.checks)
    else:
        steps = _found(tree, in_ci, projects, fresh)
    return [
        check.ruled_out("never", "the settings skip it")
        if check.name in settings.skip_checks
        else _in_its_environment(check, tree)
        for check in named(steps)
    ]


def _found(tree: Tree, in_ci: list[Judged], projects: list[Project], fresh: bool) -> list[Judged]:
    steps = [*(fold.fold_exact(in_ci) if fresh else in_ci), *_read(tree, _HOOKS, ".")]
    sources = _OF_A_PROJECT if fresh else _OF_A_PROJECT + _FIRST_SETUP
    steps += [step for project in projects for step in _read(tree, sources, project.folder)]
    if not any(step.check.runs_tests for step in steps):
        # Without any suite, a folder needs no manifest to be taken for a project.
        known = {project.folder for project in projects}
        bare = [f for f in tree.glob("*") if tree.is_folder(f) and f not in known]
        for folder in (f for f in bare if not is_aside(f) and not tree.ignores(f)):
            if found := _read(tree, sources, folder):
                projects.insert(1, Project(folder, {}))
                steps += found
    if not any(step.check.runs_tests for step in steps):
        steps += _read(tree, [(task_files.find_folder, defaults.read_script)], ".")
    return fold.with_one_install(fold.fold_exact(Selection(tree, projects, fresh).of(steps)))


def _declared(entry: CheckSetting, tree: Tree) -> Judged:
    """The team's word stands, but a step whose kind they left out is still looked at."""
    check = Check(
        entry.name,
        entry.command,
        entry.kind or "check",
        "the settings name it",
        SETTINGS_FILE,
        joined(entry.directory),
        paths=tuple(entry.paths),
        timeout=entry.timeout,
        **entry.stated,
    )
    found = trace(check, tree)
    if entry.kind is None and (hazard := hazard_in(found, tree.root)):
        reason = f'{hazard}; state kind = "check" to run it all the same'
        check = check.ruled_out("never", reason)
    check = describe(check, found)
    is_suite = check.runs_tests or may_test(check, found)
    return Judged(
        replace(check, **{"env": {}, "runs_tests": is_suite, **entry.stated}), found, True
    )


def _as_stated(step: Judged, entry: CheckSetting) -> Judged:
    """Only the settings may narrow when a check of theirs runs, or let its pass be reused."""
    stated = {"paths": tuple(entry.paths), "inputs": (), **entry.stated}
    return replace(step, check=replace(step.check, **stated))


def _left(in_ci: Sequence[Judged], declared: Sequence[Judged]) -> Iterator[Judged]:
    """CI's checks that the settings do not name."""
    for step in fold.fold_exact(in_ci):
        if step.check.kind == "unsupported":
            yield step
        elif step.check.kind == "check" and not fold.is_covered(step, declared):
            reason = "CI runs it, and the settings do not name it"
            yield replace(step, check=step.check.ruled_out("unsupported", reason))


def _in_its_environment(check: Check, tree: Tree) -> Check:
    """Running a check finds a `.venv` in its folder or the root. Any other is put on its PATH."""
    source = check.runs_tests and check.kind == "check" and shadowed_source(tree, check.directory)
    if source and check.source != SETTINGS_FILE and not re.search(r"\b[tn]ox\b", check.command):
        check = replace(check, env={"PYTHONPATH": joined("${ROOT}", source), **check.env})
    found = python_environment(tree, check.directory) if check.kind == "check" else None
    if found in (None, ".venv", joined(check.directory, ".venv")) or tree.is_active():
        return check
    path = f"${{ROOT}}/{found}/bin:{check.env.get('PATH', '${PATH}')}"
    return replace(check, env={**check.env, "PATH": path})


def _read(tree: Tree, sources: Sequence[_Source], folder: str) -> list[Judged]:
    steps = (part for s in _steps(tree, sources, folder) for part in jobs.judged_apart(s, tree))
    return [step for step in steps if step.check.kind != IDLE]


def _steps(tree: Tree, sources: Sequence[_Source], folder: str) -> Iterator[Step]:
    for find, read in sources:
        for path in find(tree, folder):
            try:
                for count, step in enumerate(read(tree, path)):
                    if count == _MOST_STEPS:
                        raise UnresolvedError(f"{path} has more than {_MOST_STEPS} steps")
                    yield step
            except (UnresolvedError, RecursionError) as error:
                reason = str(error) if isinstance(error, UnresolvedError) else "it nests too deeply"
                yield Step(Check("unreadable", "", "unsupported", reason, path))
