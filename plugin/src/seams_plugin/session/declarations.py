"""Which routes are declared: for the request, for the work in hand, and for each subagent."""

from __future__ import annotations

from seams_gate.policy import building_route, is_ours, is_upstream, is_user_only
from seams_plugin.session.state import Stored, keep_newest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from seams_gate.policy import Policy
    from seams_plugin.session.events import Prompted

_AGENTS_KEPT = 64
_SIZES_KEPT = 64


class _Agent(Stored):
    routes: list[str]
    reviewing: bool  # whether it reviews a pull request, where code-review is no route


class _Lapsed(Stored):
    """What the request before this one had."""

    routes: list[str]
    user_only: list[str]
    sizes: dict[str, int]


class _Request(Stored):
    id: str
    routes: list[str]
    held: list[str]  # the routes of earlier requests, whose work is not finished
    reviewing: bool
    user_only: list[str]  # those of its routes that only the user can start
    sizes: dict[str, int]  # the lines changed in each code file
    lapsed: dict[str, Any]
    named: list[str]  # typed routes that the host has yet to expand
    provisional: bool  # whether its route rests on a typed name that the host has yet to expand
    awaits_prompt: bool  # whether an expansion came before its prompt
    hinted: bool  # whether the model has been told that a route lapsed


class Declarations(Stored):
    """Methods that take an event return what the model should be told about it, if anything."""

    __slots__ = ("_policy", "_request", "_typed_skill", "_work_ended")  # these are not stored

    request: dict[str, Any]
    agents: dict[str, dict[str, Any]]
    mentor: bool  # whether the user has asked to write the code themselves

    def __init__(self, stored: dict[str, Any], policy: Policy, typed_skill: str = "/{}") -> None:
        super().__init__(stored)
        self._policy, self._typed_skill = policy, typed_skill
        self._request, self._work_ended = _Request(self.request), False

    @property
    def changed_lines(self) -> dict[str, int]:
        return self._request.sizes

    @property
    def reviews_pull_request(self) -> bool:
        return self._request.reviewing

    def count_lines(self, path: str, lines: int | None) -> None:
        """Add to a file's count. None says that its changes were undone."""
        sizes = self.changed_lines
        if lines is None:
            sizes.pop(path, None)
        elif path in sizes or len(sizes) < _SIZES_KEPT:
            sizes[path] = sizes.get(path, 0) + lines

    def routes(self, agent: str | None = None) -> list[str]:
        """The routes that cover the main conversation, or one of its subagents."""
        own = self._agent(agent).routes if agent and self.knows(agent) else []
        return list(dict.fromkeys([*own, *self._request.held, *self._request.routes]))

    def end_work(self) -> None:
        """The work is finished, so the request that is about to begin keeps none of its routes."""
        self._work_ended = True

    def prompted(self, prompt: Prompted) -> str | None:
        from seams_plugin.session.go_aheads import is_new_request

        if not is_new_request(prompt):
            return None
        commands, prompt_id = prompt.skills, prompt.turn_id
        request = self._request
        if commands and request.awaits_prompt and request.id == prompt_id:
            request.awaits_prompt = False
            return self._lapse_hint()
        request = self._begin_request(prompt_id)
        request.named = [name for name in commands if self._opens_gate(name)]
        if not commands:
            return self._lapse_hint()
        # This stands until an expansion says which skill the name really reached.
        request.provisional = True
        return self._typed(commands[0], prompt.arguments) or self._lapse_hint()

    def expanded(self, name: str, arguments: str, prompt_id: str) -> str | None:
        if self._request.id != prompt_id:
            self._begin_request(prompt_id).awaits_prompt = True
        request = self._request
        was_provisional = request.provisional
        had_routes = bool(request.routes)
        if was_provisional:
            request.provisional = request.reviewing = False
            request.routes = []
            request.user_only = [name for name in request.user_only if name in request.held]
        if _names_same_skill(request.named, name):
            del request.named[0]
        told = self._typed(name, arguments)
        if was_provisional and (had_routes or request.hinted) and is_ours(name, "same-work"):
            told = None  # the prompt's own event has said it
        return told or (None if request.awaits_prompt else self._lapse_hint())

    def invoked(self, skill: str, agent: str | None = None) -> str | None:
        holder = self._agent(agent) if agent else self._request
        if is_ours(skill, "same-work"):
            return self._redeclare(holder)
        if is_ours(skill, "pr-review"):
            holder.reviewing = True
            if agent is None:
                self._request.held = []  # a stranger's text must not meet an open gate
            holder.routes = [r for r in holder.routes if not is_upstream(r, "code-review")]
        reviewing = holder.reviewing or self._request.reviewing
        if reviewing and is_upstream(skill, "code-review"):
            return None
        if self._policy.is_route(skill) and skill not in holder.routes:
            holder.routes.append(skill)
        return None

    def agent_started(self, agent: str) -> None:
        """A subagent keeps what it started under, while the user types on."""
        holder = self._agent(agent)
        holder.routes = self.routes(agent)
        holder.reviewing = holder.reviewing or self._request.reviewing

    def knows(self, agent: str) -> bool:
        return agent in self.agents

    def adopt(self, agent: str, earlier: Declarations) -> None:
        """Take over a subagent from the session that it was started in."""
        vars(self._agent(agent)).update(vars(earlier._agent(agent)))

    def _agent(self, agent: str) -> _Agent:
        agents = self.agents
        if not isinstance(agents.get(agent), dict):
            agents[agent] = {}
            # Forget an agent without a route first, so that many scouts do not push out a builder.
            if len(agents) > _AGENTS_KEPT:
                idle = [a for a, held in agents.items() if a != agent and not held.get("routes")]
                for name in idle[:1]:
                    del agents[name]
            keep_newest(agents, _AGENTS_KEPT)
        return _Agent(agents[agent])

    def _begin_request(self, prompt_id: str) -> _Request:
        ended = self._request
        routes = self.routes()
        held = [] if self._work_ended else list(filter(self._policy.outlasts_request, routes))
        lapsed = {"routes": routes, "user_only": ended.user_only, "sizes": ended.sizes}
        if not routes and ended.id == prompt_id:
            lapsed = ended.lapsed  # several texts typed into one turn lapse its route once
        user_only = [name for name in held if name in ended.user_only]
        self.request = {"id": prompt_id, "lapsed": lapsed, "held": held, "user_only": user_only}
        self._request = _Request(self.request)
        return self._request

    def _opens_gate(self, name: str) -> bool:
        return self._policy.is_route(name) or is_ours(name, "same-work")

    def _typed(self, name: str, arguments: str) -> str | None:
        if name == "seams:mentor":
            first_word = "".join(arguments.lower().split()[:1])
            self.mentor = first_word.rstrip(".,;:!") != "off"
            self._request.hinted = True
        if is_user_only(name):
            self._request.user_only.append(name)
        return self.invoked(name)

    def _lapsed(self) -> tuple[list[str], list[str]]:
        """The lapsed routes that the model can invoke, and those that only the user can."""
        lapsed = _Lapsed(self._request.lapsed)
        names = [n for n in lapsed.routes if not self._policy.is_limited([n])] or lapsed.routes
        user_only = [name for name in names if name in lapsed.user_only]
        return [name for name in names if name not in user_only], user_only

    def _as_typed(self, skills: list[str]) -> str:
        return self._typed_skill.format(building_route(skills))

    def _lapse_hint(self) -> str | None:
        request = self._request
        invocable, user_only = self._lapsed()
        if self.routes() or request.named or request.hinted or self.mentor:
            return None
        if not (invocable or user_only):
            return None
        request.hinted = True
        move = (
            "Route the next change."
            if invocable
            else f"To go on with it, the user types {self._as_typed(user_only)} again."
        )
        return f"Seams: {building_route(invocable or user_only)} has lapsed. {move}"

    def _redeclare(self, holder: _Agent | _Request) -> str:
        invocable, user_only = self._lapsed()
        if not invocable:
            self._request.hinted = True
            why = (
                f"only the user can start {user_only[-1]}, by typing {self._as_typed(user_only)}"
                if user_only
                else "no route has just lapsed, so route this request"
            )
            return f"Seams: nothing was declared: {why}."
        holder.routes = list(dict.fromkeys([*holder.routes, *invocable]))
        self._request.sizes = {**_Lapsed(self._request.lapsed).sizes, **self._request.sizes}
        return f"Seams: declared again, with the same limits: {building_route(invocable)}."


def _names_same_skill(typed: list[str], expanded: str) -> bool:
    return bool(typed) and typed[0].rpartition(":")[2] == expanded.rpartition(":")[2]
