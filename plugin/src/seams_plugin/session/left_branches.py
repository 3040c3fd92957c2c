"""Finds the work that a turn committed on one branch before it switched to another."""

from __future__ import annotations

from seams_facts.git import run_git, tree_changes
from seams_facts.snapshots import Snapshot, still_changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from seams_facts.repository import Repository
    from seams_plugin.session.turn import ChangedFile

_MOST_BRANCHES = 5
_FORMAT = "%(committerdate:unix) %(objectname) %(refname:lstrip=2) %(worktreepath)"


def left_branches(
    repository: Repository, now: Snapshot, files: dict[str, ChangedFile], since: float
) -> Iterator[tuple[Snapshot, list[str]]]:
    """Each such branch as it would be if checked out, and the turn's files that it changed."""
    if not (files and now.head and since):
        return
    # What is uncommitted and not the turn's went along with the switch.
    carried = {name: state for name, state in now.singles.items() if name not in files}
    for branch, tip in _committed_to(repository, since):
        fork = run_git(repository.root, "merge-base", now.head, tip, accept=(0, 1)).stdout.decode()
        states = {
            name: "".join(new) if new else None
            for name, (_, new) in tree_changes(repository, fork.strip() or None, tip).items()
            if name in files
        }
        changed = {name: state for name, state in states.items() if state != files[name].before}
        # Someone else may have committed to the same file there meanwhile.
        is_ours = any(state == files[name].after for name, state in changed.items())
        if is_ours and still_changed(repository, now, changed):
            yield Snapshot(tip, branch, dict(carried)), list(changed)


def _committed_to(repository: Repository, since: float) -> Iterator[tuple[str, str]]:
    """The branches with a commit since then that no work tree has checked out, and their tips."""
    options = ("--sort=-committerdate", f"--count={_MOST_BRANCHES}", f"--format={_FORMAT}")
    listed = run_git(repository.root, "for-each-ref", *options, "refs/heads").stdout
    for line in listed.decode(errors="replace").split("\n"):
        fields = line.split(" ")
        if fields[3:] == [""] and fields[0].isdigit() and int(fields[0]) >= int(since):
            yield fields[2], fields[1]
