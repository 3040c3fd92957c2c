"""What `seams ci` found, in the one form that every report is made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Level = Literal["failure", "warning", "unchecked", "passed"]
Kind = Literal["check", "test", "guard", "sensitive", "settings", "prove"]
LEVELS: tuple[Level, ...] = ("failure", "warning", "unchecked", "passed")


@dataclass(frozen=True)
class Item:
    """One thing that was looked at. Its texts are the repository's, and not yet escaped."""

    level: Level
    kind: Kind
    name: str
    message: str
    path: str | None = None
    line: int | None = None
    output: str = ""


@dataclass(frozen=True)
class Verdict:
    base: str
    baseline: str
    head: str
    items: list[Item]

    @property
    def passed(self) -> bool:
        return not self.at("failure")

    @property
    def headline(self) -> str:
        counts = [
            f"{count} {one if count == 1 else many}"
            for level, one, many in (
                ("failure", "failure", "failures"),
                ("warning", "warning", "warnings"),
                ("unchecked", "thing not checked", "things not checked"),
            )
            if (count := len(self.at(level)))
        ]
        return ("Passed" if self.passed else "Failed") + f": {', '.join(counts)}" * bool(counts)

    def at(self, level: str) -> list[Item]:
        return [item for item in self.items if item.level == level]
