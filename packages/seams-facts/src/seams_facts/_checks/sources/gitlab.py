"""GitLab CI: the jobs that a merge request or a branch would run."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from seams_facts._checks.check import Check
from seams_facts._checks.judge import Step
from seams_facts._checks.sources.expressions import holds
from seams_facts._checks.sources.lines import standalone, with_git_values
from seams_facts._checks.sources.matrix import folded, nearest_first
from seams_facts._checks.tree import Reference, Tree, UnresolvedError, as_list, as_table, as_text

_NOT_JOBS = ("default", "include", "stages", "variables", "workflow", "image", "services", "cache")
_INHERITED = ("before_script", "services")
_COMMON = {"CI_COMMIT_TAG": None, "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_REF_NAME": "change"}
_PIPELINES = (
    {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_COMMIT_BRANCH": None}
    | dict.fromkeys(("CI_MERGE_REQUEST_ID", "CI_MERGE_REQUEST_IID"), "1"),
    {"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "change"}
    | dict.fromkeys(("CI_MERGE_REQUEST_ID", "CI_MERGE_REQUEST_IID")),
)
_MOST_LINES = 500


def find(tree: Tree, folder: str) -> list[str]:
    return tree.glob(".gitlab-ci.yml")


def read(tree: Tree, path: str) -> Iterator[Step]:
    unread: list[str] = []
    pipeline = _with_includes(tree, path, {path}, unread)
    for name in unread:
        yield Step(Check("include", "", "unsupported", f"{name} is not in the repository", path))
    for name in pipeline:
        if name.startswith(".") or name in _NOT_JOBS or not isinstance(pipeline[name], dict):
            continue
        source = f"{path}: job {name}"
        try:
            yield from _job(tree, pipeline, name, Check(name, "", "check", "CI runs it", source))
        except UnresolvedError as error:
            yield Step(Check(name, "", "unsupported", str(error), source))


def _with_includes(tree: Tree, path: str, seen: set[str], unread: list[str]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for entry in as_list(tree.data(path).get("include")):
        local = as_text(entry) or as_text(as_table(entry).get("local"))
        paths = tree.glob(local.lstrip("/")) if local and "://" not in local else []
        unread += [] if paths else [local or as_text(next(iter(as_table(entry).values()), ""))]
        for other in paths:
            if other not in seen:
                seen.add(other)
                merged = _merged(merged, _with_includes(tree, other, seen, unread))
    return _merged(merged, tree.data(path))


def _merged(base: Mapping[str, Any], own: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    both = {
        key: _merged(base[key], value, depth + 1)
        for key, value in own.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict) and depth < 2
    }
    return {**base, **own, **both}


def _extended(pipeline: Mapping[str, Any], name: str, path: tuple[str, ...] = ()) -> dict[str, Any]:
    if name not in pipeline or name in path or len(path) > 11:
        raise UnresolvedError(f"it builds on {name}, which cannot be read")
    job: dict[str, Any] = {}
    for parent in dict.fromkeys(map(as_text, as_list(as_table(pipeline[name]).get("extends")))):
        job = _merged(job, _extended(pipeline, parent, (*path, name)))
    return _merged(job, as_table(pipeline[name]))


def _flattened(pipeline: Mapping[str, Any], written: object) -> list[Any]:
    """A list with its nested lists and `!reference`s spelled out."""
    items: list[Any] = []
    waiting = [written]
    for _ in range(_MOST_LINES):
        if not waiting:
            return items
        item = waiting.pop()
        if isinstance(item, Reference) and item:
            found: Any = _extended(pipeline, as_text(item[0]))
            for key in item[1:]:
                found = as_table(found).get(as_text(key))
            waiting.append(found)
        elif isinstance(item, list):
            waiting += reversed(item)
        elif item is not None:
            items.append(item)
    raise UnresolvedError(f"a list in it has more than {_MOST_LINES} entries")


def _job(tree: Tree, pipeline: Mapping[str, Any], name: str, template: Check) -> Iterator[Step]:
    own = _extended(pipeline, name)
    defaults = {**pipeline, **as_table(pipeline.get("default"))}
    inherits = as_table(own.get("inherit")).get("default") is not False
    job = {**{key: defaults.get(key) for key in _INHERITED if inherits}, **own}
    if "trigger" in job:
        raise UnresolvedError("it starts another pipeline")
    variables = {
        key: as_text(value.get("value") if isinstance(value, dict) else value)
        for key, value in (
            as_table(pipeline.get("variables")) | as_table(job.get("variables"))
        ).items()
    }
    runs = _runs_for_a_change(job, _flattened(pipeline, job.get("rules")), variables)
    is_late = job.get("stage") in ("deploy", "release", "publish")
    if is_late or name == "pages" or {"environment", "release", "pages"} & set(job):
        template = template.ruled_out("never", "its job deploys or releases")
    elif runs is False:
        return
    elif job.get("allow_failure") is True:
        template = template.ruled_out("unsupported", "CI lets it fail (allow_failure)")
    elif re.search("windows", str(job.get("tags")), re.IGNORECASE):
        template = template.ruled_out("unsupported", "the job runs only on Windows")
    lines = _flattened(pipeline, [job.get("before_script"), job.get("script")])
    commands = list(standalone(map(as_text, lines)))
    template = dataclasses.replace(template, needs_services=bool(job.get("services")))
    doubt = "" if runs else "the job's rules cannot be decided here"

    def steps(combination: Mapping[str, str]) -> Iterator[Step]:
        env = _environment({**variables, **combination})
        for command in commands:
            used = {"CI_PROJECT_DIR": "${ROOT}"} if "CI_PROJECT_DIR" in command else {}
            check = dataclasses.replace(template, command=command, env={**env, **used})
            yield Step(with_git_values(check), name, doubt)

    matrices = nearest_first(_combinations(job), tree)
    yield from folded([(matrix, steps(matrix)) for matrix in matrices], len(matrices))


def _runs_for_a_change(
    job: Mapping[str, Any], rules: list[Any], variables: Mapping[str, str]
) -> bool | None:
    if job.get("when") in ("manual", "on_failure", "never"):
        return False
    only = job.get("only")
    if refs := as_list(only.get("refs") if isinstance(only, dict) else only):
        return any(ref in ("merge_requests", "branches", "pushes") for ref in refs)
    answers = {_first_rule(rules, {**variables, **_COMMON, **kind}) for kind in _PIPELINES}
    return True if not rules or True in answers else None if None in answers else False


def _first_rule(rules: list[Any], variables: Mapping[str, Any]) -> bool | None:
    answer: bool | None = False
    for rule in map(as_table, rules):
        met, runs = holds(rule.get("if"), variables), rule.get("when") not in ("never", "manual")
        if met:
            return runs or answer
        answer = None if met is None and runs else answer
    return answer


def _combinations(job: Mapping[str, Any]) -> list[dict[str, str]]:
    entries = map(as_table, as_list(as_table(job.get("parallel")).get("matrix")))
    every = (
        dict(zip(entry, map(as_text, values)))
        for entry in entries
        for values in itertools.product(*map(as_list, entry.values()))
    )
    return list(itertools.islice(every, 200)) or [{}]


def _environment(variables: Mapping[str, str]) -> dict[str, str]:
    """The variables whose values can be worked out."""
    known = {"CI_PROJECT_DIR": "${ROOT}", "HOME": "${HOME}", "PATH": "${PATH}"}
    env = {"CI": "true"}
    for name, value in variables.items():
        text = re.sub(r"\$\{?(\w+)\}?", lambda m: env.get(m[1], known.get(m[1], "\0")), value)
        if "\0" not in text and len(text) < 10_000:
            env[name] = text
    return env
