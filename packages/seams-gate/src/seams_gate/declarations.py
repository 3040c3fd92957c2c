"""Which routes are declared, for the request and for each subagent."""

from __future__ import annotations

from seams_gate._state import keep_newest, shaped
from seams_gate.routes import is_ours, is_route, is_upstream, is_user_only, is_verification

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

__all__ = ["Declarations"]

_AGENTS_KEPT = 64
_SIZES_KEPT = 64


class Declarations:
    """The declarations of one session, kept in a dictionary that the caller stores as JSON.

    Methods that take an event return what the model should be told about it, if anything.
    """

    def __init__(self, state: dict[str, Any], extra_routes: Container[str] = ()) -> None:
        self._state = shaped(state, request={}, agents={}, mentor=False)
        self._extra = extra_routes
        self._request = _request(state["request"])

    @property
    def mentoring(self) -> bool:
        """Whether the user has asked to write the code themselves."""
        return bool(self._state["mentor"])

    @mentoring.setter
    def mentoring(self, wanted: bool) -> None:
        self._state["mentor"] = wanted

    @property
    def changed_lines(self) -> dict[str, int]:
        """How many lines this request has changed in each code file."""
        sizes: dict[str, int] = self._request["sizes"]
        return sizes

    def count_lines(self, path: str, lines: int | None) -> None:
        """Add to a file's count. None says that its changes were undone."""
        sizes = self.changed_lines
        if lines is None:
            sizes.pop(path, None)
        elif path in sizes or len(sizes) < _SIZES_KEPT:
            sizes[path] = sizes.get(path, 0) + lines

    def routes(self, agent: str | None = None) -> list[str]:
        """The routes that cover the main conversation, or one of its subagents."""
        own = self._agent(agent)["routes"] if agent in self._state["agents"] else []
        return list(dict.fromkeys([*own, *self._request["routes"]]))

    def prompted(self, prompt: str, prompt_id: str) -> str | None:
        from seams_gate._prompts import is_go_ahead, is_notice, leading_commands

        if is_notice(prompt) or is_go_ahead(prompt):
            return None
        commands = leading_commands(prompt)
        request = self._request
        if commands and request["awaits_prompt"] and request["id"] == prompt_id:
            request["awaits_prompt"] = False
            return self._lapse_hint()
        request = self._begin_request(prompt_id)
        request["named"] = [name for name in commands if self._opens_gate(name)]
        if not commands:
            return self._lapse_hint()
        # This stands until an expansion says which skill the name really reached.
        request["provisional"] = True
        arguments = prompt[len(commands[0]) + 1 :]
        return self._typed(commands[0], arguments) or self._lapse_hint()

    def expanded(self, name: str, arguments: str, prompt_id: str) -> str | None:
        if self._request["id"] != prompt_id:
            self._begin_request(prompt_id)["awaits_prompt"] = True
        request = self._request
        was_provisional = request["provisional"]
        had_routes = bool(request["routes"])
        if was_provisional:
            request.update(provisional=False, routes=[], user_only=[], reviewing=False)
        del request["named"][: 1 if _names_same_skill(request["named"], name) else 0]
        told = self._typed(name, arguments)
        if was_provisional and (had_routes or request["hinted"]) and is_ours(name, "same-work"):
            told = None  # the prompt's own event has said it
        return told or (None if request["awaits_prompt"] else self._lapse_hint())

    def invoked(self, skill: str, agent: str | None = None) -> str | None:
        holder = self._agent(agent) if agent else self._request
        if is_ours(skill, "same-work"):
            return self._redeclare(holder)
        if is_ours(skill, "pr-review"):
            holder["reviewing"] = True
            holder["routes"] = [r for r in holder["routes"] if not is_upstream(r, "code-review")]
        reviewing = holder["reviewing"] or self._request["reviewing"]
        if reviewing and is_upstream(skill, "code-review"):
            return None
        if is_route(skill, self._extra) and skill not in holder["routes"]:
            holder["routes"].append(skill)
        return None

    def agent_started(self, agent: str) -> None:
        """A subagent keeps what it started under, while the user types on."""
        holder = self._agent(agent)
        holder["routes"] = self.routes(agent)
        holder["reviewing"] = holder["reviewing"] or self._request["reviewing"]

    def knows(self, agent: str) -> bool:
        return agent in self._state["agents"]

    def adopt(self, agent: str, earlier: Declarations) -> None:
        """Take over a subagent from the session that it was started in."""
        self._agent(agent).update(earlier._agent(agent))

    def _agent(self, agent: str | None) -> dict[str, Any]:
        agents = self._state["agents"]
        if not isinstance(agents.get(agent), dict):
            agents[agent] = {}
            # Scouts come by the dozen and need nothing kept: they go before a declared builder.
            if len(agents) > _AGENTS_KEPT:
                idle = [a for a, held in agents.items() if a != agent and not held.get("routes")]
                for name in idle[:1]:
                    del agents[name]
            keep_newest(agents, _AGENTS_KEPT)
        return shaped(agents[agent], routes=[], reviewing=False)

    def _begin_request(self, prompt_id: str) -> dict[str, Any]:
        ended = self._request
        lapsed = {key: ended[key] for key in ("routes", "user_only", "sizes")}
        if not ended["routes"] and ended["id"] == prompt_id:
            lapsed = ended["lapsed"]  # several texts typed into one turn lapse its route once
        self._request = self._state["request"] = _request({"id": prompt_id, "lapsed": lapsed})
        return self._request

    def _opens_gate(self, name: str) -> bool:
        return is_route(name, self._extra) or is_ours(name, "same-work")

    def _typed(self, name: str, arguments: str) -> str | None:
        if name == "seams:mentor":
            first_word = "".join(arguments.lower().split()[:1])
            self.mentoring = first_word.rstrip(".,;:!") != "off"
            self._request["hinted"] = True
        if is_user_only(name):
            self._request["user_only"].append(name)
        return self.invoked(name)

    def _lapsed(self) -> tuple[list[str], list[str]]:
        """The lapsed routes that the model can invoke, and those that only the user can."""
        lapsed = self._request["lapsed"]
        names = [name for name in lapsed["routes"] if not is_verification(name)] or lapsed["routes"]
        user_only = [name for name in names if name in lapsed["user_only"]]
        return [name for name in names if name not in user_only], user_only

    def _lapse_hint(self) -> str | None:
        request = self._request
        invocable, user_only = self._lapsed()
        if request["routes"] or request["named"] or request["hinted"] or self.mentoring:
            return None
        if not (invocable or user_only):
            return None
        request["hinted"] = True
        again = (
            f"invoking {invocable[-1]} again continues it (seams:same-work does so without "
            "reloading the skill)"
            if invocable
            else f"the user types /{user_only[-1]} again, since only they can start it"
        )
        names = invocable + user_only
        lapsed = f"{' and '.join(names)} {'has' if len(names) == 1 else 'have'} lapsed"
        return (
            f"Seams: this is a new request, so {lapsed}. "
            f"If it is the same work, {again}. Otherwise route it afresh before changing anything."
        )

    def _redeclare(self, holder: dict[str, Any]) -> str:
        invocable, user_only = self._lapsed()
        if not invocable:
            self._request["hinted"] = True
            why = (
                f"only the user can start {user_only[-1]}, by typing /{user_only[-1]}"
                if user_only
                else "no route has just lapsed, so route this request"
            )
            return f"Seams: nothing was declared: {why}."
        holder["routes"] = list(dict.fromkeys([*holder["routes"], *invocable]))
        self._request["sizes"] = {**self._request["lapsed"]["sizes"], **self._request["sizes"]}
        return f"Seams: declared again, with the same limits: {', '.join(invocable)}."


def _request(state: dict[str, Any]) -> dict[str, Any]:
    shaped(state, id="", routes=[], user_only=[], named=[], sizes={}, lapsed={})
    shaped(state["lapsed"], routes=[], user_only=[], sizes={})
    return shaped(state, provisional=False, awaits_prompt=False, hinted=False, reviewing=False)


def _names_same_skill(typed: list[str], expanded: str) -> bool:
    return bool(typed) and typed[0].rpartition(":")[2] == expanded.rpartition(":")[2]
