"""One path in a snapshot."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.contents import Entry


class FileState(namedtuple("FileState", "mode id head_mode head_id unmerged")):
    """A path's mode and object id now and in HEAD. Each is None where the path is absent."""

    __slots__ = ()

    @property
    def now(self) -> Entry | None:
        return (self.mode, self.id) if self.id else None

    @property
    def in_head(self) -> Entry | None:
        return (self.head_mode, self.head_id) if self.head_id else None
