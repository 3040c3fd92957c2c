"""The done-check: asks once, at the end of a turn, for evidence about the code it changed."""

from __future__ import annotations

from seams_gate.policy import READ_ONLY_AGENTS
from seams_gate.text import as_data, counted, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_evidence.inventory import SuiteChanges
    from seams_evidence.receipts import Evidence
    from seams_evidence.verdict import Advice, Sources
    from seams_facts.repository import Repository
    from seams_facts.snapshots import Snapshot
    from seams_plugin.session.events import Task
    from seams_plugin.session.turn import Turn


class ChangedTree:
    """The code that a turn changed in one work tree, and what is known about it.

    repository, snapshot, evidence, tests: None outside git.
    gaps: why the evidence is not enough, each as a phrase. Empty when it is enough.
    weakened: a phrase for each earlier test that was removed, skipped, or changed after it failed.
    settings_edited: the files in which a check's settings changed.
    ran: outside git, what has passed since the last change.
    elsewhere: the work tree's path, when it is not the one that the session is in.
    left_on: the branch that holds the changes, when the turn has switched away from it.
    """

    def __init__(self, files: Sequence[str]) -> None:
        self.files = files
        self.repository: Repository | None = None
        self.snapshot: Snapshot | None = None
        self.evidence: Evidence | None = None
        self.tests: SuiteChanges | None = None
        self.gaps: list[str] = []
        self.weakened: list[str] = []
        self.settings_edited: list[str] = []
        self.ran = ""
        self.is_only_comments = False
        self.elsewhere: str | None = None
        self.left_on: str | None = None
        self.sources: Sources | None = None


def waits_for(turn: Turn, running: Sequence[Task]) -> bool:
    """Whether a builder or a check is still at work, so that the question can wait for its end."""
    turn.background = [task.id for task in running if task.id in turn.background]
    turn.held = any(
        "seams verify" in task.command
        if task.agent is None
        else not task.only_reads and task.agent not in READ_ONLY_AGENTS
        for task in running
    )
    return turn.held


def question_about(trees: Sequence[ChangedTree], advice: Advice | None) -> str:
    """advice: what would settle the gaps of the first tree that has any. None outside git."""
    said = []
    if lacking := [tree for tree in trees if tree.gaps]:
        said += [
            f"this turn needs evidence before it ends: {_summary(lacking)}.",
            _how(lacking[0], advice),
            "If a check fails or none can run, say so plainly.",
        ]
    if weakened := [phrase for tree in trees for phrase in tree.weakened]:
        said += [
            f"{'This turn also' if lacking else 'this turn'} {listed(weakened, 6, '; ')}.",
            "If that hides a fault, restore the test and mend the code. If it is right, tell the "
            "user why.",
        ]
    return (
        f"Seams: {' '.join(said)} Then give your full final answer again, because only your last "
        "message is the result. You are asked only once."
    )


def _summary(lacking: Sequence[ChangedTree]) -> str:
    files = [name for tree in lacking for name in tree.files]
    example = as_data(files[0]) + (" among them" if files[1:] else "")
    if elsewhere := lacking[0].elsewhere:
        example += f", in the work tree {as_data(elsewhere)}"
    if branch := lacking[0].left_on:
        example += f", on the branch {as_data(branch)}"
    gaps = "; ".join(lacking[0].gaps[:3])
    return f"it changed {counted(len(files), 'file')} ({example}), and {gaps}"


def _how(tree: ChangedTree, advice: Advice | None) -> str:
    if tree.left_on:
        return "Switch to that branch, run its tests in a separate command, and commit any fix."
    if advice is None:
        return "Run the project's tests or, if it has none, the code that you changed."
    where = " in that work tree" if tree.elsewhere else ""
    if advice.own or advice.through_seams:
        commands = filter(None, (advice.own, advice.through_seams))
        ways = " or ".join(f"`{as_data(each, 300)}`" for each in commands)
        is_failing = tree.evidence and tree.evidence.failing
        how = f"{'Mend it, and run' if is_failing else 'Run'} {ways}{where}."
    elif advice.tests:
        how = f"Run the nearest tests{where}, such as {listed(advice.tests[:2])}."
    elif tree.evidence and tree.evidence.owed:
        how = f"Run the command that showed the failure again{where}."
    else:
        how = f"Run its tests or the changed code{where}, directly or as `seams verify -- COMMAND`."
    failed = tree.evidence
    if failed and any([*(r.finished for r in failed.failing), *(d.finished for d in failed.owed)]):
        how += " If a failure is not this work's, `seams verify --baseline` shows that."
    return how
