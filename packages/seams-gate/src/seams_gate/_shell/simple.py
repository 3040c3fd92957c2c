"""Judges one simple command: its assignments, its redirects, and what its program's rule says."""

from __future__ import annotations

from seams_gate._line.state import BELOW, NAME, UNSHOWN, State, displayed, is_shown
from seams_gate._programs.index import BUILTINS, READERS, known_name, module_of, rules_in
from seams_gate._programs.rule import (
    Call,
    Contained,
    Housekeeping,
    Links,
    MakesFolder,
    Opaque,
    Prints,
    Removes,
    Runs,
    Script,
    Succeeds,
    Writes,
)
from seams_gate._shell import expand
from seams_gate._shell.verdict import Invocation, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from seams_gate._line.nodes import Part, Redirect, Simple, Word
    from seams_gate._programs.rule import Effects, Rule
    from seams_gate._shell.frame import Frame
    from seams_gate._shell.walk import Outcome, Walker

# Setting one of these makes a harmless program run other code.
_STEERING = ("PATH", "BASH_ENV", "ENV", "LESSOPEN", "NODE_OPTIONS", "PERL5OPT", "RUBYOPT")
_STEERING_PREFIXES = ("LD_", "DYLD_", "GIT_CONFIG", "GIT_EX", "GIT_SSH", "GIT_TRACE", "RIPGREP_")
_EXPECTATIONS = ("SNAPSHOT", "SNAPSHOTS", "SNAPS", "GOLDEN", "GOLDENS", "EXPECT", "INSTA")
_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin")
_RUN_BY_PATH = ("gradlew", "mvnw", "seams", "manage.py")


def run_simple(node: Simple, state: State, frame: Frame, walker: Walker) -> Outcome:
    frame = frame.showing(node.source)
    words, assigned = node.words, state
    environment: dict[str, str] = {}
    listed, count = len(walker.invocations), 0
    while count < len(words) and (name := assigned_name(words[count])):
        assigned = assign(name, words[count], assigned, frame, walker)
        environment[name] = assigned.value(name) or ""
        count += 1
    if count == len(words):
        apply_redirects(node.redirects, state, frame, walker)
        walker.printed = ""
        started = walker.invocations[listed:]
        return assigned, assigned if any(i.program != "mktemp" for i in started) else None

    if words[count].source in ("export", "local", "declare", "typeset", "readonly"):
        from seams_gate._shell.builtins import declare

        apply_redirects(node.redirects, state, frame, walker)
        return declare(words[count:], state, frame, walker)

    argv = expand.arguments(words[count:], state, walker)
    first_write = len(walker.writes)
    frame, saved_to = apply_redirects(node.redirects, state, frame, walker)
    redirected, listed = walker.writes[first_write:], len(walker.invocations)
    outcome = run(argv, state, frame.setting(environment) if count else frame, walker)
    attribute_redirects(redirected, saved_to, walker.invocations[listed:])
    if saved_to:
        operator, target = saved_to
        if walker.printed is not None:
            walker.disk.remember(target, walker.printed, state, appends=operator.endswith(">>"))
        walker.printed = ""
    if walker.uses_last_argument and argv:
        succeeded, failed = (end and end.assign("_", (argv[-1],)) for end in outcome)
        return succeeded, failed
    return outcome


def attribute_redirects(
    writes: list[Write], saved_to: tuple[str, str] | None, started: list[Invocation]
) -> None:
    for write in writes:
        write.invocation = started[0] if started else None
    if saved_to and not saved_to[0].endswith(">>") and is_shown(saved_to[1]):
        for invocation in started:
            invocation.saves_to = invocation.saves_to or saved_to[1]


def assigned_name(word: Word) -> str:
    """The variable that a word assigns, if it is an assignment."""
    target, equals, _ = word.source[:200].partition("=")
    name, bracket, index = target.removesuffix("+").partition("[")
    return name if equals and name.isidentifier() and (not bracket or index[-1:] == "]") else ""


def assign(name: str, word: Word, state: State, frame: Frame, walker: Walker) -> State:
    note_steering(name, frame, walker)
    first, *rest = word.parts
    target, _, start = str(first).partition("=")
    parts: list[Part] = [start, *rest] if start else rest
    values: tuple[str, ...] = (expand.text(parts, state, walker),)
    if word.items is not None:
        values = tuple(expand.arguments(word.items, state, walker))
    if target == f"{name}+":
        old = state.variables.get(name, (UNSHOWN,))
        values = old + values if word.items is not None else ("".join(old[:1] + values),)
    return state.assign(name, values if "[" not in target else (UNSHOWN,))


def note_steering(name: str, frame: Frame, walker: Walker) -> None:
    if name in _STEERING or name.startswith(_STEERING_PREFIXES):
        note_opaque(f"{name} changes which code runs", frame, walker)


def note_opaque(reason: str, frame: Frame, walker: Walker) -> None:
    walker.opaque = walker.opaque or (displayed(reason), displayed(frame.part))


def apply_redirects(
    redirects: list[Redirect], state: State, frame: Frame, walker: Walker
) -> tuple[Frame, tuple[str, str] | None]:
    """Judge redirects. Returns the frame with its input, and its output's operator and file."""
    saved_to = None
    for redirect in redirects:
        operator, word = redirect.operator, redirect.target
        if word.document is not None or operator == "<<<":
            given = expand.text(
                word.parts if word.document is None else word.document, state, walker
            )
            frame = frame.fed(given) if redirect.descriptor in ("", "0") else frame
            continue
        for target in expand.arguments([word], state, walker):
            is_descriptor = operator[-1] == "&" and (
                target.rstrip("-").isdigit() or target in ("-", NAME, UNSHOWN)
            )
            if is_descriptor and target == UNSHOWN:
                note_opaque("the redirect's target is not shown", frame, walker)
            if operator in ("<", "<&"):
                frame = frame.fed(walker.disk.text_of(target, state))
                if redirect.descriptor and not is_descriptor:
                    opened = walker.disk.absolute(target, state)
                    walker.disk.opened[f"/dev/fd/{redirect.descriptor}"] = opened
                continue
            if not is_descriptor:
                record(Writes(target), "the redirect", state, frame, walker)
            if redirect.descriptor in ("", "1"):
                saved_to = (operator, "/dev/stderr" if is_descriptor else target)
    return frame, saved_to


def run(argv: list[str], state: State, frame: Frame, walker: Walker) -> Outcome:
    """Judge a function, a builtin or a program."""
    walker.printed = None
    if not argv:
        return state, state
    name = argv[0]
    if name in walker.functions and frame.wrappers[-1:] not in (("command",), ("builtin",)):
        from seams_gate._shell.builtins import call_function

        outcome = call_function(argv, state, frame, walker)
        if f"function {name}" in state.facts:
            return outcome
    invocation = _list_invocation(argv, state, frame, walker)
    if name in BUILTINS and name not in walker.rules:
        from seams_gate._shell.builtins import run_builtin

        return run_builtin(argv, state, frame, walker)
    if name in ("[", "test"):
        return tested(argv[1:-1] if name == "[" else argv[1:], state, walker)
    return _run_program(invocation, argv, state, frame, walker)


def tested(expression: list[str], state: State, walker: Walker) -> Outcome:
    """The outcomes of a test. `-d` shows that a folder is there, so that `cd` will succeed."""
    negated = expression[:1] == ["!"]
    operator, *operands = expression[negated:] or [""]
    if operator != "-d" or len(operands) != 1:
        return state, state
    found = state.knowing(walker.disk.resolve(walker.disk.absolute(operands[0], state)))
    return (state, found) if negated else (found, state)


def _list_invocation(argv: list[str], state: State, frame: Frame, walker: Walker) -> Invocation:
    whole = "".join(argv)
    walker.budget.spend(len(argv) // 4 + (whole.count("-") + whole.count("\\")) // 4)
    walker.budget.count_expanded(len(whole))
    is_literal = is_shown(whole)
    (directory, *others) = state.directories
    invocation = Invocation(
        argv if is_literal else [_source_of(argument) for argument in argv],
        is_literal=is_literal,
        wrappers=frame.wrappers,
        environment={name: _source_of(value) for name, value in frame.environment.items()},
        directory=directory if is_shown(directory) and not others else None,
        decides_status=frame.decides and not walker.may_have_ended,
        background=frame.background,
        text=frame.part,
    )
    invocation._stdin, invocation._state = frame.stdin, state
    walker.invocations.append(invocation)
    return invocation


def _source_of(argument: str) -> str:
    if isinstance(argument, expand.PartlyShown):
        return argument.source
    return argument.replace(UNSHOWN, "${…}").replace(NAME, "${…}").replace(BELOW, "${…}")


def _run_program(
    invocation: Invocation, argv: list[str], state: State, frame: Frame, walker: Walker
) -> Outcome:
    inside = state.export(frame.environment)
    call = Call(argv, frame.stdin, inside, walker.disk)
    printed, can_fail = None, True
    for effect in effects_of(call, walker.rules):
        if isinstance(effect, Writes):
            record(effect, call.name, inside, frame, walker, invocation)
            state = _after(effect, state, walker)
        elif isinstance(effect, Opaque):
            name = call.name if is_shown(call.name) else "a program whose name is not shown"
            note_opaque(f"{name} {effect.reason}", frame, walker)
        elif isinstance(effect, Prints):
            printed = effect.text
        elif isinstance(effect, Succeeds):
            can_fail = False
        elif isinstance(effect, Contained):
            from seams_gate._shell.contained import kept_writes

            written, listed = len(walker.writes), len(walker.invocations)
            _hand_on(effect, inside, frame.under(call.name), walker)
            walker.writes[written:] = kept_writes(walker.writes[written:], effect, call, invocation)
            del walker.invocations[listed:]
        else:
            invocation.wraps = invocation.wraps or (
                effect.keeps_status and (isinstance(effect, Script) or bool(effect.argv))
            )
            _hand_on(effect, inside, frame.under(call.name), walker)
            printed = walker.printed if effect.keeps_status else None
    if not invocation.wraps and walker.opaque and any(map(_updates, frame.environment.items())):
        record(
            Writes(".", verb="updates snapshots in"), call.name, inside, frame, walker, invocation
        )
    walker.printed = printed
    return state, state if can_fail else None


def _updates(variable: tuple[str, str]) -> bool:
    """Whether a variable such as `UPDATE_SNAPSHOTS=1` has tests rewrite what they expect."""
    words = set(variable[0].split("_"))
    is_on = variable[1] not in ("", "0", "no", "false")
    return is_on and "UPDATE" in words and not words.isdisjoint(_EXPECTATIONS)


def _hand_on(effect: Runs | Script, state: State, frame: Frame, walker: Walker) -> None:
    walker.budget.descend()
    walker.budget.count_command()
    frame = frame if effect.keeps_status else frame.undeciding()
    if isinstance(effect, Runs):
        for name in effect.environment:
            note_steering(name, frame, walker)
        frame = frame.setting(effect.environment).fed(frame.stdin if effect.keeps_status else None)
        frame = frame.detached() if effect.detaches else frame
        run(effect.argv, state.moved(effect.directory), frame, walker)
    else:
        if UNSHOWN in effect.text:
            note_opaque("it runs shell code that the command does not show", frame, walker)
        state = state.moved(effect.directory).inherited().with_arguments(effect.arguments)
        state = state.assign("0", (effect.name,))
        state = State(state.directories, state.variables, state.facts | effect.options)
        frame = frame.fed(None if effect.text is frame.stdin else frame.stdin)
        walker.in_subshell(walker.parse(effect.text), state, frame.untested())
    walker.budget.depth -= 1


def record(
    effect: Writes,
    actor: str,
    state: State,
    frame: Frame,
    walker: Walker,
    invocation: Invocation | None = None,
) -> None:
    """Put a rule's paths to the path policy, and keep those that are not scratch."""
    disk, context = walker.disk, walker.context
    paths = [path for path in effect.paths if path not in ("", "/dev/null")]
    if context is None or not paths:
        return
    from seams_gate._line.reach import written

    for path in paths:
        spellings = disk.spellings(path, state)
        doubt = ", since a cd before it may not take effect" * (len(spellings) > 1)
        for absolute in spellings:
            for place in dict.fromkeys(written(disk, absolute, effect.follows, effect.whole_tree)):
                if place is None:
                    where = effect.unshown
                elif place == context.project:
                    where = "the project"
                else:
                    where = place.removeprefix(context.project + "/")
                reason = displayed(f"{actor} {effect.verb} {where}{doubt}", 300)
                is_housekeeping = isinstance(effect, Housekeeping)
                part = displayed(frame.part)
                walker.writes.append(Write(place, reason, part, invocation, is_housekeeping))
                if effect.verb == Removes.verb:
                    walker.writes[-1].removed = absolute


def _after(effect: Writes, state: State, walker: Walker) -> State:
    """Remember the folders and links that a write makes or removes."""
    disk = walker.disk
    if not isinstance(effect, (Links, MakesFolder, Removes)):
        return state
    for path in effect.paths:
        for absolute in disk.spellings(path, state):
            resolved = disk.resolve(absolute, follow=False)
            if isinstance(effect, Links):
                disk.links[resolved] = effect.target
            elif isinstance(effect, Removes):
                disk.removed.add(resolved)
                for made in [f for f in state.facts if f"{f}/".startswith(f"{resolved}/")]:
                    state = state.knowing(made, holds=False)
            elif len(state.directories) == 1 or path.startswith("/"):
                while resolved.startswith("/") and resolved not in state.facts:
                    state, resolved = state.knowing(resolved), resolved.rpartition("/")[0]
    return state


def effects_of(call: Call, rules: Mapping[str, Rule]) -> Effects:
    """What a call does, by the caller's own rule for the program or else by ours."""
    if call.name in rules:
        return rules[call.name](call)
    folder = call._path.rpartition("/")[0]
    is_installed = not folder or folder.endswith("bin") or UNSHOWN in folder
    name = known_name(call.name) if is_installed or call.name in _RUN_BY_PATH else None
    if name is None:
        from seams_gate._programs.unknown import unknown_program

        return unknown_program(call, rules)
    module = None if name in READERS else module_of(name)
    effects = list(rules_in(module)[name](call)) if module else []
    if folder and folder not in _SYSTEM_FOLDERS and name != "seams":
        effects.append(Opaque("is run from a folder where it may be any program"))
    elif module not in (None, "printers") and any(arg[:1] == UNSHOWN for arg in call.args):
        effects.append(Opaque("has an argument that the command does not show"))
    return effects
