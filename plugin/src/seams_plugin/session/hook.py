"""What a handler works with. Each part is loaded when it is first needed."""

from __future__ import annotations

import os
from functools import cached_property

from seams_plugin.session.keeping import open_ledger
from seams_plugin.session.state import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_gate import Context
    from seams_gate.actions import Action, ToolCall
    from seams_ledger import Document, Session
    from seams_plugin.session.declarations import Declarations
    from seams_plugin.session.events import Answer, Origin
    from seams_plugin.session.host import Host
    from seams_plugin.session.turn import Turn

_LONGEST_AGENT_SECONDS = 24 * 3600


class Hook:
    def __init__(self, host: Host, origin: Origin, answer: Answer, plugin_root: str) -> None:
        self.host, self.origin, self.answer, self.plugin_root = host, origin, answer, plugin_root

    @cached_property
    def session(self) -> Session:
        return open_ledger(self.origin, self.answer)

    @cached_property
    def stored(self) -> dict[str, Any]:
        """The ledger as this hook first found it. Change it in `with hook.session as ledger`."""
        stored = self.session.read()
        agent = self.origin.agent
        if agent and Ledger(stored).cleared and not self.declarations(stored).knows(agent):
            return self._adopt(agent)
        return stored

    def _adopt(self, agent: str) -> dict[str, Any]:
        """A background agent outlives /clear, and its events then carry the new session's id."""
        from seams_plugin.session.builders import Builders

        earlier = self.session.others(_LONGEST_AGENT_SECONDS)
        home = next((old for old in earlier if self.declarations(old).knows(agent)), {})
        with self.session as ledger:
            self.declarations(ledger).adopt(agent, self.declarations(home))
            if worktree := Builders(Ledger(home).builders).worktree_of(agent, None):
                Builders(Ledger(ledger).builders).claim(agent, worktree)
        return ledger

    @property
    def last_snapshots(self) -> Document:
        """Each work tree as the last command left it, while something runs in the background."""
        return self.session.attachment("last-snapshots")

    @cached_property
    def repository(self) -> Repository | None:
        from seams_facts.repository import find_repository

        return find_repository(self.origin.launch_folder)

    @cached_property
    def project(self) -> str:
        return (
            self.repository.root if self.repository else os.path.realpath(self.origin.launch_folder)
        )

    @cached_property
    def settings(self) -> Settings:
        return self.settings_of(self.project)

    def settings_of(self, tree: str) -> Settings:
        from seams_facts.settings import load_settings

        settings = load_settings(tree)
        if settings.problems and self.session.first_time("settings"):
            from seams_gate.text import as_data

            problem = as_data(settings.problems[0], 400)
            self.answer.tell_user(f"Seams is passing over a part of its settings. {problem}")
        return settings

    def action(self, call: ToolCall, cwd: str | None = None) -> Action:
        from seams_gate.actions import Action

        context = gate_context(
            self.host,
            cwd or self.origin.cwd,
            self.origin.launch_folder,
            self.repository,
            self.session.folder,
            self.origin.scratchpad,
        )
        return Action(call, context)

    def declarations(self, ledger: dict[str, Any]) -> Declarations:
        from seams_plugin.session.declarations import Declarations

        return Declarations(
            Ledger(ledger).declarations, self.settings.policy, self.host.TYPED_SKILL
        )

    def turn(self, ledger: dict[str, Any]) -> Turn:
        from seams_plugin.session.turn import Turn

        return Turn(Ledger(ledger).turn, self.session)


def gate_context(
    host: Host,
    cwd: str,
    launch_folder: str,
    repository: Repository | None,
    ledger: str,
    scratchpad: str = "",
) -> Context:
    """The places that the gate goes by, for the hooks and for `seams explain` alike."""
    from seams_gate import Context

    return Context(
        cwd,
        project=repository.root if repository else launch_folder,
        worktrees=[*repository.work_trees(), repository.common_dir] if repository else [],
        scratch=[scratchpad] if scratchpad else [],
        config=host.HOME.config_folder(),
        settings=host.SETTINGS,
        ledger=ledger,
    )
