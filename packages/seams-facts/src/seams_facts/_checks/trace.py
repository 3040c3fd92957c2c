"""Follows a command through script, recipe and task names to the programs that it starts."""

from __future__ import annotations

import dataclasses
import posixpath
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from seams_facts._checks.check import Check
from seams_facts._checks.tasks import (
    coverage,
    just,
    make,
    mise,
    nox,
    package_scripts,
    script_files,
    tox,
)
from seams_facts._checks.tasks.task import RUNNERS_VALUE, Body, Expansion
from seams_facts._checks.tree import Tree, UnresolvedError, is_inside, joined
from seams_gate import Context, Invocation, classify
from seams_gate.shell import parses

_Expander = Callable[[Sequence[str], str, Mapping[str, str], Tree], "Expansion | None"]
RUNNERS: dict[str, _Expander] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), package_scripts.expand_manager),
    **dict.fromkeys(("npm-run-all", "run-s", "run-p"), package_scripts.expand_run_all),
    **dict.fromkeys(("turbo", "lerna", "nx"), package_scripts.expand_monorepo),
    **dict.fromkeys(("make", "gmake"), make.expand),
    **dict.fromkeys(("pre-commit", "prek"), script_files.expand_pre_commit),
    **dict.fromkeys(("c8", "nyc", "coverage"), coverage.expand),
    "composer": package_scripts.expand_composer,
    "concurrently": package_scripts.expand_concurrently,
    "just": just.expand,
    "mise": mise.expand,
    "nox": nox.expand,
    "tox": tox.expand,
}
_DEEPEST = 12
_MOST_CALLS = 3000


@dataclass(frozen=True, eq=False)
class Call:
    """One program that a command comes to.

    top: the program in the command itself that leads to it.
    directory: relative to the root. None when it is not shown.
    via: the tasks that lead to it, outermost first.
    decides: the command's success proves this call's.
    hands_on: a wrapper, or a task that is just its commands, which are calls too.
    opened: a runner or script that does more than its commands, which are `inner` calls.
    in_file: it stands in a script file, whose branches may never be taken.
    wrapped_in: the words of the wrapper that it runs under.
    """

    invocation: Invocation
    top: Invocation
    directory: str | None
    env: Mapping[str, str]
    via: tuple[str, ...] = ()
    decides: bool = True
    hands_on: bool = False
    opened: bool = False
    inner: bool = False
    in_file: bool = False
    wrapped_in: str = ""

    @property
    def program(self) -> str:
        return self.invocation.program

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.invocation.argv[1:]

    @property
    def line(self) -> str:
        """Its words as one line, for patterns to match."""
        return " ".join((self.program, *self.arguments))


@dataclass
class Trace:
    """`written` holds the absolute paths shown to be written, and `texts` all the shell read."""

    calls: list[Call] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)
    unresolved: str = ""

    @property
    def programs(self) -> list[Call]:
        """The calls that do the work themselves."""
        return [call for call in self.calls if not call.hands_on and not call.opened]


def trace(check: Check, tree: Tree) -> Trace:
    tracer = _Tracer(tree)
    command = re.sub(r"\$\{\{.*?\}\}", lambda _: RUNNERS_VALUE, check.command, flags=re.DOTALL)
    env = {name: value.replace("${ROOT}", tree.root) for name, value in check.env.items()}
    tracer.follow(Body("", command, check.directory, check.shell, env), None)
    return tracer.found


class _Tracer:
    def __init__(self, tree: Tree) -> None:
        self.found = Trace()
        self._tree = tree
        self._under_way: list[tuple[str, str]] = []

    def follow(self, body: Body, caller: Call | None) -> None:
        in_file = body.is_file or bool(caller and caller.in_file)
        if (body.command, body.directory) in self._under_way:
            return
        if len(self._under_way) > _DEEPEST or len(self.found.calls) > _MOST_CALLS:
            self.found.unresolved = "it goes through too many tasks to follow"
            return
        env = {**(caller.env if caller else {}), **body.env}
        self._under_way.append((body.command, body.directory))
        wrapper, followed = "", None
        for invocation in self._read(body, env):
            if (
                followed
                and invocation.text == followed.text
                and followed.program in invocation.wrappers
            ):
                continue  # the gate's guess at a call whose expansion is known here
            call = Call(
                invocation,
                caller.top if caller else invocation,
                self._directory(body.directory, invocation.directory),
                {**env, **invocation.environment},
                (*(caller.via if caller else ()), *filter(None, [body.label])),
                decides=invocation.decides_status and (not caller or caller.decides),
                inner=bool(caller and (caller.inner or caller.opened)),
                in_file=in_file,
                wrapped_in=wrapper if invocation.wrappers else "",
            )
            wrapper = call.line.partition(" -- ")[0] if invocation.wraps else wrapper
            try:
                followed = invocation if self._add(call) else None
            except UnresolvedError as error:
                self.found.calls.append(call)
                # A script file is a program like any other: what it hides is its own affair.
                self.found.unresolved = self.found.unresolved or ("" if in_file else str(error))
        self._under_way.pop()

    def _read(self, body: Body, env: Mapping[str, str]) -> Sequence[Invocation]:
        options = [f"set {body.shell.partition(' ')[2]}"] if " " in body.shell else []
        values = [
            f"{name}={shlex.quote(value)}"
            for name, value in env.items()
            if name.isidentifier() and "$" not in value and name in body.command
        ]
        script = "\n".join([*options, *values, body.command])
        root = self._tree.root
        verdict = classify(script, Context(joined(root, body.directory), project=root))
        if verdict.effect == "write" and not verdict.paths and not parses(script):
            where = f" in {body.label}" if body.label else ""
            self.found.unresolved = self.found.unresolved or f"the shell text{where} does not parse"
        self.found.written += verdict.paths
        self.found.texts += [] if body.is_file else [body.command]
        return verdict.invocations[len(options) :]

    def _directory(self, start: str, moved: str | None) -> str | None:
        if moved is None:
            return None
        place = posixpath.relpath(joined(self._tree.root, start, moved), self._tree.root)
        return place if is_inside(place) else None

    def _add(self, call: Call) -> bool:
        """Take in a call and all that it comes to, and say whether it came to more."""
        expansion = self._expand(call)
        if expansion is None:
            self.found.calls.append(dataclasses.replace(call, hands_on=call.invocation.wraps))
            return False
        exact = expansion.exact and not any(
            body.is_file or "$" in body.command for body in expansion.bodies if body.label
        )
        call = dataclasses.replace(call, hands_on=exact, opened=not exact)
        self.found.calls.append(call)
        self.found.tasks += [expansion.name] if expansion.name and not call.via else []
        for body in expansion.bodies:
            self.follow(body, call)
        return True

    def _expand(self, call: Call) -> Expansion | None:
        argv = call.invocation.argv
        # What an inline program starts is its own affair, as it would be in a file.
        if re.search(r"[$`)]", call.program) and (call.decides or not call.invocation.wrappers):
            where = call.via[-1] if call.via else "it"
            raise UnresolvedError(f"the program that {where} runs is named by a variable")
        expander = RUNNERS.get(call.program)
        if {"--version", "--help"} & set(argv[1:2]) if expander else call.invocation.wraps:
            return None
        if expander and call.directory is None:
            raise UnresolvedError(f"the folder that {call.program} runs in is not shown")
        if (
            expander
            and not call.invocation.is_literal
            and "$" in "".join(argv[1:3])[:40]
            and "=" not in "".join(argv[1:3])
        ):
            raise UnresolvedError(f"the task that {call.program} runs is not shown")
        # Scripts tend to go to their own folder or to the root, by ways that are not followed.
        folder = call.directory or "."
        return (expander or script_files.expand_script)(argv, folder, call.env, self._tree)
