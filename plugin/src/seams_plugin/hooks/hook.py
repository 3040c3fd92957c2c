"""What a handler works with. Each part is loaded when it is first needed."""

from __future__ import annotations

import os
from functools import cached_property

from seams_ledger import SeamsError, Session
from seams_ledger.files import state_folder
from seams_plugin.hooks.event import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_facts.repository import Repository
    from seams_facts.settings import Settings
    from seams_gate.declarations import Declarations
    from seams_gate.tool_call import ToolCall
    from seams_gate.turn import Turn
    from seams_ledger import Document
    from seams_plugin.hooks.event import Event


class Hook:
    def __init__(self, event: Event, plugin_root: str) -> None:
        self.event = event
        self.plugin_root = plugin_root
        self.answer = Answer(event.name)
        self.launch_folder = os.environ.get("CLAUDE_PROJECT_DIR") or event.text("cwd")

    @cached_property
    def session(self) -> Session:
        try:
            return Session(state_folder(), self.event.session)
        except (SeamsError, OSError) as error:
            # Else whoever can write in the temp directory could turn the gate off.
            data = os.environ.get("CLAUDE_PLUGIN_DATA")
            if not data:
                raise
            session = Session(os.path.join(data, "sessions"), self.event.session)
            if session.first_time("moved"):
                self.answer.tell_user(f"Seams: {error} The ledger is in {session.folder} for now.")
            return session

    @cached_property
    def stored(self) -> dict[str, Any]:
        """The ledger as this hook first found it. Change it in `with hook.session as ledger`."""
        stored = self.session.read()
        if self.event.agent and stored.get("cleared"):
            from seams_plugin.hooks.subagents import adopt_survivor

            return adopt_survivor(self, self.event.agent, stored)
        return stored

    @property
    def last_snapshots(self) -> Document:
        """Each work tree as the last command left it, while something runs in the background."""
        return self.session.attachment("last-snapshots")

    @cached_property
    def repository(self) -> Repository | None:
        from seams_facts.repository import find_repository

        return find_repository(self.launch_folder)

    @cached_property
    def project(self) -> str:
        return self.repository.root if self.repository else os.path.realpath(self.launch_folder)

    @cached_property
    def settings(self) -> Settings:
        return self.settings_of(self.project)

    def settings_of(self, tree: str) -> Settings:
        from seams_facts.settings import load_settings

        settings = load_settings(tree)
        if settings.problems and self.session.first_time("settings"):
            from seams_gate.text import as_data

            problem = as_data(settings.problems[0], 400)
            self.answer.tell_user(f"Seams is using its default settings. {problem}")
        return settings

    def tool_call(self, cwd: str | None = None) -> ToolCall:
        from seams_gate.tool_call import ToolCall
        from seams_plugin.places import gate_context

        event = self.event
        context = gate_context(
            cwd or event.text("cwd"),
            self.launch_folder,
            self.repository,
            self.session.folder,
            event.text("scratchpad_dir"),
        )
        return ToolCall(event.tool, event.mapping("tool_input"), context)

    def declarations(self, ledger: dict[str, Any]) -> Declarations:
        from seams_gate.declarations import Declarations

        return Declarations(section(ledger, "declarations"), self.settings.routes)

    def turn(self, ledger: dict[str, Any]) -> Turn:
        from seams_gate.turn import Turn

        return Turn(section(ledger, "turn"))


def section(ledger: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(ledger.get(name), dict):
        ledger[name] = {}
    part: dict[str, Any] = ledger[name]
    return part
