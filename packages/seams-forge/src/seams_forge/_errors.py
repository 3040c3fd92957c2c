"""The ways in which a request to a forge fails."""

from __future__ import annotations

from seams_ledger import SeamsError


class ForgeError(SeamsError):
    """A forge, or its command line program, did not do what was asked."""


class RefusedError(ForgeError):
    """The forge said no, and changed nothing. `reason` is its own wording."""

    def __init__(self, message: str, status: int, reason: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason


class AnchorError(ForgeError):
    """The forge's diff has no place for an inline comment."""


class RateLimitError(ForgeError):
    """The forge said not now, and changed nothing. `seconds` is how long, when it said."""

    def __init__(self, message: str, seconds: float | None) -> None:
        super().__init__(message)
        self.seconds = seconds


class NoAnswerError(ForgeError):
    """No usable answer came, so the request may or may not have taken effect."""


class GaveUpError(ForgeError):
    """Waiting did not help, and it would not help the next request to this host either."""
