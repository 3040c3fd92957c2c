"""The combinations of a GitHub job's matrix."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping
from typing import Any

from seams_facts._checks.sources.expressions import UNKNOWN, Partial, value_of
from seams_facts._checks.tree import UnresolvedError, as_list, as_table, as_text

_MOST_COMBINATIONS = 4096
_VERSION = re.compile(r".*\d\.\d.*|[~^<>= v]+\d+|stable|beta|nightly|latest|head|main|true|false")
_TOOLCHAIN = re.compile(r"(?i)os|name|.*version|py(?:thon)?|node|go|ruby|rust|java|jdk|php")


def combinations(written: object, contexts: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each run's values. What another job computes stays unknown."""
    matrix = value_of(written, contexts)
    if matrix is UNKNOWN:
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
        added += [] if extended else [Partial() if entry is UNKNOWN else extra]
    return [*runs, *added][:256] or [{}]


def variant_of(matrix: Mapping[str, Any], env: Mapping[str, str]) -> str:
    """The values that reach a step through its variables, other than versions of things."""
    values = [as_text(value) for name, value in matrix.items() if not _TOOLCHAIN.fullmatch(name)]
    passed = " ".join(env.values())
    return "-".join(v for v in values if v and v in passed and not _VERSION.fullmatch(v))


def _agrees(part: Mapping[str, Any], run: Mapping[str, Any]) -> bool:
    return all(
        _agrees(value, as_table(run.get(name)))
        if isinstance(value, dict)
        else run.get(name) == value
        for name, value in part.items()
    )
