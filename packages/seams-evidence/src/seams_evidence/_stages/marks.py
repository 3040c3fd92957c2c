"""The lines of a progress file that bear on a stage: where its work began, and `Sensitive`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from seams_facts.contents import read_start

_FIELD = re.compile(
    r"(?im)^[ \t>*_`+-]*(status|start commit|built so far|sensitive)"
    r"[*_`]*:[*_` \t]*(.*?)[*_` \t\r]*$"
)
_COMMIT = "[0-9a-f]{7,64}"
_DONE = re.compile(r"(?i)\W*(?:done|complete|finished|closed|resolved)")
_NO = re.compile(r"(?i)(?:no|none|false|n/a)\s*(?:$|[.,:;(—–-])")


@dataclass(frozen=True)
class Marks:
    """One feature's. `file` is named from the root.

    start: where the ticket in hand began.
    built: the commits before and after its closed tickets, when they were made on the base branch.
    """

    feature: str
    file: str
    done: bool
    start: str
    built: tuple[str, str] | None
    sensitive: str


def read_marks(root: str) -> list[Marks]:
    found = []
    for path in sorted(Path(root).glob(".scratch/*/progress.md")):
        text = read_start(str(path)).decode("utf-8-sig", "replace")
        fields = {key.lower(): value for key, value in reversed(_FIELD.findall(text))}
        start, sensitive = fields.get("start commit", ""), fields.get("sensitive", "")
        built = re.fullmatch(rf"({_COMMIT})\.\.({_COMMIT})", fields.get("built so far", ""))
        found.append(
            Marks(
                path.parent.name,
                str(path.relative_to(root)),
                done=bool(_DONE.match(fields.get("status", ""))),
                start=start if re.fullmatch(_COMMIT, start) else "",
                built=(built[1], built[2]) if built else None,
                sensitive="" if _NO.match(sensitive) else sensitive,
            )
        )
    return found
