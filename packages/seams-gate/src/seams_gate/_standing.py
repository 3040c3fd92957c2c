"""What the gate knows of a session."""

from __future__ import annotations

from seams_gate.policy import TeamSettings, seams_routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from seams_gate._risks.discards import Discard
    from seams_gate.policy import Route


class Standing:
    """A session of which only the declared routes are known. One with a memory overrides more.

    The gate calls a method only when an action needs its answer, so a method may be slow.
    """

    settings = TeamSettings()
    mentoring = False
    host_name = "the host"
    load_a_skill = "Invoke the skill that fits"
    typed_skill = "/{}"
    if_nobody_answers = ""

    def __init__(
        self, declared: Sequence[str], agent_type: str | None, routes: Sequence[Route] = ()
    ) -> None:
        self.declared, self.agent_type, self._routes = declared, agent_type, routes

    def changed_lines(self) -> Mapping[str, int]:
        """How many lines this request has changed in each code file."""
        return {}

    def offered_routes(self) -> Sequence[Route]:
        """The routes for a refusal to list."""
        return self._routes or seams_routes()

    def builder_worktree(self, writing_in: str | None) -> str | None:
        """The worktree that this builder was briefed with."""
        return writing_in

    def others_work(self, discard: Discard) -> Sequence[str]:
        """The files whose uncommitted work a step would lose, but for the session's own."""
        return ()

    def candidate(self, folder: str) -> str:
        """A sentence that names the commit in a folder, and whether its checks passed."""
        return ""
