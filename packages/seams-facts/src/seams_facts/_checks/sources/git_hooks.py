"""husky, lefthook and pre-commit: what a repository runs before a commit or a push."""

from __future__ import annotations

import dataclasses
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from seams_facts._checks.check import Check
from seams_facts._checks.judge import Step
from seams_facts._checks.sources.lines import standalone
from seams_facts._checks.tasks.script_files import PRE_COMMIT_FILE
from seams_facts._checks.tasks.task import expand_braces
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined
from seams_gate.shell import parses

_HOOKS = ("pre-commit", "pre-push", "commit-msg")
_HUSKY_LOADER = re.compile(r"^\s*(?:\.|source) .*husky\.sh\"?\s*$", re.MULTILINE)
_HUSKY_ENV = {"PATH": "${ROOT}/node_modules/.bin:${PATH}"}
_FROM_GIT = re.compile(r"\$\{?[1-9@*]|\bread\b|HUSKY_GIT_PARAMS")
_TEMPLATE = re.compile(r"(?<!\$)\{(?:\w*files|\d|cmd)\}")
_MOST_JOBS = 500


def find_husky(tree: Tree, folder: str) -> list[str]:
    return list(filter(tree.is_file, (f".husky/{hook}" for hook in _HOOKS)))


def read_husky(tree: Tree, path: str) -> Iterator[Step]:
    hook = posixpath.basename(path)
    text = _HUSKY_LOADER.sub("", tree.text(path)).replace("\\\n", " ")
    lines = text.split("\n")
    is_plain = "<<" not in text and all(map(parses, lines))
    for command in standalone(lines) if is_plain else [re.sub(r"\A#!.*", "", text).strip()]:
        reason = f"the {hook} hook runs it"
        check = Check(hook, command, reason=reason, source=path, env=_HUSKY_ENV, shell="sh -e")
        if _FROM_GIT.search(command):
            check = check.ruled_out("unsupported", "it expects what git passes to a hook")
        yield Step(check)


def find_lefthook(tree: Tree, folder: str) -> list[str]:
    names = [
        f"{prefix}lefthook.{ending}"
        for prefix in ("", ".", ".config/")
        for ending in ("yml", "yaml", "toml", "json")
    ]
    return list(filter(None, [tree.first(".", *names)]))


def read_lefthook(tree: Tree, path: str) -> Iterator[Step]:
    config = tree.data(path)
    extended = [
        found for name in as_list(config.get("extends")) for found in tree.glob(as_text(name))
    ]
    for source in (path, *extended):
        for hook in _HOOKS:
            section = as_table(tree.data(source).get(hook))
            template = Check(
                hook, "", reason=f"the {hook} hook runs it", source=f"{source}: {hook}", shell="sh"
            )
            scripts = [
                {**as_table(job), "script": name}
                for name, job in as_table(section.get("scripts")).items()
            ]
            commands = [
                {"name": name, **as_table(job)}
                for name, job in as_table(section.get("commands")).items()
            ]
            waiting = [
                (job, template)
                for job in (
                    *as_list(section.get("setup")),
                    *commands,
                    *scripts,
                    *as_list(section.get("jobs")),
                )
            ]
            folder = joined(as_text(config.get("source_dir")) or ".lefthook", hook)
            yield from _lefthook_jobs(waiting if section.get("skip") is not True else [], folder)


def _lefthook_jobs(waiting: list[tuple[Any, Check]], scripts: str) -> Iterator[Step]:
    for _ in range(_MOST_JOBS):
        if not waiting:
            return
        written, outer = waiting.pop(0)
        job = as_table(written)
        check = _lefthook_check(job, outer, scripts)
        if job.get("skip") is True:
            continue
        waiting[:0] = [(each, check) for each in as_list(as_table(job.get("group")).get("jobs"))]
        if found := _TEMPLATE.search(check.command):
            yield Step(check.ruled_out("unsupported", f"it needs lefthook to fill in {found[0]}"))
        elif check.command:
            yield Step(check)
    raise UnresolvedError(f"a hook has more than {_MOST_JOBS} jobs")


def _lefthook_check(job: Mapping[str, Any], outer: Check, scripts: str) -> Check:
    script = as_text(job.get("script"))
    globs = [glob for each in as_list(job.get("glob")) for glob in expand_braces(as_text(each))]
    return dataclasses.replace(
        outer,
        name=as_text(job.get("name")) or script or outer.name,
        command=f"{as_text(job.get('runner'))} {joined(scripts, script)}".strip()
        if script
        else as_text(job.get("run")).strip(),
        directory=joined(as_text(job.get("root")) or outer.directory),
        env={**outer.env, **{k: as_text(v) for k, v in as_table(job.get("env")).items()}},
        # lefthook's `*` crosses folders, so only a glob without one means the same here.
        paths=outer.paths if not globs else () if "/" in "".join(globs) else tuple(globs),
    )


def find_pre_commit(tree: Tree, folder: str) -> list[str]:
    return tree.glob(PRE_COMMIT_FILE)


def read_pre_commit(tree: Tree, path: str) -> Iterator[Step]:
    if tree.data(path).get("repos"):
        manifests = filter(tree.is_file, ("pyproject.toml", "mise.toml", path))
        uses_prek = any(re.search(r"\bprek\b", tree.text(name)) for name in manifests)
        command = f"{'prek' if uses_prek else 'pre-commit'} run --all-files"
        yield Step(Check("pre-commit", command, reason="the hooks, on every file", source=path))
