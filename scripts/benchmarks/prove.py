"""Measures `seams prove` on real commits: python scripts/benchmarks/prove.py CLONE COMMIT...

The clone must be a throwaway one whose tests run, since this checks each commit out in it. For each
it prints a line of JSON: the CPU time of `prove` over that of one run of the related tests, the
survivors, and the survivors once the commit's new assertions are removed.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from seams_evidence._diffs import FileDiff, diffs_since
from seams_evidence._prove.languages import language_for
from seams_evidence._prove.source import Source
from seams_evidence._prove.targets import is_product
from seams_evidence.related import related_check, related_tests
from seams_evidence.running import run_check
from seams_facts import discover_checks, load_settings
from seams_facts.git import git_text
from seams_facts.repository import current_repository
from seams_facts.snapshots import take_snapshot
from seams_gate.suite_paths import may_hold_tests

ASSERTION = re.compile(
    r"(?:self\.)?assert|expect\w*\(|t\.(?!end|plan|Run|Helper|Log|Skip|Set|Parallel|Clean)\w+\("
    r"|\w[\w.]*\.assert_\w+\(|.*\.(?:must|wont)_|\w+\(t, "
)
RAISES = re.compile(r"(?:pytest\.raises|self\.assertRaises\w*)\(.*\)(?=:$)", re.MULTILINE)
PROVE = "from seams_evidence.proving import prove; from seams_facts.command_line import *; "
PROVE += "exit(run_command_line(prove, 'prove'))"


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def one_run_of_related_tests(root: str, changed: list[str]) -> float:
    """The mean of two, after one that warms the caches."""
    related = related_tests(root, changed)
    checks = (c for c in discover_checks(root, load_settings(root)) if c.kind == "check")
    cut = (
        related_check(c, root, related, {"go test": ["-count=1"]}) for c in checks if c.runs_tests
    )
    check, times = next(filter(None, cut)), []
    with tempfile.NamedTemporaryFile() as log:
        for _ in range(3):
            before = cpu_seconds()
            run_check(check, root, log.name)
            times.append(cpu_seconds() - before)
    return statistics.mean(times[1:])


def prove() -> dict[str, Any]:
    before = cpu_seconds()
    argv = [sys.executable, "-c", PROVE, "--base", "HEAD~1", "--fresh", "--json"]
    argv += ["--budget", "600"]  # A busy machine must not cut it short, and so flatter its ratio.
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    found = json.loads(done.stdout or "{}")
    kept = ("summary", "seconds", "problem", "notes", "survivors")
    return {
        "exit": done.returncode,
        "cpu": cpu_seconds() - before,
        **{k: found.get(k) for k in kept},
    }


def remove_new_assertions(diff: FileDiff) -> None:
    """The new tests stay, and run what they ran outside their assertions. A table's new rows go."""
    language = language_for(diff.path)
    assert language
    source = Source(diff.path, Path(diff.path).read_bytes(), language)
    every = list(itertools.chain(*diff.hunks))
    old = {"".join(line.text.split()) for line in every if line.sign == "-"}
    edits = []
    for is_new, run in itertools.groupby(every, lambda line: line.sign == "+"):
        added = (line.number for line in run if is_new and "".join(line.text.split()) not in old)
        lines = list(filter(source.shape_of, added))
        if (
            lines
            and source.shape_of(lines[-1]).endswith(",")
            and not any(ASSERTION.match(source.shape_of(line)) for line in lines)
        ):
            edits += [(*source.whole(line), "") for line in lines]
            continue
        for line in lines:
            start, end = source.span(line)
            if raises := RAISES.search(source.shape, start, end):
                edits.append((*raises.span(), "__import__('contextlib').suppress(Exception)"))
            elif ASSERTION.match(source.shape_of(line)) and source.begins_statement(line):
                end = source.end_of(start)
                edits.append((start, end, language.dropped.format(source.text[start:end])))
    pieces, at = [], 0
    for start, end, replacement in edits:
        if start >= at:
            pieces += [source.text[at:start], replacement]
            at = end
    Path(diff.path).write_text("".join([*pieces, source.text[at:]]))


def measure(commit: str) -> dict[str, Any]:
    git_text(".", "checkout", "--quiet", "--force", "--detach", commit)
    repository = current_repository()
    diffs = diffs_since(repository, git_text(".", "rev-parse", "HEAD~1"), take_snapshot(repository))
    settings = load_settings(repository.root)
    code = [d.path for d in diffs if language_for(d.path) and is_product(d.path, settings)]
    one_run, whole = one_run_of_related_tests(repository.root, code), prove()
    for diff in diffs:
        if may_hold_tests(diff.path) and diff.status != "D":
            remove_new_assertions(diff)
    weakened = prove()
    git_text(".", "checkout", "--quiet", "--force", "--detach", commit)
    ratio = round(whole["cpu"] / one_run, 1)
    return {"commit": commit, "one_run": one_run, "ratio": ratio, **whole, "weakened": weakened}


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for each in sys.argv[2:]:
        print(json.dumps({"clone": os.path.basename(os.getcwd()), **measure(each)}), flush=True)
