"""Sends a write at most once, by looking at the forge before each try."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from seams_facts.command_line import say
from seams_forge._errors import ForgeError, NoAnswerError, RateLimitError
from seams_forge._interface import Forge
from seams_forge._journal import Journal
from seams_forge._waiting import Patience, pause
from seams_forge.model import Write
from seams_ledger.files import FileLock, LockBusyError
from seams_ledger.sandboxed import reviews_folder

__all__ = ["Delivery", "Sent", "sole_writer"]

# Long enough for an hourly limit to lift.
_WAIT_LIMIT_SECONDS = 65 * 60
_MOST_UNANSWERED = 3


@dataclass(frozen=True)
class Sent:
    """`is_new` is False when an earlier run had done it."""

    url: str
    is_new: bool


@contextmanager
def sole_writer(forge: Forge) -> Iterator[Journal]:
    """Be the only Seams process that writes to a host. A killed holder frees the place."""
    host = forge.client.host
    stem = Path(reviews_folder(), f"writes-{quote(host, safe='')}")
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(f"{stem}.lock", 0))
        except LockBusyError:
            say(f"Waiting for another Seams process that is posting to {host}.")
            held.enter_context(FileLock(f"{stem}.lock", math.inf))
        forge.client.wait_limit = _WAIT_LIMIT_SECONDS
        yield Journal(stem.with_name(f"{stem.name}.json"), forge.pace)


class Delivery:
    """The writes to one `subject`, such as a pull request.

    `look` asks the forge which keys it shows. `guard` raises when nothing more may be sent.
    """

    def __init__(
        self,
        journal: Journal,
        subject: str,
        look: Callable[[], dict[str, str]],
        guard: Callable[[], None],
    ) -> None:
        self._journal = journal
        self._subject = subject
        self._look = look
        self._guard = guard
        self._shown: dict[str, str] | None = None

    def send(self, write: Write) -> Sent:
        name = f"{self._subject} {write.keys[0]}"
        patience = Patience(_WAIT_LIMIT_SECONDS)
        tries = 0
        while not (url := self._settled_address(write, name)):
            if tries == _MOST_UNANSWERED:
                raise ForgeError(
                    f"The forge left {tries} tries unanswered, and shows none of them: "
                    "run the same command again later."
                )
            pause(self._journal.seconds_until_room(write.cost), "keeping under the forge's limits.")
            self._guard()
            try:
                return Sent(self._attempt(write, name), is_new=True)
            except RateLimitError as error:
                patience.wait_out(error)
            except NoAnswerError as error:
                say(f"{error} Looking whether it took effect.")
                tries += 1
            self._shown = None
        return Sent(url, is_new=tries > 0)

    def _attempt(self, write: Write, name: str) -> str:
        self._journal.begin(name, write.cost)
        try:
            url = write.send()
        except NoAnswerError:
            self._journal.end(write.cost, in_doubt=True)
            raise
        except ForgeError:
            self._journal.end(0)
            raise
        self._journal.end(write.cost)
        return url

    def _settled_address(self, write: Write, name: str) -> str | None:
        """Not finding a write proves nothing while the forge may still be working on it."""
        if not self._address(write) and (seconds := self._journal.seconds_until_settled(name)):
            pause(seconds, "an unanswered request may yet take effect.")
            self._shown = None
        return self._address(write)

    def _address(self, write: Write) -> str | None:
        if self._shown is None:
            self._shown = self._look()
        return next((self._shown[key] for key in write.keys if key in self._shown), None)
