"""What is stored of a failure that has not passed since."""

from __future__ import annotations

from typing import Any, NamedTuple


class Debt(NamedTuple):
    """One failing test or, with no `name`, a failing run whose output does not name them all.

    name: as the runner printed it. file, test: where the source declares it, if that was found.
    body, neighbours: its hash, and the number of tests in its file, when it first failed.
    since: the fingerprint on which it first failed. fingerprint, cause, finished: of the last time.
    unloaded: the run failed because these test files could not be loaded or built.
    is_told: a turn has ended with the user hearing of it.
    """

    check: str
    narrow: str
    scope: tuple[Any, ...]
    since: str
    fingerprint: str
    time: float
    name: str = ""
    cause: str = ""
    finished: bool = False
    file: str = ""
    test: str = ""
    body: str = ""
    neighbours: int = 0
    unloaded: tuple[str, ...] = ()
    is_told: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        return (self.name,) if self.name else (self.check, self.narrow)


class Alteration(NamedTuple):
    """A test that passed only once it, or the test `files` around it, had been changed.

    With no `file`, the run did not say which test failed.
    """

    file: str
    test: str
    files: tuple[str, ...]
    is_in_body: bool
    is_told: bool = False
