"""The done-check: asks once, at the end of a turn, for evidence about the code it changed."""

from __future__ import annotations

from seams_gate.decision import READ_ONLY_AGENTS
from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from seams_gate.turn import Turn

__all__ = ["ChangedTree", "finish_turn", "waits_for"]

_IDLE_AGENTS = (*READ_ONLY_AGENTS, "Explore", "Plan")
_SKILL = "seams:verification-before-completion"


class ChangedTree:
    """The code that a turn changed in one work tree, and the checks that bear on it.

    passing, failing: the checks with a receipt for the code as it stands.
    moved: the checks that the code changed under. failed_moving: those of them that failed.
    earlier: the last check that ran on other code, if none ran on this.
    elsewhere: the work tree's path, when it is not the one that the session is in.
    weakened: the deleted tests, added skips and edited check settings.
    """

    def __init__(
        self,
        files: Sequence[str],
        *,
        in_git: bool,
        passing: Sequence[str] = (),
        failing: Sequence[str] = (),
        moved: Sequence[str] = (),
        failed_moving: Sequence[str] = (),
        earlier: str | None = None,
        running: bool = False,
        weakened: Sequence[str] = (),
        elsewhere: str | None = None,
    ) -> None:
        self.elsewhere = elsewhere
        self.files, self.in_git, self.running, self.weakened = files, in_git, running, weakened
        self._passing, self._failing, self._earlier = passing, failing, earlier
        self._moved, self._failed_moving = moved, failed_moving

    def _lack(self, skill_has_run: bool) -> str | None:
        if not self.files:
            return None
        if not self.in_git:
            return None if skill_has_run else f"{_SKILL} has not run since"
        if self._failing:
            return f"the check {_some(self._failing)} failed on the code as it stands"
        if self._failed_moving:
            return f"the check {_some(self._failed_moving)} failed, and the code changed as it ran"
        if self._passing:
            return None
        if self._moved:
            return f"the code changed while {_some(self._moved)} ran"
        if self._earlier:
            return f"the code changed since {as_data(self._earlier, 80)} last ran"
        return "no check ran"


def waits_for(turn: Turn, background_tasks: Sequence[Mapping[str, Any]]) -> bool:
    """Whether a builder or a check is still at work, so that a later Stop is the one to ask at."""
    running = [t for t in background_tasks if t.get("status") in ("running", "pending")]
    turn.background[:] = [
        task for task in turn.background if task in [t.get("id") for t in running]
    ]
    turn._state["held"] = any(
        task.get("agent_type") not in _IDLE_AGENTS
        if task.get("type") in ("subagent", "workflow")
        else "seams verify" in str(task.get("command"))
        for task in running
    )
    return bool(turn._state["held"])


def finish_turn(
    turn: Turn, trees: Sequence[ChangedTree], continued: bool
) -> tuple[str | None, str | None]:
    """What to ask the model, and what to tell the user. `continued`: a hook has had its say."""
    state = turn._state
    if any(tree.running for tree in trees):
        state["held"] = True
        return None, None
    lacking = [(tree, lack) for tree in trees if (lack := tree._lack(state["verified"]))]
    if lacking and not continued and not state["asked"]:
        state["asked"] = True
        return _question(_summary(lacking, state["more"]), lacking[0][0]), None
    lines = [f"ended unverified: {_summary(lacking, state['more'])}"] if lacking else []
    if weakened := [note for tree in trees for note in tree.weakened]:
        lines.append(_some(weakened, 6, "; "))
    told = [f"This turn {line}." for line in lines]
    if unattributed := turn._take_unattributed():
        told.append(
            f"Unattributed, perhaps a background process's or another session's: "
            f"{_some(unattributed)} changed."
        )
    turn._settle()
    return None, f"Seams: {' '.join(told)}" if told else None


def _summary(lacking: Sequence[tuple[ChangedTree, str]], more: int) -> str:
    files = [name for tree, _ in lacking for name in tree.files]
    # Past the files that are remembered one by one, a file changed twice is counted twice.
    count = f"about {len(files) + more}" if more else len(files)
    example = as_data(files[0]) + (" among them" if len(files) > 1 else "")
    if elsewhere := lacking[0][0].elsewhere:
        example += f", in the work tree {as_data(elsewhere)}"
    return f"it changed {count} file{'s' * (count != 1)} ({example}), and {lacking[0][1]}"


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


def _some(names: Sequence[str], most: int = 3, separator: str = ", ") -> str:
    shown = separator.join(as_data(name, 120) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
