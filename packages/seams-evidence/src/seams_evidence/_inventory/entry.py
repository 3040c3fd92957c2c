"""One test as its source declares it."""

from __future__ import annotations

import hashlib
from typing import NamedTuple


class DeclaredTest(NamedTuple):
    """name: with its classes or suites, joined by ` > `.

    skipped: marked to be skipped or to fail, even if only under a condition.
    body: a hash that its name, layout and comments do not change.
    """

    name: str
    skipped: bool
    body: str

    @property
    def title(self) -> str:
        return self.name.rpartition(" > ")[2]


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
