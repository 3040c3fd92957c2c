"""GitHub Actions: which workflows and jobs judge a change, and in what setting."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from seams_facts._checks.check import Check
from seams_facts._checks.judge import Step
from seams_facts._checks.sources.expressions import Partial, fill, holds, value_of
from seams_facts._checks.sources.github_steps import Job, Scope, inputs_of
from seams_facts._checks.sources.matrix import combinations, folded, nearest_first
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined

_ON_MACOS = sys.platform == "darwin"


def find(tree: Tree, folder: str) -> list[str]:
    return [
        path
        for pattern in ("*", ".*")
        for path in tree.glob(f".github/workflows/{pattern}.y*ml")
        if path.endswith((".yml", ".yaml"))
    ]


def read(tree: Tree, path: str) -> Iterator[Step]:
    event, filters = _trigger(tree, path)
    if not event:
        return
    is_doubtful = not _tests_changes(tree, path)
    others = (other for other in find(tree, ".") if other != path)
    if is_doubtful and any(_tests_changes(tree, other) for other in others):
        return
    paths = tuple(_as_gitignore(as_text(glob)) for glob in as_list(filters.get("paths")))
    scope = Scope(
        Check("", "", paths=paths),
        {"github": _github_context(event), "inputs": {}},
        doubt="the workflow does not test pull requests" if is_doubtful else "",
    )
    yield from _workflow(tree, path, scope, (path,))


def _as_gitignore(glob: str) -> str:
    """GitHub's globs start at the root, and their `**.py` crosses folders."""
    return re.sub(r"^(!?)", r"\1/", re.sub(r"\*\*(?=[^/])", "**/*", glob))


def _trigger(tree: Tree, path: str) -> tuple[str, dict[str, Any]]:
    """The event by which a workflow sees new commits, if there is one, and its filters."""
    triggers = tree.data(path).get("on")
    events = as_table(triggers) or dict.fromkeys(map(as_text, as_list(triggers)))
    for event in ("pull_request", "merge_group", "push", "pull_request_target"):
        filters = as_table(events.get(event))
        is_for_tags = "tags" in filters and not {"branches", "branches-ignore"} & set(filters)
        types = as_list(filters.get("types", "opened"))
        is_for_code = any(kind in types for kind in ("opened", "synchronize", "checks_requested"))
        if event in events and is_for_code and not is_for_tags:
            return event, filters
    return "", {}


def _tests_changes(tree: Tree, path: str) -> bool:
    """Whether a workflow runs before a merge. One that runs only after it often deploys."""
    try:
        event, filters = _trigger(tree, path)
    except UnresolvedError:
        return False
    if event == "push":
        return any(every in as_list(filters.get("branches", "*")) for every in ("*", "**"))
    return event in ("pull_request", "merge_group")


def _github_context(event: str) -> Partial:
    known = Partial(event_name=event, workspace="${GITHUB_WORKSPACE}", ref_type="branch")
    known.update(sha="${GITHUB_SHA}", ref="${GITHUB_REF}", ref_name="${GITHUB_REF_NAME}")
    if event == "pull_request":
        head = Partial(sha="${GITHUB_SHA}", ref="${GITHUB_REF_NAME}")
        known["head_ref"] = head["ref"]
        known["event"] = Partial(pull_request=Partial(draft=False, labels=[], head=head), inputs={})
    return known


def _workflow(tree: Tree, path: str, outer: Scope, callers: tuple[str, ...]) -> Iterator[Step]:
    workflow = tree.data(path)
    outer = outer.with_env(workflow.get("env")).with_defaults(workflow.get("defaults"))
    for name, written in as_table(workflow.get("jobs")).items():
        job = as_table(written)
        matrices = combinations(as_table(job.get("strategy")).get("matrix"), outer.contexts)
        own = outer.changed(name=name, source=f"{path}: job {name}")
        label = f"{path} {name} {own.contexts['inputs']}"
        runs = [
            (matrix, _called_workflow(tree, job, scope, callers))
            if "uses" in job
            else (matrix, Job(tree, label).steps(job.get("steps"), scope))
            for matrix, scope in _runs(job, nearest_first(matrices, tree), own)
        ]
        yield from folded(runs, len(matrices))


def _runs(
    job: Mapping[str, Any], matrices: list[dict[str, Any]], outer: Scope
) -> list[tuple[dict[str, Any], Scope]]:
    """A job's runs on this system, then those on Linux, where a step such as linting may be."""
    runs: dict[str, list[tuple[dict[str, Any], Scope]]] = {}
    for matrix in matrices:
        scope = outer.with_contexts(matrix=matrix)
        labels = [fill(label, scope.contexts) for label in as_list(job.get("runs-on"))]
        system = _system(" ".join(labels) if labels else str(matrix))
        scope = scope.with_contexts(runner=Partial(os=system)).with_env(job.get("env"))
        scope = scope.with_defaults(job.get("defaults")).under(job.get("if"))
        if system == "Windows":
            scope = scope.ruled_out("unsupported", "the job runs only on Windows")
        elif system == "macOS" and not _ON_MACOS:
            scope = scope.ruled_out("unsupported", "the job runs only on macOS")
        if "environment" in job:
            scope = scope.ruled_out("never", "its job deploys to an environment")
        if holds(job.get("continue-on-error", False), scope.contexts):
            scope = scope.ruled_out("unsupported", "CI lets it fail (continue-on-error)")
        scope = scope.changed(needs_services=bool(job.get("services")))
        runs.setdefault(system, []).append((matrix, scope))
    usable = (runs.get("macOS", []) if _ON_MACOS else []) + runs.get("Linux", [])
    return usable or next(iter(runs.values()))


def _system(labels: str) -> str:
    named = re.sub(r"\$\{\{.*?\}\}", "", labels).lower()
    return "Windows" if "windows" in named else "macOS" if "macos" in named else "Linux"


def _called_workflow(
    tree: Tree, job: Mapping[str, Any], scope: Scope, callers: tuple[str, ...]
) -> Iterator[Step]:
    uses = as_text(job["uses"])
    try:
        if not uses.startswith("./"):
            raise UnresolvedError(f"it calls a workflow of another repository ({uses})")
        if (path := joined(uses)) in callers or len(callers) > 4:
            raise UnresolvedError(f"{uses} calls itself, or lies too deep")
        declared = as_table(as_table(tree.data(path).get("on")).get("workflow_call"))
    except UnresolvedError as error:
        yield scope.ruled_out("unsupported", str(error)).step("", "")
        return
    given = {name: value_of(v, scope.contexts) for name, v in as_table(job.get("with")).items()}
    inputs = inputs_of(declared.get("inputs"), given, scope.contexts)
    # A called workflow inherits neither `env` nor `defaults`.
    fresh = scope.without_defaults()
    yield from _workflow(tree, path, fresh.with_contexts(inputs=inputs, env={}), (*callers, path))
