"""What a turn has changed: the memory behind the done-check."""

from __future__ import annotations

import time

from seams_facts.contents import UNKNOWN_STATE
from seams_plugin.session.state import Stored, keep_newest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from seams_ledger import Session
    from seams_plugin.session.events import Prompted

_FILES_KEPT = 120
_FEW = 24
_TESTS_KEPT = 200
_JOURNAL = "changes"


class ChangedFile:
    """A state is an id of the file's content, None when there is no file, or UNKNOWN_STATE.

    is_merged: the change came by a merge, so the tests that it removed were someone else's work.
    """

    def __init__(self, before: str | None, after: str | None, is_merged: object = False) -> None:
        self.before, self.after, self.is_merged = before, after, is_merged is True


class Turn(Stored):
    """The ledger holds its first changes, and a journal of the session the rest."""

    __slots__ = ("_session",)

    id: str
    number: int  # counts the turns that have ended
    began: float  # when it last had no changes
    trees: dict[str, dict[str, list[Any]]]  # by work tree and path: a `ChangedFile`'s arguments
    more: int  # the changes that are in the journal
    expected: dict[str, list[Any]]  # the state of each file that is about to be edited
    to_mend: list[int]  # a hash of each word in the request's sentences that ask for a fix
    written: list[int]  # a hash of the title of each test that earlier turns wrote
    unattributed: list[str]  # changed files that may be someone else's work
    mentioned: list[str]  # those of them that the user has been told of
    background: list[str]  # the ids of the commands that may still be running
    open: bool  # whether it has begun and not yet ended
    asked: bool  # whether the done-check has asked its one question
    held: bool  # whether its end waits for work in the background
    ran: str  # outside git, what has passed since the last change: "tests", "code" or nothing
    failing: bool  # outside git, whether the last run of tests failed

    def __init__(self, stored: dict[str, Any], session: Session | None = None) -> None:
        super().__init__(stored)
        self._session = session

    def changes(self) -> dict[str, dict[str, ChangedFile]]:
        """Each changed file, by work tree and path."""
        found = {
            tree: {relative: ChangedFile(*stored) for relative, stored in files.items()}
            for tree, files in self.trees.items()
        }
        journal = self._session.appended(_JOURNAL) if self._session and self.more else ()
        firsts: dict[tuple[str, str], str | None] = {}
        for number, tree, relative, before, after, is_merged in journal:
            if number == self.number:
                first = firsts.setdefault((tree, relative), before)
                found.setdefault(tree, {})[relative] = ChangedFile(first, after, is_merged)
        return found

    def prompted(self, prompt: Prompted) -> None:
        """Begin a turn, unless the text was typed into the running one."""
        from seams_plugin.session.go_aheads import is_new_request
        from seams_plugin.session.mending import words_to_mend

        self.background = [task for task in self.background if task not in prompt.ended_tasks]
        if not (self.trees or self.more):
            self.began = time.time()
        if prompt.turn_id == self.id and (prompt.is_notice or not self.asked):
            self.open = True
            return
        was_interrupted = self.open and not self.held
        if was_interrupted and (self.asked or is_new_request(prompt)):
            self.settle()  # a new request is not asked about the changes of an interrupted turn
        self.id, self.open, self.asked = prompt.turn_id, True, False
        if not prompt.is_notice and (
            (words := words_to_mend(prompt.text)) or is_new_request(prompt)
        ):
            self.to_mend = words

    def is_tracked(self, tree: str, relative: str) -> bool:
        return relative in self.trees.get(tree, ())

    def expect(self, tree: str, relative: str, before: str | None) -> None:
        """Note a file's state before an editor tool, which may yet be denied, changes it."""
        self.expected[f"{tree}/{relative}"] = [before]
        keep_newest(self.expected, _FEW)

    def edited(self, tree: str, relative: str, after: str | None) -> None:
        before = self.expected.pop(f"{tree}/{relative}", [UNKNOWN_STATE])[0]
        self.changed(tree, relative, before, after)

    def changed(
        self, tree: str, relative: str, before: str | None, after: str | None, merged: bool = False
    ) -> None:
        files = self.trees.setdefault(tree, {})
        first, _, merged = files.get(relative, (before, None, merged))
        if relative not in files and (
            self.more or sum(map(len, self.trees.values())) >= _FILES_KEPT
        ):
            self.more += 1
            if self._session:
                self._session.append(
                    _JOURNAL, [[self.number, tree, relative, before, after, merged]]
                )
        elif first == after != UNKNOWN_STATE:
            files.pop(relative, None)
        else:
            files[relative] = [first, after, merged]
        if not files:
            del self.trees[tree]

    def forget(self, tree: str, relative: str) -> None:
        self.trees.get(tree, {}).pop(relative, None)

    def began_as(self, tree: str, relative: str, state: str | None) -> bool:
        """Whether a file that the turn changed had this content before."""
        recorded = self.trees.get(tree, {}).get(relative)
        return bool(recorded and ChangedFile(*recorded).before == state != UNKNOWN_STATE)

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

    def wrote(self, titles: Iterable[int]) -> None:
        self.written += titles
        keep_newest(self.written, _TESTS_KEPT)

    def settle(self) -> None:
        """End the turn, and forget its changes."""
        self.trees, self.expected, self.more = {}, {}, 0
        self.number, self.began = self.number + 1, time.time()
        self.open = self.held = False
