"""Which files a fingerprint covers, and the sum of their hashes."""

from __future__ import annotations

import re

from seams_facts._settings.kinds import CODE, PROSE, STRAY, STRAY_ENDINGS, TEXT, kind_of
from seams_facts.contents import SUBMODULE
from seams_gate.paths import is_documentation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from seams_facts._settings.model import Settings
    from seams_facts.contents import Entry

VERSION = 2
# Found beside code and prose alike, so they say nothing about which a repository mostly is.
_BOILERPLATE = (
    r"(?i)\.|(?:readme|change|history|news|licen[cs]e|copying|notice|authors|contribut|security"
    r"|code.of.conduct)[^/]*$|(?:claude|agents)\.md$"
)
_PICTURES = (".gif", ".ico", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp")


class Tally:
    """For each kind of file: the sum of the files' hashes, and how many files there are."""

    def __init__(self, sums: Iterable[int] = (0,) * 4, counts: Iterable[int] = (0,) * 4) -> None:
        self.sums = list(sums)
        self.counts = list(counts)

    def replace(self, settings: Settings, path: str, old: Entry | None, new: Entry | None) -> None:
        for sign, found in ((-1, old), (1, new)):
            if found:
                what = "commit" if found[0] == SUBMODULE else "blob"
                self._add(settings, f"{found[0]} {what} {found[1]}\t{path}", sign)

    def add_tree(self, settings: Settings, records: list[str]) -> None:
        """Add a whole commit. Most files are plainly code, and are not asked about one by one."""
        doubtful = _perhaps_not_plain_code(settings, records)
        for record in doubtful:
            self._add(settings, record, 1)
        self.sums[CODE] += _sum_of_hashes(record for record in records if record not in doubtful)
        self.counts[CODE] += len(records) - len(doubtful)

    def is_prose(self) -> bool:
        return self._is_prose_beside(self.counts[CODE])

    def digest(self) -> str:
        total = self.sums[CODE] + self.sums[TEXT] + (self.sums[PROSE] if self.is_prose() else 0)
        return _digest(b"%d:%x" % (VERSION, total))

    def prose_digest(self) -> str:
        return _digest(b"%x" % self.sums[PROSE])

    def first_version_digest(self) -> str:
        """Version 1 left all prose out, and took stray files for code."""
        is_prose = self._is_prose_beside(self.counts[CODE] + self.counts[STRAY])
        total = sum(self.sums) if is_prose else self.sums[CODE] + self.sums[STRAY]
        return _digest(b"%x" % total)

    def _is_prose_beside(self, code_files: int) -> bool:
        return self.counts[PROSE] + self.counts[TEXT] > 2 * code_files or not code_files

    def _add(self, settings: Settings, record: str, sign: int) -> None:
        path = record.partition("\t")[2]
        kind = kind_of(settings, path)
        if kind is not None:
            self.sums[kind] += sign * _sum_of_hashes([record])
            if not (path.endswith(_PICTURES) or re.match(_BOILERPLATE, path)):
                self.counts[kind] += sign


def _digest(total: bytes) -> str:
    from hashlib import sha256

    return sha256(total).hexdigest()[:16]


def _sum_of_hashes(records: Iterable[str]) -> int:
    from hashlib import sha256

    number = int.from_bytes
    return sum(
        number(sha256(record.encode("utf-8", "surrogateescape")).digest(), "big")
        for record in records
    )


def _perhaps_not_plain_code(settings: Settings, records: list[str]) -> set[str]:
    """Those at the root or in its dot folders, with a doubtful ending, or near a team's glob."""
    endings = [record.rpartition(".")[2] for record in records]
    plain = set(filter(_ends_only_code, set(endings)))
    found = {
        record
        for record, ending in zip(records, endings)
        if ending not in plain or "/" not in record or "\t." in record
    }
    for word in settings.code_rule_words():
        found.update([record for record in records if word in record])
    return found


def _ends_only_code(ending: str) -> bool:
    # A licence is documentation under every ending that any other name is.
    is_doubtful = is_documentation("LICENSE-A." + ending) or "." + ending in _PICTURES
    return ending.isalnum() and not is_doubtful and ending not in STRAY_ENDINGS
