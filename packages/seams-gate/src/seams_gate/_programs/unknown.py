"""What can be said of a program that has no rule: it may wrap a known one, or say what it does."""

from __future__ import annotations

from seams_gate._line.nodes import names
from seams_gate._line.state import UNSHOWN
from seams_gate._programs.index import known_name, module_of
from seams_gate._programs.intent import is_verb, script_intent, tool_intent
from seams_gate._programs.rule import Opaque, Runs, Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from seams_gate._programs.rule import Call, Effects, Rule

# As a first operand, each of these is more often a subcommand than the program of that name.
_ALSO_SUBCOMMANDS = names(
    """bundle compress console convert env find format install link migrate patch rename run script
    serve sort split task test time truncate unlink watch zip"""
)
_SELDOM_VALUES = ("files", "git", "sed", "wrappers")
_FURTHEST_START = 8


def unknown_program(call: Call, own_rules: Mapping[str, Rule]) -> Effects:
    is_script = "/" in call._path
    text = call._text_of(call._path) if is_script else None
    if text is not None:  # written earlier in the line
        first_line = text[:200].partition("\n")[0]
        interpreter = first_line[2:].split() if first_line.startswith("#!") else ["sh"]
        if interpreter:
            yield Runs([*interpreter, call._path, *call.args])
            return
    yield (
        Opaque()
        if is_script or UNSHOWN in call.name
        else Opaque("is not a program that the gate knows")
    )
    searches = call.name.endswith(("grep", "locate")) or call.name == "ack"
    start = None if searches else _wrapped_at(call.args, own_rules)
    source = getattr(call._path, "source", "")
    if source.startswith("${") and ":-" in source:  # ${PYTHON:-python3} is most likely its default
        yield Runs([source.partition(":-")[2].removesuffix("}"), *call.args], keeps_status=False)
    elif start is not None:
        yield Runs(call.args[start:], keeps_status=False)
    elif script := _wrapped_script(call.args):
        yield Script(script, keeps_status=False)
    elif is_script and "bin/" not in call._path:
        yield from script_intent(call, call.args)
    elif not searches or "--autofix" in call.args:
        yield from tool_intent(call)


def _wrapped_script(args: list[str]) -> str:
    """The text after `-c`, if it starts as a shell command does and no statement of SQL."""
    script = "".join(args[1:2]) if args[:1] == ["-c"] else ""
    name, space, _ = script.partition(" ")
    is_command = space and name not in _ALSO_SUBCOMMANDS and module_of(name) in _SELDOM_VALUES
    return script if is_command else ""


def _wrapped_at(args: list[str], own_rules: Mapping[str, Rule]) -> int | None:
    """Where a known program's command starts among the arguments."""
    has_subcommand = False
    for position, word in enumerate(args[:_FURTHEST_START]):
        previous = args[position - 1] if position else ""
        name = word.rpartition("/")[2] if "bin/" in word else word
        is_announced = previous in ("--", "exec", "run", "proxy")
        # After an option, `gzip` or `black` is more likely that option's value.
        may_be_value = previous.startswith("-") and module_of(name) not in _SELDOM_VALUES
        is_plain = not (
            has_subcommand or may_be_value or name in _ALSO_SUBCOMMANDS or is_verb(name)
        )
        is_known = name in own_rules or known_name(name)
        if is_known and (previous == "--" or (args[position + 1 :] and (is_announced or is_plain))):
            return position
        is_setting = word.startswith("-") or previous.startswith("-") or not word[:1].isalpha()
        has_subcommand = has_subcommand or not (is_setting or "=" in word)
    return None
