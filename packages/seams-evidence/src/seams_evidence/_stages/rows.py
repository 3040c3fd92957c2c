"""One line of a stage's table."""

from __future__ import annotations

from dataclasses import dataclass

from seams_gate.text import listed

_BLOCKING = ("missing", "stale", "failed")


@dataclass(frozen=True)
class Row:
    """One thing that a stage needs, how it stands, and the move that would supply it.

    kind: commit, check, tests, unsupported, prove, review, base or release.
    state: missing, stale or failed, which block the stage; or met, waived, rejected,
        self-reported, already-failing, partial, weakened, unchecked or left-to-ci, which do not.
    """

    stage: str
    kind: str
    name: str
    state: str
    detail: str
    move: str = ""

    @property
    def blocks(self) -> bool:
        return self.state in _BLOCKING

    @property
    def title(self) -> str:
        return "other steps" if self.kind == "unsupported" else f"{self.kind} {self.name}".strip()

    def __str__(self) -> str:
        state = "failed" if self.state == "failed" else f"is {self.state}"
        return f"{self.title} {state}: {self.detail.rstrip('.')}. {self.move}".strip()


def some_are(paths: list[str], most: int = 3) -> str:
    """A few of the paths, and the verb that agrees with them."""
    return f"{listed(paths, most)} {'is' if len(paths) == 1 else 'are'}"
