"""Bounded waiting for a forge that limits us or does not answer."""

from __future__ import annotations

import time

from seams_facts.command_line import say
from seams_forge import _clock as clock
from seams_forge._errors import GaveUpError, NoAnswerError, RateLimitError

_FIRST_BLIND_WAIT = 60
_MOST_LIMITS = 8
_MOST_SILENCES = 3
_WORTH_SAYING = 5


def pause(seconds: float, why: str) -> None:
    if seconds >= _WORTH_SAYING:
        say(f"Waiting {seconds:.0f} s: {why}")
    if seconds > 0:
        clock.sleep(seconds)


class Patience:
    """How much longer one request is worth trying."""

    def __init__(self, seconds: float) -> None:
        self._seconds_left = seconds
        self._limits = 0
        self._silences = 0

    def wait_out(self, error: RateLimitError | NoAnswerError) -> None:
        """Wait before the next try, or raise when there is to be none."""
        if isinstance(error, NoAnswerError):
            self._silences += 1
            if self._silences > _MOST_SILENCES:
                raise GaveUpError(f"{error} Check the connection, then run the same command again.")
            pause(2 ** (self._silences - 1), str(error))
            return
        seconds = _FIRST_BLIND_WAIT * 2**self._limits if error.seconds is None else error.seconds
        self._limits += 1
        if seconds > self._seconds_left or self._limits > _MOST_LIMITS:
            until = time.strftime("%H:%M", time.localtime(clock.now() + seconds + 60))
            when = "later" if error.seconds is None else f"after {until}"
            raise GaveUpError(f"{error} Run the same command again {when}.")
        self._seconds_left -= seconds
        pause(seconds, str(error))
