"""Answers the gate's questions about this session, as it asks them."""

from __future__ import annotations

from seams_plugin.hooks.hook import section

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts import Settings
    from seams_gate import Route
    from seams_plugin.hooks.hook import Hook


class SessionStanding:
    def __init__(self, hook: Hook) -> None:
        declarations = hook.declarations(hook.stored)
        self._hook = hook
        self.agent_type = hook.event.text("agent_type") or None
        self.declared = declarations.routes(hook.event.agent)
        self.mentoring = declarations.mentoring
        self.changed_lines = declarations.changed_lines
        self.settings: Settings = hook.settings

    def offered_routes(self) -> list[Route]:
        from seams_facts._internal import ClaudeSetup, Upstream
        from seams_gate._internal import seams_routes

        upstream = Upstream(ClaudeSetup(self._hook.launch_folder))
        return seams_routes(upstream.invoked_as("diagnosing-bugs"), upstream.invoked_as("tdd"))

    def builder_worktree(self, writing_in: str | None) -> str | None:
        from seams_gate._internal import Builders

        with self._hook.session as ledger:
            builders = Builders(section(ledger, "builders"))
            return builders.worktree_of(self._hook.event.agent or "", writing_in)

    def candidate(self, folder: str) -> str:
        from seams_facts import find_repository
        from seams_facts._internal import describe_candidate

        repository = find_repository(folder) or self._hook.repository
        if repository is None:
            return "This is no git repository, so there is no commit or check to name."
        return describe_candidate(repository, self._hook.settings_of(repository.root))
