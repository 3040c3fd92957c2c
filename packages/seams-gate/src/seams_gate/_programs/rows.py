"""Makes a rule out of a row in a table."""

from __future__ import annotations

from seams_gate._line.state import joined
from seams_gate._programs.options import Options, files
from seams_gate._programs.rule import Housekeeping, Opaque, Rewrites, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_ASKS_ONLY = "--help --version"
_REHEARSES = "--dry-run --dryrun --help -h"
_CHECKS = "--check --check-exists --outdated --print"
_LOCKED = (
    "--frozen-lockfile --immutable --pure-lockfile --frozen --locked --deployment --deploy "
    "--enforce-lockfile --check-locked --require-hashes"
)
_BEYOND_THE_LOCK = (
    "-g --global -U --upgrade -P --upgrade-package --update --repo-update --package-lock-only "
    "--lockfile-only --no-frozen-lockfile --fix-lockfile --force"
)
_SELECTING = "--extra= --group= --with= --without= --only= -E= --filter= -j= --jobs= --omit="


def valued(names: str) -> str:
    """Option names, marked as taking a value."""
    return "".join(f" {name}=" for name in names.split())


def reads(call: Call) -> Effects:
    return ()


def opaque(call: Call) -> Effects:
    return () if call.args == ["--version"] and "/" not in call._path else [Opaque()]


def by_its_words(call: Call) -> Effects:
    from seams_gate._programs.intent import tool_intent

    return [*opaque(call), *tool_intent(call, is_known=True)]


def fixer(
    when: str = "",
    unless: str = "",
    known: str = "",
    *,
    default: str = ".",
    outputs: str = "",
    runs_code: bool = True,
    clusters: bool = True,
) -> Rule:
    """A tool that rewrites its operands, or `default` if it has none.

    It does so with any option in `when` (always, if there is none) and with none in `unless`.
    `known` are the options that take a value, and those in `outputs` name a file that it writes.
    `runs_code` says that even a check loads plugins, or settings that can make it write.
    """

    def rule(call: Call) -> Effects:
        options = Options(
            call.args, f"{valued(known)}{valued(outputs)} {when} {unless}", clusters=clusters
        )
        yield Writes(*options.outputs(outputs))
        if (not when or options.has(when)) and not options.has(f"{unless} {_ASKS_ONLY}"):
            operands = [word for word in options.operands if not word.isdigit()]
            yield Rewrites(*(files(operands) if operands else [default]), verb="rewrites")
        elif runs_code:
            yield Opaque("may load code or settings that the command does not show")

    return rule


def writer(
    outputs: str = "",
    known: str = "",
    *,
    operands: slice | None = None,
    runs: str = "",
    runs_code: bool = False,
    gnu: bool = True,
) -> Rule:
    """A tool that writes the files named by the `outputs` options, and a slice of its operands.

    With an option in `runs`, or always with `runs_code`, it runs code that is not shown. `gnu`
    says that short options cluster and long ones may be abbreviated.
    """

    def rule(call: Call) -> Effects:
        options = Options(call.args, valued(f"{outputs} {known}"), abbreviates=gnu, clusters=gnu)
        yield Writes(*options.outputs(outputs), *files(options.operands[operands or slice(0)]))
        if runs_code or options.has(runs):
            yield Opaque()

    return rule


def changes(*paths: str, when: str = "", unless: str = "") -> Rule:
    """A command that writes these paths, or where it runs, whatever its operands."""

    def rule(call: Call) -> Effects:
        options = Options(call.args, f"{when} {unless}")
        acts = (not when or options.has(when)) and not options.has(f"{unless} {_REHEARSES}")
        return [Writes(*paths or ["."], verb="changes") if acts else Opaque()]

    return rule


def installs(unless: str = "") -> Rule:
    """A command that installs or removes packages, whose own scripts may then run."""

    def rule(call: Call) -> Effects:
        if not Options(call.args, unless).has(f"{unless} {_REHEARSES}"):
            yield Housekeeping(".", verb="installs or removes packages in")
        yield Opaque()

    return rule


def restores(lock_files: str = "") -> Rule:
    """An install of what the project already lists. Held to the lock file, it is no change.

    With one of its `lock_files` there, and no package named, it only restores what that lists.
    """

    def rule(call: Call) -> Effects:
        options = Options(call.args, _SELECTING)
        is_plain = not options.operands and not options.has(_BEYOND_THE_LOCK)
        is_locked = options.has(_LOCKED) or (
            is_plain and any(map(call._exists, lock_files.split()))
        )
        is_frozen = call._variable("BUNDLE_FROZEN") or call._variable("UV_FROZEN")
        return [Opaque()] if is_locked or is_frozen in ("1", "true") else installs(_CHECKS)(call)

    return rule


def scaffolds(known: str = "", *, skip: int = 0, outputs: str = "") -> Rule:
    """A generator that fills the folder named by an option or an operand, or where it runs."""

    def rule(call: Call) -> Effects:
        options = Options(call.args, valued(f"{known} {outputs}"))
        if not options.has(f"{_REHEARSES} --version --list"):
            named = options.outputs(outputs) or options.operands[skip : skip + 1]
            yield Writes(*(named or ["."]), verb="generates files in")
        yield Opaque()

    return rule


def wrapper(
    known: str = "",
    *,
    skip: int = 0,
    directory: str = "",
    unless: str = "",
    outputs: str = "",
    runs_code: bool = False,
) -> Rule:
    """A program that runs the rest of its arguments, after its own options and `skip` operands."""

    def rule(call: Call) -> Effects:
        options = Options(call.args, valued(f"{known} {directory} {outputs}"), in_order=True)
        yield Writes(*options.outputs(outputs))
        if not options.has(f"{unless} {_ASKS_ONLY}"):
            yield command_in(options.operands[skip:], options.value(directory, "."))
        if runs_code:
            yield Opaque()

    return rule


def command_in(words: list[str], directory: str = ".") -> Runs:
    """The command among these words, after any `--` and `NAME=value`."""
    environment = {}
    start = 0
    for word in words:
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            environment[name] = value
        elif word != "--":
            break
        start += 1
    return Runs(words[start:], directory=directory, environment=environment)


def subcommands(
    table: dict[str, Rule], known: str = "", *, directory: str = "", otherwise: Rule = by_its_words
) -> Rule:
    """A program whose first operand picks a rule. A key lists names; `-` is no subcommand at all.

    `known` are the options with a value that may come first; those in `directory` move it.
    """

    def rule(call: Call) -> Effects:
        spec = valued(f"{known} {directory}")
        # Only cargo takes a `+toolchain` first, but no subcommand starts with a plus.
        args = call.args[1:] if "".join(call.args[:1]).startswith("+") else call.args
        leading = Options(args, spec, in_order=True)
        name, *rest = leading.operands or ["-"]
        if leading.has(_ASKS_ONLY) or call.args in (["-v"], ["-V"], ["-h"]):
            return ()
        chosen = next((r for names, r in table.items() if f" {name} " in f" {names} "), None)
        flags = [option for option, value in leading.given if value is None and option[1] == "-"]
        if chosen is None or " " in name:
            effects = list(otherwise(call._with(leading.operands)))
        else:
            effects = list(chosen(call._with(flags + rest)))
        wraps = any(isinstance(effect, (Runs, Script)) for effect in effects)
        options = leading if wraps or not directory else Options(call.args, spec)
        return within(options.value(directory, "."), effects)

    return rule


def within(directory: str, effects: Effects) -> Effects:
    """The same effects, for a program that first moves to a directory."""
    for effect in effects:
        if isinstance(effect, Writes):
            effect.paths = tuple(joined(directory, path) for path in effect.paths if path)
        elif isinstance(effect, (Runs, Script)):
            effect.directory = joined(directory, effect.directory)
        yield effect
