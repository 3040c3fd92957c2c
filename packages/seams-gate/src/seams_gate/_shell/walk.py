"""Follows a command line's control flow, and collects what each command in it does."""

from __future__ import annotations

import re

from seams_gate._line.disk import Disk
from seams_gate._line.lexer import Lexer
from seams_gate._line.nodes import (
    MAX_CHARACTERS,
    MAX_COMMANDS,
    MAX_DEPTH,
    Budget,
    Compound,
    Simple,
    past_limit,
)
from seams_gate._line.state import NAME, UNSHOWN, State, either, is_shown
from seams_gate._shell import expand
from seams_gate._shell.frame import Frame
from seams_gate._shell.simple import apply_redirects, attribute_redirects, run_simple, tested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from seams_gate._context import Context
    from seams_gate._line.nodes import Node
    from seams_gate._programs.rule import Rule
    from seams_gate._shell.verdict import Invocation, Write

    # The state if a command succeeds, and if it fails. None is an outcome that cannot be.
    Outcome = tuple[State | None, State | None]

_MAX_UNROLLED = 24


class Walker:
    """One reading of one command line."""

    def __init__(self, context: Context | None, rules: Mapping[str, Rule] | None) -> None:
        self.context = context
        self.rules = rules or {}
        self.budget = Budget()
        self.disk = Disk(context, self.budget)
        self.uses_last_argument = False

        self.writes: list[Write] = []
        self.opaque: tuple[str, str] | None = None
        self.invocations: list[Invocation] = []

        self.printed: str | None = None  # the last simple command's output, where it is shown
        self.computed: set[str] = set()  # variables that an expansion has assigned
        self.functions: dict[str, Node] = {}
        self.running: set[str] = set()
        self.traps: list[str] = []
        self.left_with: State | None = None  # at an `exit`
        self.jumped_with: State | None = None  # at a `break`, `continue` or `return`
        self.may_have_ended = False  # with status 0, so that later commands prove nothing

    def read(self, command: str) -> None:
        """Walk a whole command line. Raises UnreadableError."""
        self.uses_last_argument = "$_" in command
        state = State((".",), {}, frozenset())
        if self.context:
            state = state.export({"HOME": self.context.home, "TMPDIR": self.context.temp})
        try:
            self.in_subshell(self.parse_line(command), state, Frame())
        except RecursionError:
            raise past_limit(MAX_DEPTH, "levels of nesting") from None

    def parse_line(self, command: str) -> Node:
        if len(command) > MAX_CHARACTERS:
            raise past_limit(MAX_CHARACTERS, "characters")
        if not is_shown(command):
            command = re.sub("[\0-\2]", "\ufffd", command)
        if not command.isascii():  # a lone surrogate is no file name
            command = command.encode(errors="replace").decode()
        return self.parse(command)

    def parse(self, script: str) -> Node:
        self.budget.count_expanded(4 * len(script))
        return Lexer(script, self.budget).script()

    def walk(self, node: Node, state: State, frame: Frame) -> Outcome:
        if isinstance(node, Simple):
            self.budget.count_command()
            return run_simple(node, state, frame, self)
        self.budget.spend()
        first_write, saved_to = len(self.writes), None
        if node.redirects:
            part = " ".join(redirect.source for redirect in node.redirects)
            frame, saved_to = apply_redirects(node.redirects, state, frame.showing(part), self)
        redirected, listed = self.writes[first_write:], len(self.invocations)
        nests = node.kind not in ("sequence", "chain", "pipeline")
        if nests:
            self.budget.descend()
        outcome = _WALK[node.kind](self, node, state, frame)
        self.budget.depth -= nests
        if node.redirects:
            attribute_redirects(redirected, saved_to, self.invocations[listed:])
        if node.kind in ("for", "while") and self.printed:
            self.printed += UNSHOWN  # the other turns
        elif node.kind not in ("sequence", "chain", "pipeline", "subshell", "group"):
            self.printed = None
        if any(
            redirect.operator[0] != "<" and redirect.descriptor != "2"
            for redirect in node.redirects
        ):
            self.printed = None
        return outcome

    def in_subshell(self, node: Node, state: State, frame: Frame) -> Outcome:
        """Walk commands whose `cd`, variables and `exit` reach no further than themselves."""
        outer = self.traps, self.left_with, self.jumped_with, self.may_have_ended
        self.traps, self.left_with = [], None
        first = len(self.invocations)
        at_end = either(either(*self.walk(node, state, frame)), self.left_with) or state
        for trap in tuple(self.traps):
            self.walk(self.parse(trap), at_end, frame.aside())
            if "exit" in trap:
                for invocation in self.invocations[first:]:
                    invocation.decides_status = False
        self.traps, self.left_with, self.jumped_with, self.may_have_ended = outer
        return state, state

    def note_arithmetic(self, expression: str) -> None:
        self.computed.update(re.findall(r"\b(\w+) *(?:[-+*/%]?=(?!=)|\+\+|--)", expression[:500]))

    def substitute(self, body: Node, state: State) -> str:
        """Walk a substitution, and return what it prints."""
        self.budget.descend()
        self.printed = None
        self.in_subshell(body, state.knowing("-e", holds=False), Frame().aside())
        self.budget.depth -= 1
        return UNSHOWN if self.printed is None else self.printed.rstrip("\n")

    def _sequence(self, node: Compound, state: State, frame: Frame) -> Outcome:
        outcome: Outcome = (state, None)
        is_reachable = True
        printed = []
        for child in node.children:
            # Commands after an `exit` are judged too, in the last state that there was.
            state = either(*outcome) or state
            is_reachable = is_reachable and outcome != (None, None)
            stops = "-e" in state.facts and not frame.tested and child.kind not in ("chain", "not")
            decides = child is node.children[-1] or stops or _ends_in_failing_exit(child)
            outcome = self.walk(child, state, frame if decides else frame.undeciding())
            printed.append(self.printed if is_reachable and self.printed is not None else UNSHOWN)
            if stops and outcome[1]:
                self.left_with = either(self.left_with, outcome[1])
                outcome = (outcome[0], None)
        self.printed = "".join(printed)
        self.budget.count_expanded(len(self.printed))
        return outcome if is_reachable else (None, None)

    def _chain(self, node: Compound, state: State, frame: Frame) -> Outcome:
        """`a && b || c`, which groups from the left."""
        operators = ["&&", *node.operators]
        count = len(operators) - _ends_in_failing_exit(node)
        last_or = max((i for i in range(count) if operators[i] == "||"), default=-1)
        succeeded: State | None = state
        failed: State | None = None
        printed: str | None = ""
        for position, (operator, child) in enumerate(zip(operators, node.children)):
            own = frame if last_or < position < count else frame.undeciding()
            own = own if child is node.children[-1] else own.testing()
            entry = succeeded if operator == "&&" else failed
            outcome = self.walk(child, entry or succeeded or failed or state, own)
            if entry:  # the output is shown only if one command makes all of it
                printed = self.printed if printed == "" and operator == "&&" else None
            good, bad = outcome if entry else (None, None)
            if operator == "&&":
                succeeded, failed = good, either(failed, bad)
            else:
                succeeded, failed = either(succeeded, good), bad
        self.printed = printed
        return succeeded, failed

    def _pipeline(self, node: Compound, state: State, frame: Frame) -> Outcome:
        piped = frame.stdin
        for child in node.children:
            decides = child is node.children[-1] or "-pipefail" in state.facts
            self.in_subshell(child, state, (frame if decides else frame.undeciding()).fed(piped))
            piped = self.printed
        return state, state

    def _group(self, node: Compound, state: State, frame: Frame) -> Outcome:
        return self.walk(node.children[0], state, frame) if node.children else (state, None)

    def _subshell(self, node: Compound, state: State, frame: Frame) -> Outcome:
        return self.in_subshell(node.children[0], state, frame)

    def _background(self, node: Compound, state: State, frame: Frame) -> Outcome:
        self.in_subshell(node.children[0], state, frame.detached())
        return state, None

    def _not(self, node: Compound, state: State, frame: Frame) -> Outcome:
        succeeded, failed = self._group(node, state, frame.undeciding().testing())
        return failed, succeeded

    def _if(self, node: Compound, state: State, frame: Frame) -> Outcome:
        frame = frame.undeciding()
        ends: State | None = None
        remaining: State | None = state
        for condition, body in zip(node.children[::2], node.children[1::2]):
            held, remaining = self.walk(condition, remaining or state, frame.testing())
            after = either(*self.walk(body, held or state, frame))
            ends = either(ends, after if held else None)
        if len(node.children) % 2:
            after = either(*self.walk(node.children[-1], remaining or state, frame))
            remaining = after if remaining else None
        ends = either(ends, remaining)
        return ends, ends

    def _case(self, node: Compound, state: State, frame: Frame) -> Outcome:
        self._test(node, state, frame)
        for branch in node.children:  # each may fall through into the next
            state = either(state, either(*self.walk(branch, state, frame.undeciding()))) or state
        return state, state

    def _test(self, node: Compound, state: State, frame: Frame) -> Outcome:
        return tested([expand.text(word.parts, state, self) for word in node.words], state, self)

    def _function(self, node: Compound, state: State, frame: Frame) -> Outcome:
        name = node.words[0].source
        self.functions[name] = node.children[0]
        return state.knowing(f"function {name}"), None

    def _for(self, node: Compound, state: State, frame: Frame) -> Outcome:
        name = node.words[0].source
        values = expand.arguments(node.words[1:], state, self) or [UNSHOWN]
        is_few = len(values) <= _MAX_UNROLLED and self.budget.commands < MAX_COMMANDS // 8
        if not is_few:
            values = [
                UNSHOWN if any("/" in v or UNSHOWN in v or v == ".." for v in values) else NAME
            ]
        ends = state
        for value in values:
            # A glob or a substitution stands for any number of turns.
            once = is_shown(value) and "*" not in value
            ends = self._repeat(node, ends.assign(name, (value,)), frame, 1 if once else 4)
        return ends, ends

    def _count(self, node: Compound, state: State, frame: Frame) -> Outcome:
        self._test(node, state, frame)
        return self._while(node, state, frame)

    def _while(self, node: Compound, state: State, frame: Frame) -> Outcome:
        ends = self._repeat(node, state, frame, 4)
        return ends, ends

    def _repeat(self, node: Compound, state: State, frame: Frame, turns: int) -> State:
        """Walk a loop until another turn would show nothing new, and return the state after."""
        outer, frame = self.jumped_with, frame.undeciding()
        for turn in range(turns):
            self.jumped_with, listed = None, len(self.invocations)
            entry = state
            if len(node.children) == 2:
                entry = either(*self.walk(node.children[0], state, frame.testing())) or state
            after = either(either(*self.walk(node.children[-1], entry, frame)), self.jumped_with)
            if turn:
                del self.invocations[listed:]
            before, state = state, either(either(state, entry), after) or state
            if state.same_as(before):
                break
            if turn == turns - 2:  # a `cd` that keeps descending
                state = state if state.directories == before.directories else state.moved(UNSHOWN)
        self.jumped_with = either(outer, self.jumped_with)
        return state


def _ends_in_failing_exit(node: Node) -> bool:
    """Whether a command has the form `... || exit 1`, or `... || { echo why; exit 1; }`."""
    if not isinstance(node, Compound) or node.operators[-1:] != ["||"]:
        return False
    last = node.children[-1]
    is_alone = isinstance(last, Simple)
    while isinstance(last, Compound) and last.kind in ("group", "sequence") and last.children:
        last = last.children[-1]
    words = [word.source for word in last.words] if isinstance(last, Simple) else []
    keeps_status = is_alone and words in (["exit"], ["exit", "$?"])
    return keeps_status or (len(words) == 2 and words[0] == "exit" and words[1] in ("1", "2"))


_WALK: dict[str, Callable[[Walker, Compound, State, Frame], Outcome]] = {
    "background": Walker._background,
    "case": Walker._case,
    "chain": Walker._chain,
    "count": Walker._count,
    "for": Walker._for,
    "function": Walker._function,
    "group": Walker._group,
    "if": Walker._if,
    "not": Walker._not,
    "pipeline": Walker._pipeline,
    "sequence": Walker._sequence,
    "subshell": Walker._subshell,
    "test": Walker._test,
    "timed": Walker._group,
    "until": Walker._while,
    "while": Walker._while,
}
