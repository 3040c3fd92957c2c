"""The commands that change the shell itself: its directory, variables, options and flow."""

from __future__ import annotations

from seams_gate._line.state import UNSHOWN, State, either
from seams_gate._shell import expand
from seams_gate._shell.simple import assign, assigned_name, note_opaque, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from seams_gate._line.nodes import Word
    from seams_gate._shell.frame import Frame
    from seams_gate._shell.walk import Outcome, Walker

_STACK = "pushd stack"  # kept among the variables, under a name that none can have


def run_builtin(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    return _BUILTINS[argv[0]](argv, state, frame, walker)


def declare(words: list[Word], state: State, frame: Frame, walker: Walker) -> Outcome:
    """`export`, `local` and their kin, whose operands are assignments."""
    flags = "".join(word.source for word in words if word.source.startswith("-"))
    for word in words[1:]:
        if name := assigned_name(word):
            state = assign(name, word, state, frame, walker)
            is_transformed = any(flag in flags for flag in "nilu")
            state = state.assign(name, (UNSHOWN,)) if is_transformed else state
        else:
            name, equals, value = expand.text(word.parts, state, walker).partition("=")
            if equals or words[0].source == "local":
                state = state.assign(name, (value,))
        if walker.running and words[0].source in ("local", "declare", "typeset"):
            state = state.knowing(f"local {len(walker.running)} {name}")
        if words[0].source == "export" or "x" in flags:
            state = state.knowing(f"export {name}")
    walker.printed = None
    return state, None


def call_function(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    name = argv[0]
    if name in walker.running:
        note_opaque(f"{name} calls itself", frame, walker)
        return state, state
    outer, walker.jumped_with = walker.jumped_with, None
    could_end = walker.may_have_ended
    walker.running.add(name)
    inside = state.export(frame.environment).with_arguments(argv[1:])
    after = either(either(*walker.walk(walker.functions[name], inside, frame)), walker.jumped_with)
    walker.running.remove(name)
    walker.jumped_with = outer
    walker.may_have_ended = could_end or (walker.may_have_ended and walker.left_with is not None)
    if after is None:
        return None, None
    local = f"local {len(walker.running) + 1} "
    marks = {fact for fact in after.facts if fact.startswith(local)}
    own = ["@", *frame.environment, *(mark.removeprefix(local) for mark in marks)]
    restored = {name: state.variables.get(name, (UNSHOWN,)) for name in own}
    after = State(after.directories, {**after.variables, **restored}, after.facts - marks)
    return after, after


def _cd(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    operands = [word for word in argv[1:] if word not in ("-L", "-P", "-e", "-n", "--")]
    here = state.directories[0] if len(state.directories) == 1 else UNSHOWN
    stack = state.variables.get(_STACK, ())
    start = state
    if argv[0] == "popd" and not stack:
        return state, state
    if argv[0] == "popd" or operands[:1] == ["-"]:
        target = stack[-1] if argv[0] == "popd" else state.value("OLDPWD") or UNSHOWN
        start = State((".",), state.variables, state.facts)
        stack = stack[:-1] if argv[0] == "popd" else stack
    elif argv[0] == "pushd":
        target = operands[0] if operands and operands[0][:1] not in "+-" else UNSHOWN
        stack = (*stack[-20:], here)
    else:
        target = operands[0] if operands else state.value("HOME") or UNSHOWN
    if "-P" in argv or ("CDPATH" in state.variables and not target.startswith(("/", "."))):
        target = (
            walker.disk.resolve(walker.disk.absolute(target, start)) if "-P" in argv else UNSHOWN
        )
    before = walker.disk.absolute(".", state) if walker.context else here
    moved = start.moved(target).assign("OLDPWD", (before,))
    moved = moved.assign(_STACK, stack) if argv[0] != "cd" else moved
    walker.printed = "" if argv[0] == "cd" else None
    is_sure = len(operands) < 2 and walker.disk.is_folder(".", moved)
    return moved, None if is_sure else state


def _leave(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    if argv[0] == "exit":
        walker.left_with = either(walker.left_with, state)
    else:
        walker.jumped_with = either(walker.jumped_with, state)
    is_failure = len(argv) == 2 and argv[1].isdigit() and argv[1].strip("0") != ""
    if argv[0] in ("exit", "return") and not is_failure:
        walker.may_have_ended = True
    return None, None


def _set(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    for position, word in enumerate(argv[1:], 1):
        previous = argv[position - 1]
        if previous[:1] in ("-", "+") and previous.endswith("o"):
            option = {"errexit": "-e", "pipefail": "-pipefail"}.get(word)
            state = state.knowing(option, previous[0] == "-") if option else state
        elif word == "--" or word[:1] not in ("-", "+"):
            return state.with_arguments(argv[position + (word == "--") :]), None
        elif "e" in word:
            state = state.knowing("-e", word[0] == "-")
    return state, None


def _shift(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    given = state.variables.get("@")
    is_known = given is not None and UNSHOWN not in given and argv[1:] in ([], ["1"])
    state = state.with_arguments(list(given[1:]) if given and is_known else None)
    return state, state


def _read(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    """`read`, `unset` and the others that give their operands new values."""
    names = [word for word in argv[1:] if word.isidentifier()]
    line = (frame.stdin or UNSHOWN).strip("\n")
    takes_line = argv[0] == "read" and len(names) == 1 and "\n" not in line and "-a" not in argv
    for name in names:
        state = state.assign(name, (line if takes_line else UNSHOWN,))
        state = state.knowing(f"function {name}", holds=False) if argv[0] == "unset" else state
    return state, state


def _eval(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    script = " ".join(argv[1:])
    if UNSHOWN in script:
        note_opaque("eval runs shell code that the command does not show", frame, walker)
    walker.invocations[-1].wraps = True
    walker.budget.descend()
    outcome = walker.walk(walker.parse(script), state, frame.under(argv[0]))
    walker.budget.depth -= 1
    return outcome


def _source(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    path = "".join(argv[1:2])
    script = frame.stdin if path == "/dev/stdin" else walker.disk.text_of(path, state)
    if script is not None:
        return _eval([argv[0], script], state, frame.fed(None), walker)
    note_opaque(f"{argv[0]} runs a script that the command does not show", frame, walker)
    if path.endswith("/bin/activate"):
        environment = walker.disk.absolute(path.removesuffix("/bin/activate"), state)
        state = state.export({"VIRTUAL_ENV": environment})
    return state, state


def _trap(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    action, *signals = [word for word in argv[1:] if word != "--"] or [""]
    if signals and not action.startswith("-"):
        if UNSHOWN in action:
            note_opaque("trap runs shell code that the command does not show", frame, walker)
        walker.traps.append(action)
    return state, None


def _alias(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    """The shell may not expand aliases, so both the alias and the program are judged later."""
    for name, equals, text in (word.partition("=") for word in argv[1:]):
        if equals:
            note_opaque("alias changes what a later name runs", frame, walker)
        if equals and f"function {name}" not in state.facts:
            walker.functions[name] = walker.parse(text + ' "$@"' * text[-1:].isalnum())
    return state, state


def _prefix(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    """`command`, `builtin` and `exec`, which run their operand in this very shell."""
    rest = argv[1:]
    while rest and rest[0].startswith("-"):
        if argv[0] == "command" and rest[0].strip("-p") in ("v", "V"):
            walker.printed = f"{UNSHOWN}/{rest[-1]}"
            return state, state
        rest = rest[2:] if rest[0] == "-a" else rest[1:]
    walker.invocations[-1].wraps = bool(rest)
    walker.budget.descend()
    outcome = run(rest, state, frame.under(argv[0]), walker)
    walker.budget.depth -= 1
    walker.may_have_ended = walker.may_have_ended or (argv[0] == "exec" and bool(rest))
    return outcome


def _let(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    walker.note_arithmetic(" ".join(argv[1:]))
    return state, state


def _printf(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    if argv[1:2] == ["-v"]:
        return _read(argv[:3], state, frame, walker)
    from seams_gate._programs.printers import formatted

    walker.printed = formatted(argv[1:])
    return state, None


_BUILTINS: dict[str, Callable[[list[str], State, Frame, Walker], Outcome]] = {
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("exit", "return", "break", "continue"), _leave),
    **dict.fromkeys(("read", "unset", "mapfile", "readarray", "getopts"), _read),
    **dict.fromkeys(("command", "builtin", "exec"), _prefix),
    **dict.fromkeys(("source", "."), _source),
    "alias": _alias,
    "eval": _eval,
    "let": _let,
    "printf": _printf,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
}
