"""Which lines the diff from baseline to head shows, stored so that readers need no pygit2."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path

from seams_ledger import Document


@dataclass(frozen=True)
class Hunk:
    """`kinds` has one character a line: `+` added, `-` deleted, a space for context."""

    old_start: int
    new_start: int
    kinds: str


@dataclass(frozen=True)
class DiffLine:
    """A line of the diff. An added line has no old number, and a deleted one no new number."""

    hunk: int
    old_line: int | None
    new_line: int | None


@dataclass(frozen=True)
class FileDiff:
    """`status` is added, deleted, modified or renamed. The paths differ only in a rename."""

    path: str
    old_path: str
    status: str
    hunks: list[Hunk]

    def locate(self, line: int, *, old: bool = False) -> DiffLine | None:
        """A line of the head's file (with `old`, the baseline's), if the diff shows it."""
        for index, hunk in enumerate(self.hunks):
            old_line, new_line = hunk.old_start, hunk.new_start
            for kind in hunk.kinds:
                shown = DiffLine(
                    index, None if kind == "+" else old_line, None if kind == "-" else new_line
                )
                if line == (shown.old_line if old else shown.new_line):
                    return shown
                old_line += kind != "+"
                new_line += kind != "-"
        return None


def save_diff(folder: Path, files: list[FileDiff]) -> None:
    with Document(folder / "hunks.json") as record:
        record["files"] = [asdict(file) for file in files]


def read_diff(folder: Path) -> dict[str, FileDiff]:
    """The changed files by their path in the head (a deleted one by its last path)."""
    return {
        file["path"]: FileDiff(**{**file, "hunks": [Hunk(**hunk) for hunk in file["hunks"]]})
        for file in Document(folder / "hunks.json").read().get("files", [])
    }
