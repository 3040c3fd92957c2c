"""Turns paths into the user's work trees into the same paths in another checkout."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

_NAME_CHARACTER = r"[\w.@+~-]"


@dataclass(frozen=True)
class Relocation:
    sources: Sequence[str]
    target: str

    def text(self, text: str, *, keep: Sequence[str] = ()) -> str:
        """Relocate each path in a text, but for those under the folders in `keep`."""
        staying = {self.target, *keep}
        # Longest first, because a worktree may lie inside the main checkout.
        roots = "|".join(map(re.escape, sorted({*self.sources, *staying}, key=len, reverse=True)))
        pattern = rf"(?<!{_NAME_CHARACTER})(?:{roots})(?!{_NAME_CHARACTER})"
        return re.sub(pattern, lambda at: at[0] if at[0] in staying else self.target, text)

    def existing(self, path: str) -> str:
        """The path's counterpart in the checkout, if there is one."""
        moved = self.text(path)
        return moved if os.path.isabs(moved) and os.path.exists(moved) else path

    def command(self, command: str) -> str:
        """Relocate the absolute paths in a shell command that have a counterpart."""

        def moved(word: re.Match[str]) -> str:
            quote, path = word[1], word[2] or word[3]
            file, colons, test = path.partition("::")
            found = self.existing(file) + colons + test
            if found == path:
                return word[0]
            return f"{quote}{found}{quote}" if quote else shlex.quote(found)

        return re.sub(r"""(['"])(/[^'"]*)\1|(?<![^\s=])(/[^\s'";&|()<>*?\[{$]+)""", moved, command)
