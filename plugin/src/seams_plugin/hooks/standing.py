"""Answers the gate's questions about this session, as it asks them."""

from __future__ import annotations

from functools import cached_property

from seams_plugin.hooks.hook import section

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts.settings import Settings
    from seams_gate import Route
    from seams_plugin.hooks.hook import Hook


class SessionStanding:
    def __init__(self, hook: Hook) -> None:
        declarations = hook.declarations(hook.stored)
        self._hook = hook
        self.agent_type = hook.event.text("agent_type") or None
        self.declared = declarations.routes(hook.event.agent)
        self.mentoring = declarations.mentoring
        self.settings: Settings = hook.settings
        self._sizes = declarations.changed_lines

    @cached_property
    def changed_lines(self) -> dict[str, int]:
        """Only a count that would refuse is worth asking git which of its files it ignores."""
        sizes, settings, repository = self._sizes, self.settings, self._hook.repository
        lines = sum(sizes.values())
        is_small = lines <= settings.trivial_max_lines and len(sizes) <= settings.trivial_max_files
        if is_small or repository is None:
            return sizes
        from seams_facts.snapshots import ignored_paths

        prefix = repository.root + "/"
        inside = [path[len(prefix) :] for path in sizes if path.startswith(prefix)]
        # Linked worktrees usually lie in an ignored folder, and are code all the same.
        own = [name for name in inside if not name.startswith(".claude/worktrees/")]
        ignored = {prefix + name for name in ignored_paths(repository, own)}
        return {path: count for path, count in sizes.items() if path not in ignored}

    def offered_routes(self) -> list[Route]:
        from seams_facts.claude_setup import ClaudeSetup
        from seams_facts.upstream import Upstream
        from seams_gate.routes import seams_routes

        upstream = Upstream(ClaudeSetup(self._hook.launch_folder))
        return seams_routes(upstream.invoked_as("diagnosing-bugs"), upstream.invoked_as("tdd"))

    def builder_worktree(self, writing_in: str | None) -> str | None:
        from seams_gate.builders import Builders

        with self._hook.session as ledger:
            builders = Builders(section(ledger, "builders"))
            return builders.worktree_of(self._hook.event.agent or "", writing_in)

    def candidate(self, folder: str) -> str:
        from seams_evidence.receipts import describe_candidate
        from seams_facts.repository import find_repository

        repository = find_repository(folder) or self._hook.repository
        if repository is None:
            return "This is no git repository, so there is no commit or check to name."
        return describe_candidate(repository, self._hook.settings_of(repository.root))
