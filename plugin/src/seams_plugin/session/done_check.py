"""The done-check: asks once, at the end of a turn, for evidence about the code it changed."""

from __future__ import annotations

from seams_gate.policy import READ_ONLY_AGENTS
from seams_gate.text import as_data, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_plugin.session.events import Task
    from seams_plugin.session.turn import Turn

_SKILL = "seams:verification-before-completion"


class ChangedTree:
    """The code that a turn changed in one work tree, and the checks that bear on it.

    gaps: why its receipts are not enough, each as a phrase. Empty when they are enough.
    elsewhere: the work tree's path, when it is not the one that the session is in.
    weakened: the deleted tests, added skips and edited check settings.
    """

    def __init__(
        self,
        files: Sequence[str],
        *,
        in_git: bool,
        gaps: Sequence[str] = (),
        running: bool = False,
        weakened: Sequence[str] = (),
        elsewhere: str | None = None,
    ) -> None:
        self.elsewhere = elsewhere
        self.files, self.in_git, self.running, self.weakened = files, in_git, running, weakened
        self._gaps = gaps

    def lack(self, skill_has_run: bool) -> str | None:
        if not self.files:
            return None
        if not self.in_git:
            return None if skill_has_run else f"{_SKILL} has not run since"
        return listed(self._gaps, 3, "; ") if self._gaps else None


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


def finish_turn(
    turn: Turn, trees: Sequence[ChangedTree], may_ask: bool
) -> tuple[str | None, str | None]:
    """What to ask the model, and what to tell the user."""
    if any(tree.running for tree in trees):
        turn.held = True
        return None, None
    lacking = {tree: lack for tree in trees if (lack := tree.lack(turn.verified))}
    if lacking and may_ask and not turn.asked:
        turn.asked = True
        return _question(_summary(lacking, turn.more), next(iter(lacking))), None
    lines = [f"ended unverified: {_summary(lacking, turn.more)}"] if lacking else []
    if weakened := [note for tree in trees for note in tree.weakened]:
        lines.append(listed(weakened, 6, "; "))
    told = [f"This turn {line}." for line in lines]
    if unattributed := turn.take_unattributed():
        told.append(
            f"Unattributed, perhaps a background process's or another session's: "
            f"{listed(unattributed, 3)} changed."
        )
    turn.settle()
    return None, f"Seams: {' '.join(told)}" if told else None


def _summary(lacking: dict[ChangedTree, str], more: int) -> str:
    first = next(iter(lacking))
    files = [name for tree in lacking for name in tree.files]
    # `more` counts changes and not files, so the sum may be too high.
    count = f"about {len(files) + more}" if more else len(files)
    example = as_data(files[0]) + (" among them" if len(files) > 1 else "")
    if elsewhere := first.elsewhere:
        example += f", in the work tree {as_data(elsewhere)}"
    return f"it changed {count} file{'s' * (count != 1)} ({example}), and {lacking[first]}"


def _question(summary: str, tree: ChangedTree) -> str:
    where = " Pass `-C` with that work tree's path." if tree.elsewhere else ""
    how = (
        f"Follow {_SKILL}: `seams verify` runs the repository's checks, and `seams verify -- "
        f"COMMAND` records a narrow one, which is enough.{where}"
        if tree.in_git
        else f"Invoke {_SKILL} and run the check that would prove your claim."
    )
    return (
        f"Seams: this turn needs evidence before it ends: {summary}. {how} If a check fails or "
        "none can run, say so plainly. Then give your full final answer again, because only your "
        "last message is the result. You are asked only once."
    )
