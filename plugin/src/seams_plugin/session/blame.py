"""Which of the changes seen around a command are the command's, and what to say of them."""

from __future__ import annotations

from seams_facts.contents import UNKNOWN_STATE
from seams_gate.policy import BUILDER
from seams_gate.shell import abandons_merge, brings_content, git_subcommand
from seams_gate.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_facts.snapshots import FileChange
    from seams_gate import Invocation
    from seams_gate.actions import Action
    from seams_gate.decision import Standing


def attribute(
    action: Action, changes: Sequence[FileChange], edited: Sequence[str], others_at_work: bool
) -> tuple[list[FileChange], list[FileChange]]:
    """The changes that are the call's own, and those that may be another process's.

    `edited` holds the paths that the command showed, from the root of the same work tree.
    Content that arrives by a pull, a switch or a stash is neither. What a merge brings is the
    call's own, because nobody has yet tested the two sides together.
    """
    arriving = [invocation for invocation in action.invocations if brings_content(invocation)]
    if any(map(merges_a_branch, arriving)):
        return list(changes), []
    undoing = any(map(abandons_merge, arriving))
    # After a stash or a conflict, an uncommitted file may be git's work and not a script's.
    leaves_files = any(git_subcommand(i) == "stash" for i in arriving) or any(
        change.is_conflicted for change in changes
    )
    own, doubtful = [], []
    for change in changes:
        resolves_conflict = change.was_conflicted and not undoing
        if resolves_conflict or any(f"{change.relative}/".startswith(f"{s}/") for s in edited):
            own.append(change)
        elif arriving and (leaves_files or not action.runs_opaque or not change.uncommitted):
            continue
        elif others_at_work:
            doubtful.append(change)
        else:
            own.append(change)
    return own, doubtful


def merges_a_branch(invocation: Invocation) -> bool:
    """`git merge`, but for one that only catches up with a remote, as a pull does."""
    if git_subcommand(invocation) != "merge" or abandons_merge(invocation):
        return False
    is_remote = any(word.startswith(("origin/", "upstream/", "@{u")) for word in invocation.argv)
    return not (is_remote and "--ff-only" in invocation.argv)


def abandoned(action: Action, changes: Sequence[FileChange]) -> list[FileChange]:
    """What the call put back by giving up a merge."""
    undoing = any(map(abandons_merge, action.invocations))
    return list(changes) if undoing else []


def moved(changes: Sequence[FileChange]) -> set[str]:
    """The old and new paths of the files that moved with their content unchanged."""
    gone = {change.before for change in changes if change.after is None}
    both = gone & {change.after for change in changes if change.before is None} - {UNKNOWN_STATE}
    return {
        c.relative for c in changes if None in (c.before, c.after) and (c.before or c.after) in both
    }


def surprise(action: Action, tree: str, files: Sequence[str], standing: Standing) -> str | None:
    """What to tell the model at once, when code that the gate could not read changed files."""
    if not files or not action.runs_opaque:
        return None
    opening, kept = "Seams: that call changed", "Nothing was reverted."
    if standing.mentoring:
        return (
            f"{opening} {listed(files, 8)}, which the user is writing themselves. {kept} Tell them."
        )
    if not standing.declared:
        return (
            f"{opening} {listed(files, 8)}, and this request has no declared route. {kept} "
            "Route the request now (seams:routing), or tell the user if the change was not meant."
        )
    if standing.agent_type == BUILDER and standing.builder_worktree(tree) != tree:
        return f"{opening} {listed(files, 8)} outside your worktree. {kept} Say so in your report."
    sensitive = [name for name in files if standing.settings.sensitive_area(name)]
    if sensitive and standing.settings.policy.is_limited(standing.declared):
        return f"{opening} {listed(sensitive, 8)}, which is sensitive. {kept} Invoke seams:grill."
    return None
