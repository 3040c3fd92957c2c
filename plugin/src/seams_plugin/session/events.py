"""What happens in a session and what Seams answers, in words that fit every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    from seams_gate.actions import ToolCall


class Origin:
    """Where an event comes from.

    label: the host's name for the event, for a fault's report.
    launch_folder: where the host was started. `cwd` is where the agent is now.
    agent, agent_type: the subagent's id and kind. None in the main conversation.
    spare_folder: where the ledger goes when the temp directory cannot hold it.
    """

    def __init__(
        self,
        label: str,
        session: str,
        cwd: str,
        *,
        launch_folder: str = "",
        agent: str | None = None,
        agent_type: str | None = None,
        scratchpad: str = "",
        spare_folder: str = "",
    ) -> None:
        self.label, self.session, self.cwd = label, session, cwd
        self.launch_folder = launch_folder or cwd
        self.agent, self.agent_type = agent, agent_type
        self.scratchpad, self.spare_folder = scratchpad, spare_folder


class Event:
    """The base of every event."""


class Started(Event):
    def __init__(self, how: Literal["new", "cleared", "resumed", "compacted"]) -> None:
        self.how = how


class Prompted(Event):
    """Text reached the model as a user's message. Texts typed into one turn share a `turn_id`.

    skills, arguments: the skill names that it opens with, as typed, and the text after the first.
    is_notice: whether the host wrote it. ended_tasks: the background tasks that it reports ended.
    """

    def __init__(
        self,
        text: str,
        turn_id: str,
        *,
        skills: Sequence[str] = (),
        arguments: str = "",
        is_notice: bool = False,
        ended_tasks: Sequence[str] = (),
    ) -> None:
        self.text, self.turn_id, self.skills, self.arguments = text, turn_id, skills, arguments
        self.is_notice, self.ended_tasks = is_notice, ended_tasks


class SkillTyped(Event):
    """The host says which skill a typed name reached. It may come before `Prompted` or after."""

    def __init__(self, skill: str, arguments: str, turn_id: str) -> None:
        self.skill, self.arguments, self.turn_id = skill, arguments, turn_id


class SkillLoaded(Event):
    """The model loaded a skill, by a tool or by reading its file."""

    def __init__(self, skill: str) -> None:
        self.skill = skill


class BeforeRead(Event):
    def __init__(self, path: str) -> None:
        self.path = path


class BeforeAction(Event):
    def __init__(self, call: ToolCall, call_id: str) -> None:
        self.call, self.call_id = call, call_id


class AfterAction(Event):
    """A tool call returned.

    exit_status: a command's own. None when it did not run to its end or the host does not say,
        and then it earns no receipt.
    lines: for each of `call.paths`, the larger of the lines added and removed.
    task, agent: the id of the background command, or of the subagent, that it started.
    """

    def __init__(
        self,
        call: ToolCall,
        call_id: str,
        *,
        succeeded: bool = True,
        exit_status: int | None = None,
        output: str = "",
        seconds: float | None = None,
        lines: Mapping[str, int] | None = None,
        task: str | None = None,
        agent: str | None = None,
    ) -> None:
        self.call, self.call_id, self.succeeded = call, call_id, succeeded
        self.exit_status, self.output, self.seconds = exit_status, output, seconds
        self.lines, self.task, self.agent = lines or {}, task, agent


class AgentStarted(Event):
    """The subagent in `Origin.agent` began."""


class AgentEnded(Event):
    def __init__(self, final_answer: str) -> None:
        self.final_answer = final_answer


class Waiting(Event):
    """A tool call waits for the user's permission."""


class Interrupted(Event):
    """The user cut the turn short. No `AfterAction` follows for a call that was running."""


class Ended(Event):
    """The session closed."""


class Task:
    """Work in the background: a command, or an agent. `agent` is its kind."""

    def __init__(
        self, id: str, *, command: str = "", agent: str | None = None, only_reads: bool = False
    ) -> None:
        self.id, self.command, self.agent, self.only_reads = id, command, agent, only_reads


class Stopping(Event):
    """The turn is about to end. `continued`: a hook has already sent the model back once."""

    def __init__(self, continued: bool = False, running: Sequence[Task] = ()) -> None:
        self.continued, self.running = continued, running


class Answer:
    """What Seams has to say, gathered as it goes.

    decision, reason: on a call that is about to run. `pass` leaves it to the user's permissions.
    continuation: what the model must answer before its turn may end.
    """

    def __init__(self) -> None:
        self.for_model: list[str] = []
        self.for_user: list[str] = []
        self.decision: Literal["pass", "allow", "ask", "deny"] = "pass"
        self.reason = ""
        self.continuation: str | None = None

    def tell_model(self, text: str | None) -> None:
        self.for_model += [text] if text else []

    def tell_user(self, text: str | None) -> None:
        self.for_user += [text] if text else []
