"""What a module in `hosts/` provides. Types only: no hook imports this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from seams_plugin.session.events import Answer, Event, Origin


class Upstream(Protocol):
    """Matt Pocock's skills as one host has them."""

    def invoked_as(self, name: str, /) -> str | None: ...


class Home(Protocol):
    def config_folder(self) -> str: ...
    def profile_folder(self) -> str: ...
    def find_upstream(self, launch_folder: str) -> Upstream: ...


class Host(Protocol):
    NAME: str
    HOME: Home
    LOAD_A_SKILL: str  # how a refusal tells the model to load one of the routes that it lists
    TYPED_SKILL: str  # what the user types to start a skill, with {} for its full name
    CAN_ASK: bool  # if not, a question to the user becomes a refusal
    CAN_CONTINUE: bool  # if not, the done-check tells the user at once
    SETTINGS: Sequence[str]  # `seams_gate.Context`'s `settings`

    def read_origin(self, payload: dict[str, Any]) -> Origin | None:
        """None when the payload is not a whole event."""

    def read_events(self, payload: dict[str, Any]) -> Sequence[Event]:
        """One payload may be several events, as when a command that reads a skill loads it."""

    def write_answer(self, payload: dict[str, Any], answer: Answer) -> str: ...
    def reviewer_command(self) -> list[str] | None:
        """A read-only run that takes its prompt as input and prints its last message.

        None where the host runs `seams:reviewer` as an agent.
        """
