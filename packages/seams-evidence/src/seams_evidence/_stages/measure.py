"""How large a change is, and whether it is sensitive: the two facts that decide its reviews."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath

from seams_evidence._stages.change import Change
from seams_evidence._stages.marks import Marks, read_marks
from seams_evidence._stages.rows import some_are
from seams_facts.contents import read_start
from seams_facts.git import git_text, inert, run_git
from seams_facts.snapshots import ignored_paths, is_litter
from seams_gate.suite_paths import is_test_path
from seams_gate.text import as_data

# By whole name, since `bin/take-lock` and a workflow called `issue-lock.yaml` are code.
_LOCK_FILES = (
    "*.lock", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json",
    "gradle.lockfile", "pylock.toml", "Package.resolved", "go.sum",
)  # fmt: skip


def is_lock_file(path: str) -> bool:
    return any(map(PurePosixPath(path).match, _LOCK_FILES))


def start_tree(change: Change) -> str:
    """What the change is compared with: its start, or git's empty tree."""
    return change.start or git_text(change.repository.root, "hash-object", "-t", "tree", os.devnull)


def untracked_code(change: Change) -> list[str]:
    """The new files that `git diff` does not show."""
    if not change.of_work_tree:
        return []
    listing = run_git(change.repository.root, "ls-files", "-z", "--others", "--exclude-standard")
    others = set(os.fsdecode(listing.stdout).split("\0"))
    return [path for path in change.uncommitted() if path in others and not is_litter(path)]


def lines_outside_tests(change: Change) -> int:
    return sum(lines_by_file(change).values())


def lines_by_file(change: Change) -> dict[str, int]:
    """The larger of the lines added and removed, in code that is no test and no lock file."""
    root = change.repository.root
    code = {
        p for p in change.code_since(change.start) if not is_test_path(p) and not is_lock_file(p)
    }
    if not code:
        return {}
    options = ("--numstat", "-z", "-M", "--no-textconv", "--no-ext-diff", start_tree(change))
    command = (
        ("diff-index", *options)
        if change.of_work_tree
        else ("diff-tree", "-r", *options, str(change.snapshot.head))
    )
    counts = {}
    fields = iter(run_git(root, *command, "--", env=inert(root)).fields)
    for record in fields:
        added, removed, path = record.split("\t", 2)
        if not path:  # a rename, whose two names follow
            _, path = next(fields), next(fields)
        counts[path] = max(int(added), int(removed)) if added.isdigit() else 1
    for path in code.intersection(untracked_code(change)):
        content = read_start(os.path.join(root, path))
        counts[path] = 1 if b"\0" in content else len(content.splitlines())
    return {path: count for path, count in counts.items() if path in code}


def why_sensitive(change: Change) -> str:
    """A clause, or nothing when the change is not sensitive."""
    code = change.code_since(change.start)
    if paths := [path for path in code if change.settings.is_sensitive(path)]:
        return f"{some_are(paths)} sensitive"
    for marks in read_marks(change.repository.root) if code else ():
        if marks.sensitive and _is_part_of(change, code, marks):
            return f"{as_data(marks.file)} marks the work sensitive ({as_data(marks.sensitive)})"
    return ""


def _is_part_of(change: Change, code: list[str], marks: Marks) -> bool:
    """Whether a change belongs to a feature. One that came with the base is another's."""
    folder = marks.file.removesuffix("progress.md")
    if any(path.startswith(folder) for path in change.paths_since(change.start)):
        return True
    is_local = bool(ignored_paths(change.repository, [marks.file]))
    if not marks.done:
        return is_local or change.work == change.base_name or marks.feature in change.work
    # Git cannot say when an ignored file was closed, and closing must not lift the review.
    root = Path(change.repository.root)
    saved = [(root / path).stat().st_mtime for path in code if (root / path).exists()]
    return is_local and max(saved, default=0) <= (root / marks.file).stat().st_mtime
