"""Which builder has which worktree."""

from __future__ import annotations

from seams_plugin.session.state import Stored, keep_newest

_BUILDERS_KEPT = 32


class Builders(Stored):
    """A host may name an agent only once it has ended.

    Until a builder is named, the first briefed worktree that it writes in becomes its own.
    """

    unclaimed: list[str]
    claimed: dict[str, str]

    def briefed(self, worktree: str) -> None:
        if worktree not in self.unclaimed:
            self.unclaimed.append(worktree)
            keep_newest(self.unclaimed, _BUILDERS_KEPT)

    def worktree_of(self, agent: str, writing_in: str | None) -> str | None:
        if agent not in self.claimed and writing_in in self.unclaimed:
            self.claim(agent, str(writing_in))
        return self.claimed.get(agent)

    def claim(self, agent: str, worktree: str) -> None:
        self.claimed[agent] = worktree
        self.unclaimed = [other for other in self.unclaimed if other != worktree]
        keep_newest(self.claimed, _BUILDERS_KEPT)
