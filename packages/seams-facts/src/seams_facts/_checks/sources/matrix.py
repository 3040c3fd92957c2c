"""The combinations of a job's matrix, folded into the one run that this machine can make."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from seams_facts._checks.check import Check
from seams_facts._checks.judge import IDLE, Step
from seams_facts._checks.machine import python_version
from seams_facts._checks.sources.expressions import ONLY_IN_CI, Partial, value_of
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text

_MOST_COMBINATIONS = 4096
_VERSION = re.compile(r"\d+(?:\.[\dx]+)+|(?<=[a-z@^~+])\d+|stable|latest|ubuntu|macos")
# What marks a run as one for another machine, or as an extra beside the plain one.
_FOREIGN = re.compile(
    r"-(?:unknown|pc|apple|linux)-|\barm|aarch64|[36]86|s390x|ppc|wasm|riscv|pypy|graal|jruby"
    r"|truffle|nightly|beta|head|-dev|\dt\b|msrv|min|lowest|oldest|valgrind|sanitiz|[amt]san|clang"
    r"|cover|true"
)


def combinations(written: object, contexts: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each run's values. What another job computes stays unknown."""
    matrix = value_of(written, contexts)
    if matrix is ONLY_IN_CI:
        return [Partial()]
    axes = {
        name: [value_of(item, contexts) for item in as_list(value_of(values, contexts))]
        for name, values in as_table(matrix).items()
    }
    include, exclude = axes.pop("include", []), axes.pop("exclude", [])
    if math.prod(map(len, axes.values())) > _MOST_COMBINATIONS:
        raise UnresolvedError(f"a matrix has more than {_MOST_COMBINATIONS} combinations")
    products = [dict(zip(axes, values)) for values in itertools.product(*axes.values())]
    runs = [
        run
        for run in (products if axes else [])
        if not any(isinstance(rule, dict) and _agrees(rule, run) for rule in exclude)
    ]
    added: list[dict[str, Any]] = []
    for entry in include:
        extra = {name: value_of(value, contexts) for name, value in as_table(entry).items()}
        original = {name: value for name, value in extra.items() if name in axes}
        extended = [run for run in runs if _agrees(original, run)]
        for run in extended:
            run.update(extra)
        added += [] if extended else [Partial() if entry is ONLY_IN_CI else extra]
    return [*runs, *added][:256] or [{}]


def nearest_first(runs: Sequence[dict[str, Any]], tree: Tree) -> list[dict[str, Any]]:
    """The run that is most like this machine comes first, and of several the plainest."""
    version = python_version(tree)
    this_python = re.compile(rf"(?:py)?{version.replace('.', '[.]?')}(?![\dt])")

    return sorted(runs, key=lambda r: (_distance(r), not any(map(this_python.match, _values(r)))))


def folded(runs: Sequence[tuple[dict[str, Any], Iterable[Step]]], total: int) -> Iterator[Step]:
    """The first run's steps, and one line for the rest of the matrix.

    A later run adds only a step that the others skip, or one that does another part of the work.
    """
    seen: dict[int, set[str]] = {}
    first = None
    for run, steps in runs:
        for place, step in enumerate(steps):
            check, done = step.check, seen.setdefault(place, set())
            used = [v for name, v in check.env.items() if name in f"{check.command} TOXENV"]
            work = _VERSION.sub("", " ".join([check.command, check.directory, *used]))
            is_part = work not in done and _distance(run) == _distance(runs[0][0])
            if run is runs[0][0] or (check.kind != IDLE and (is_part or not done)):
                yield replace(step, is_repeat=bool(done))
                done.update([work] if check.kind != IDLE else [])
                first = first or (check if check.kind == "check" else None)
    if first and total > 1:
        job = first.source.rpartition("job ")[2].partition(",")[0]
        reason = f"the rest of its matrix of {total} runs"
        yield Step(Check(f"{job}-matrix", "", "unsupported", reason, first.source))


def _distance(run: Mapping[str, Any]) -> int:
    return len(_FOREIGN.findall(" ".join(_values(run))))


def _values(run: Mapping[str, Any]) -> list[str]:
    inner = [value for each in run.values() for value in as_table(each).values()]
    return [text.lower() for text in map(as_text, (*run.values(), *inner)) if text]


def _agrees(part: Mapping[str, Any], run: Mapping[str, Any]) -> bool:
    return all(
        _agrees(value, as_table(run.get(name)))
        if isinstance(value, dict)
        else run.get(name) == value
        for name, value in part.items()
    )
