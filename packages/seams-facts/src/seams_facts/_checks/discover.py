"""Finds a repository's checks by reading its files. Nothing of the repository is run."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from seams_facts._checks import fold, jobs
from seams_facts._checks.check import Check
from seams_facts._checks.hazards import hazard_in
from seams_facts._checks.judge import IDLE, Judged, Step, describe
from seams_facts._checks.names import named
from seams_facts._checks.sources import defaults, git_hooks, github, gitlab, task_files
from seams_facts._checks.tools import runs_tests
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
_TASKS: tuple[_Source, ...] = (
    (task_files.find, task_files.read),
    (task_files.find_folder, task_files.read_mise),
    (task_files.find_folder, task_files.read_tox),
)
_DEFAULTS: tuple[_Source, ...] = (
    (task_files.find_folder, defaults.read_by_file),
    (task_files.find_folder, defaults.read_node),
    (task_files.find_folder, defaults.read_python),
)
_PROJECT_FOLDERS = ("*", "apps/*", "packages/*", "services/*")
_NOT_A_PROJECT = re.compile(
    r"(?i)(?:tests?|docs?|examples?|samples?|fixtures|third.party|templates?)$"
)
_MOST_STEPS = 2000


def discover_checks(root: str | os.PathLike[str], settings: Settings | None = None) -> list[Check]:
    """Every step found: `setup` first and in order, then `check`, `unsupported` and `never`."""
    return discover_in(Tree(root), load_settings(root) if settings is None else settings)


def discover_in(tree: Tree, settings: Settings) -> list[Check]:
    return [
        replace(check, kind="never", reason="the settings skip it")
        if check.name in settings.skip_checks
        else check
        for check in _found(tree, settings)
    ]


def _found(tree: Tree, settings: Settings) -> list[Check]:
    if settings.checks:
        declared = [_declared(entry, tree) for entry in settings.checks]
        return sorted(declared, key=lambda check: check.kind != "setup")
    kept = jobs.with_needed_setup(list(jobs.in_their_jobs(_read(tree, _CI, "."))))
    kept = fold.fold_exact(kept)
    kept += fold.fold_into(kept, _read(tree, _HOOKS, "."))
    kept = _with_project(tree, ".", kept)
    if not any(map(_is_a_test_suite, kept)):
        for pattern in _PROJECT_FOLDERS:
            for folder in filter(tree.is_folder, tree.glob(pattern)):
                kept = kept if _NOT_A_PROJECT.search(folder) else _with_project(tree, folder, kept)
    return named(kept)


def _declared(entry: CheckSetting, tree: Tree) -> Check:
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
        check = replace(check, kind="never", reason=reason)
    return replace(describe(check, found), **{"env": {}, **entry.stated})


def _read(tree: Tree, sources: Sequence[_Source], folder: str) -> list[Judged]:
    judged: dict[str, list[Judged]] = {}
    steps: list[Judged] = []
    for step in _steps(tree, sources, folder):
        if (key := repr((step.check, step.doubt, step.variant))) not in judged:
            judged[key] = jobs.judged_apart(step, tree)
        steps += (replace(part, job=step.job) for part in judged[key])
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


def _with_project(tree: Tree, folder: str, kept: list[Judged]) -> list[Judged]:
    """What was kept, and what one folder's tasks and defaults add to it."""
    tasks = _read(tree, _TASKS, folder)
    if any(step.job and step.check.kind == "check" for step in kept):
        tasks = [task for task in tasks if not _is_a_variant(task, tasks)]
    kept = kept + fold.fold_into(kept, tasks)
    here = [
        step
        for step in kept
        if folder == "." or folder in (call.directory for call in step.trace.calls)
    ]
    usual = [
        step
        for step in _read(tree, _DEFAULTS, folder)
        if (step.check.kind in ("check", "setup") and fold.adds_to(step, here))
        or (_is_worth_saying(step) and all(step.check.reason != k.check.reason for k in kept))
    ]
    has_checks = any(step.check.kind == "check" for step in (*here, *usual))
    usual = [step for step in usual if has_checks or step.check.kind != "setup"]
    installs = [step for step in usual if step.check.kind == "setup"]
    return [*installs, *kept, *(step for step in usual if step.check.kind != "setup")]


def _is_worth_saying(default: Judged) -> bool:
    """A file that cannot be read, or a usual command that is dangerous here."""
    return not default.check.command or default.check.kind == "never"


def _is_a_test_suite(step: Judged) -> bool:
    """One that runs on a bare machine. Without any, the projects in subfolders are read too."""
    check = step.check
    tests = "test" in f"{check.name} {check.command}" or any(map(runs_tests, step.trace.calls))
    return check.kind == "check" and tests and not check.needs_services and not check.end_to_end


def _is_a_variant(task: Judged, tasks: Sequence[Judged]) -> bool:
    """`test:deno` beside `test`. CI has chosen among such, so they are not added to its checks."""
    stem = re.split(r"[:_-]", task.check.name)[0]
    has_plain = any(
        t.check.name == stem != task.check.name and t.check.kind == "check" for t in tasks
    )
    return has_plain and task.check.kind == "check" and not task.check.end_to_end
