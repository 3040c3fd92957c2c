"""What a turn has changed: the memory behind the done-check."""

from __future__ import annotations

from seams_facts.contents import UNKNOWN_STATE
from seams_plugin.session.state import Stored, keep_newest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from seams_plugin.session.events import Prompted

_FILES_KEPT = 120
_FEW = 24


class ChangedFile:
    """A state is an id of the file's content, None when there is no file, or UNKNOWN_STATE.

    marks: what `weakening.marks_of` said of the file before the turn changed it.
    """

    def __init__(self, before: str | None, after: str | None, marks: list[int] | None) -> None:
        self.before, self.after, self.marks = before, after, marks


class Turn(Stored):
    id: str
    trees: dict[str, dict[str, list[Any]]]  # by work tree and path: a `ChangedFile`'s arguments
    more: int  # the changes that `trees` had no room for
    expected: dict[str, list[Any]]  # the state and marks of each file that is about to be edited
    unattributed: list[str]  # changed files that may be someone else's work
    mentioned: list[str]  # those of them that the user has been told of
    background: list[str]  # the ids of the commands that may still be running
    open: bool  # whether it has begun and not yet ended
    asked: bool  # whether the done-check has asked its one question
    held: bool  # whether its end waits for work in the background
    verified: bool  # whether the verification skill ran after the last change to code

    def changes(self) -> dict[str, dict[str, ChangedFile]]:
        """Each changed file, by work tree and path."""
        return {
            tree: {relative: ChangedFile(*stored) for relative, stored in files.items()}
            for tree, files in self.trees.items()
        }

    def prompted(self, prompt: Prompted) -> None:
        """Begin a turn, unless the text was typed into the running one."""
        from seams_plugin.session.go_aheads import is_new_request

        self.background = [task for task in self.background if task not in prompt.ended_tasks]
        if prompt.turn_id == self.id and (prompt.is_notice or not self.asked):
            self.open = True
            return
        was_interrupted = self.open and not self.held
        if was_interrupted and (self.asked or is_new_request(prompt)):
            self.settle()  # a new request is not asked about the changes of an interrupted turn
        self.id, self.open, self.asked = prompt.turn_id, True, False

    def is_tracked(self, tree: str, relative: str) -> bool:
        return relative in self.trees.get(tree, ())

    def expect(self, tree: str, relative: str, before: str | None, marks: object) -> None:
        """Note a file's state before an editor tool, which may yet be denied, changes it."""
        self.expected[f"{tree}/{relative}"] = [before, marks]
        keep_newest(self.expected, _FEW)

    def edited(self, tree: str, relative: str, after: str | None) -> None:
        before, marks = self.expected.pop(f"{tree}/{relative}", (UNKNOWN_STATE, None))
        self.changed(tree, relative, before, after, marks)

    def changed(
        self, tree: str, relative: str, before: str | None, after: str | None, marks: object = None
    ) -> None:
        files = self.trees.setdefault(tree, {})
        first, _, marks = files.get(relative, (before, None, marks))
        if first == after != UNKNOWN_STATE:
            files.pop(relative, None)
        elif relative in files or sum(map(len, self.trees.values())) < _FILES_KEPT:
            files[relative] = [first, after, marks]
        else:
            self.more += 1
        if not files:
            del self.trees[tree]

    def forget(self, tree: str, relative: str) -> None:
        self.trees.get(tree, {}).pop(relative, None)

    def accounts_for(self, tree: str, relative: str, state: str | None) -> bool:
        """Whether this session has already put that content in that file."""
        recorded = self.trees.get(tree, {}).get(relative)
        return bool(recorded and ChangedFile(*recorded).after == state)

    def noticed(self, relatives: Iterable[str]) -> None:
        """Note changes that may be someone else's."""
        for relative in relatives:
            if relative not in self.mentioned and relative not in self.unattributed:
                self.unattributed.append(relative)
        del self.unattributed[_FEW:]

    def launched(self, task: str) -> None:
        self.background.append(task)
        keep_newest(self.background, _FEW)

    def take_unattributed(self) -> list[str]:
        taken, self.unattributed = self.unattributed, []
        self.mentioned += taken
        keep_newest(self.mentioned, 3 * _FEW)
        return taken

    def settle(self) -> None:
        """End the turn, and forget its changes."""
        self.trees, self.expected, self.more = {}, {}, 0
        self.open = self.held = False
