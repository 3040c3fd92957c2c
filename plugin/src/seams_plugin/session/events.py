"""What happens in a session and what Seams answers, in words that fit every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from dataclasses import dataclass as record
    from typing import Literal

    from seams_gate.actions import ToolCall
else:

    def _set_fields(self, *given, **named):
        vars(self).update(zip(type(self).__annotations__, given), **named)

    def record(cls):
        """Stands in for `dataclass`, whose import would cost a hook a third of its time."""
        cls.__init__ = _set_fields
        return cls


@record
class Origin:
    """Where an event comes from."""

    label: str  # the host's name for the event, for a fault's report
    session: str
    cwd: str
    launch_folder: str  # where the host was started
    agent: str | None = None  # a subagent's id
    agent_type: str | None = None
    scratchpad: str = ""
    spare_folder: str = ""  # holds the ledger when the temp directory cannot
    can_ask: bool = True  # False in a mode of the host that has nobody to answer
    is_planning: bool = False  # whether the host is in a mode that lets nothing be written


class Event:
    """The base of every event."""


@record
class Started(Event):
    how: Literal["new", "cleared", "resumed", "compacted"]


@record
class Prompted(Event):
    text: str
    turn_id: str  # texts that are typed into one turn share it
    skills: Sequence[str] = ()  # the skill names that the text opens with, as typed
    arguments: str = ""  # the text after the first of them
    is_notice: bool = False  # whether the host wrote it, and not the user
    ended_tasks: Sequence[str] = ()  # the background tasks that a notice reports ended


@record
class SkillTyped(Event):
    """The host says which skill a typed name reached. It may come before `Prompted` or after."""

    skill: str
    arguments: str
    turn_id: str


@record
class SkillLoaded(Event):
    skill: str  # the model loaded it, by a tool or by reading its file


@record
class BeforeRead(Event):
    path: str


@record
class BeforeAction(Event):
    call: ToolCall
    call_id: str


@record
class AfterAction(Event):
    call: ToolCall
    call_id: str
    succeeded: bool = True
    exit_status: int | None = None  # None, when it is not known, earns no receipt
    output: str = ""
    seconds: float | None = None
    lines: Mapping[str, int] | None = None  # how many it changed in each of `call.paths`
    task: str | None = None  # the id of the background command that it started
    agent: str | None = None  # the id of the subagent that it started


class AgentStarted(Event):
    """The subagent in `Origin.agent` began."""


@record
class AgentEnded(Event):
    final_answer: str


class Waiting(Event):
    """A tool call waits for the user's permission."""


class Interrupted(Event):
    """The user cut the turn short. No `AfterAction` follows for a call that was running."""


class Unreported(Event):
    """The turn is ending, and a call may have run whose end the host never reported."""


class Ended(Event):
    """The session closed."""


@record
class Task:
    """A command or an agent that runs in the background."""

    id: str
    command: str = ""
    agent: str | None = None  # the agent's type
    only_reads: bool = False


@record
class Stopping(Event):
    continued: bool = False  # whether a hook has already sent the model back once
    running: Sequence[Task] = ()


class Answer:
    """What Seams has to say, gathered as it goes.

    decision, reason: on a call that is about to run. `pass` leaves it to the user's permissions.
    command: the line to run in place of the call's own, where the host can do that.
    continuation: what the model must answer before its turn may end.
    closing_line: Seams' own account of a turn that changed code. It is among `for_user` too.
    """

    def __init__(self) -> None:
        self.for_model: list[str] = []
        self.for_user: list[str] = []
        self.decision: Literal["pass", "allow", "ask", "deny"] = "pass"
        self.reason = ""
        self.command: str | None = None
        self.continuation: str | None = None
        self.closing_line: str | None = None

    def tell_model(self, text: str | None) -> None:
        self.for_model += [text] if text else []

    def close_turn(self, line: str) -> None:
        self.closing_line = line
        self.tell_user(line)

    def tell_user(self, text: str | None) -> None:
        self.for_user += [text] if text else []
