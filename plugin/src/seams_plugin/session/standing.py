"""Answers the gate's questions about this session, as it asks them."""

from __future__ import annotations

from seams_gate.decision import Standing
from seams_plugin.session.state import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.decision import Discard
    from seams_plugin.session.hook import Hook
    from seams_plugin.session.others_work import OthersWork


class SessionStanding(Standing):
    if_nobody_answers = (
        "With nobody to ask, this is refused; a team can list the command under `[ask] exempt` in "
        ".claude/seams.toml."
    )

    def __init__(self, hook: Hook) -> None:
        declarations, host = hook.declarations(hook.stored), hook.host
        super().__init__(declarations.routes(hook.origin.agent), hook.origin.agent_type)
        self.settings, self.mentoring = hook.settings, declarations.mentor
        self.host_name, self.load_a_skill = host.NAME, host.LOAD_A_SKILL
        self.typed_skill = host.TYPED_SKILL
        self._hook, self._sizes = hook, declarations.changed_lines
        self._others: OthersWork | None = None
        self._counted: dict[str, int] | None = None

    def changed_lines(self) -> dict[str, int]:
        if self._counted is None:
            self._counted = self._without_ignored_files(self._sizes)
        return self._counted

    def _without_ignored_files(self, sizes: dict[str, int]) -> dict[str, int]:
        """Asking git takes time, so it is asked only when the count is over the limit."""
        repository = self._hook.repository
        if self.settings.policy.is_within_limits(sizes) or repository is None:
            return sizes
        from seams_facts.snapshots import ignored_paths

        prefix = repository.root + "/"
        inside = [path[len(prefix) :] for path in sizes if path.startswith(prefix)]
        # Linked worktrees usually lie in an ignored folder, and are code all the same.
        own = [name for name in inside if not name.startswith(".claude/worktrees/")]
        ignored = {prefix + name for name in ignored_paths(repository, own)}
        return {path: count for path, count in sizes.items() if path not in ignored}

    def builder_worktree(self, writing_in: str | None) -> str | None:
        from seams_plugin.session.builders import Builders

        with self._hook.session as ledger:
            builders = Builders(Ledger(ledger).builders)
            return builders.worktree_of(self._hook.origin.agent or "", writing_in)

    def others_work(self, discard: Discard) -> list[str]:
        from seams_plugin.session.others_work import OthersWork

        self._others = self._others or OthersWork(self._hook)
        return self._others.lost_by(discard)

    def candidate(self, folder: str) -> str:
        from seams_evidence.receipts import describe_candidate
        from seams_facts.repository import find_repository

        repository = find_repository(folder) or self._hook.repository
        if repository is None:
            return "This is no git repository, so there is no commit or check to name."
        return describe_candidate(repository, self._hook.settings_of(repository.root))
