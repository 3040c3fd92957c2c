"""What the gate needs to know of a session and a team. Types only: no hook imports this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from seams_gate.routes import Route


class TeamSettings(Protocol):
    @property
    def trivial_max_lines(self) -> int: ...
    @property
    def trivial_max_files(self) -> int: ...
    @property
    def ask_commands(self) -> Sequence[str]: ...
    @property
    def ask_exempt(self) -> Sequence[str]: ...
    def sensitive_area(self, relative: str, /) -> str | None: ...
    def is_documentation(self, relative: str, /) -> bool: ...
    def is_generated(self, relative: str, /) -> bool: ...


class Standing(Protocol):
    """The gate reads only what a call needs, so each of these may be worked out on demand."""

    @property
    def agent_type(self) -> str | None: ...
    @property
    def declared(self) -> Sequence[str]: ...
    @property
    def mentoring(self) -> bool: ...
    @property
    def changed_lines(self) -> Mapping[str, int]: ...
    @property
    def settings(self) -> TeamSettings: ...

    def offered_routes(self) -> Sequence[Route]:
        """The installed routes, for a refusal to list."""

    def builder_worktree(self, writing_in: str | None, /) -> str | None:
        """The worktree that this builder was briefed with."""

    def candidate(self, folder: str, /) -> str:
        """A sentence that names the commit in a folder, and whether its checks passed."""
