"""The two lines of a progress file that bear on a stage: `Start commit` and `Sensitive`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from seams_facts.contents import read_start

_FIELD = re.compile(
    r"(?im)^[ \t>*_`+-]*(status|start commit|sensitive)[*_`]*:[*_` \t]*(.*?)[*_` \t\r]*$"
)
_DONE = re.compile(r"(?i)\W*(?:done|complete|finished|closed|resolved)")
_NO = re.compile(r"(?i)(?:no|none|false|n/a)\s*(?:$|[.,:;(—–-])")


@dataclass(frozen=True)
class Marks:
    """One feature's. `file` is named from the root."""

    feature: str
    file: str
    done: bool
    start: str
    sensitive: str


def read_marks(root: str) -> list[Marks]:
    found = []
    for path in sorted(Path(root).glob(".scratch/*/progress.md")):
        text = read_start(str(path)).decode("utf-8-sig", "replace")
        fields = {key.lower(): value for key, value in reversed(_FIELD.findall(text))}
        start, sensitive = fields.get("start commit", ""), fields.get("sensitive", "")
        found.append(
            Marks(
                path.parent.name,
                str(path.relative_to(root)),
                done=bool(_DONE.match(fields.get("status", ""))),
                start=start if re.fullmatch("[0-9a-f]{7,64}", start) else "",
                sensitive="" if _NO.match(sensitive) else sensitive,
            )
        )
    return found
