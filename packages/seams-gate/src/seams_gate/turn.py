"""What a turn has changed: the memory behind the done-check."""

from __future__ import annotations

from seams_gate._state import keep_newest, shaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["UNKNOWN", "Turn"]

UNKNOWN = "?"
_FILES_KEPT = 120
_FEW = 24


class Turn:
    """A turn's changes, kept in a dictionary that the caller stores as JSON.

    A file's state is an id of its content, None when there is no file, or UNKNOWN. Its `marks`
    are whatever the caller wants to compare at the end of the turn.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        shaped(state, id="", trees={}, expected={}, unattributed=[], mentioned=[], background=[])
        self._state = shaped(state, open=False, asked=False, held=False, more=0, verified=False)

    @property
    def trees(self) -> dict[str, dict[str, list[Any]]]:
        """For each work tree, each changed file's state before, its state after, and its marks."""
        trees: dict[str, dict[str, list[Any]]] = self._state["trees"]
        return trees

    @property
    def background(self) -> list[str]:
        """The ids of the commands that may still be running in the background."""
        tasks: list[str] = self._state["background"]
        return tasks

    def prompted(self, prompt: str, prompt_id: str) -> None:
        """Begin a turn, unless the text was typed into the running one."""
        from seams_gate._prompts import is_go_ahead, is_notice

        state = self._state
        if "<status>" in prompt:
            self.background[:] = [t for t in self.background if f"<task-id>{t}<" not in prompt]
        if prompt_id == state["id"] and (is_notice(prompt) or not state["asked"]):
            state["open"] = True
            return
        is_interrupted = state["open"] and not state["held"]
        if is_interrupted and (state["asked"] or not (is_notice(prompt) or is_go_ahead(prompt))):
            self._settle()  # a new request does not answer for the turn that it cut short
        state.update(id=prompt_id, open=True, asked=False)

    def is_tracked(self, tree: str, relative: str) -> bool:
        return relative in self.trees.get(tree, ())

    def expect(self, tree: str, relative: str, before: str | None, marks: object) -> None:
        """Note a file's state before an editor tool, which may yet be denied, changes it."""
        self._state["expected"][f"{tree}/{relative}"] = [before, marks]
        keep_newest(self._state["expected"], _FEW)

    def edited(self, tree: str, relative: str, after: str | None) -> None:
        before, marks = self._state["expected"].pop(f"{tree}/{relative}", (UNKNOWN, None))
        self.changed(tree, relative, before, after, marks)

    def changed(
        self, tree: str, relative: str, before: str | None, after: str | None, marks: object = None
    ) -> None:
        files = self.trees.setdefault(tree, {})
        first, _, marks = files.get(relative, (before, None, marks))
        if first == after != UNKNOWN:
            files.pop(relative, None)
        elif relative in files or sum(map(len, self.trees.values())) < _FILES_KEPT:
            files[relative] = [first, after, marks]
        else:
            self._state["more"] += 1
        if not files:
            del self.trees[tree]

    def forget(self, tree: str, relative: str) -> None:
        self.trees.get(tree, {}).pop(relative, None)

    def accounts_for(self, tree: str, relative: str, state: str | None) -> bool:
        """Whether this session has already put that content in that file."""
        recorded = self.trees.get(tree, {}).get(relative)
        return bool(recorded and recorded[1] == state)

    def noticed(self, relatives: Iterable[str]) -> None:
        """Note changes that may be someone else's."""
        state = self._state
        for relative in relatives:
            if relative not in state["mentioned"] and relative not in state["unattributed"]:
                state["unattributed"].append(relative)
        del state["unattributed"][_FEW:]

    def launched(self, task: str) -> None:
        self.background.append(task)
        keep_newest(self.background, _FEW)

    def verification(self, is_current: bool) -> None:
        """Note that the verification skill ran, or that code has changed since."""
        self._state["verified"] = is_current

    def _take_unattributed(self) -> list[str]:
        state = self._state
        taken: list[str] = state["unattributed"]
        state.update(unattributed=[], mentioned=[*state["mentioned"], *taken])
        keep_newest(state["mentioned"], 3 * _FEW)
        return taken

    def _settle(self) -> None:
        self._state.update(trees={}, expected={}, open=False, held=False, more=0)
