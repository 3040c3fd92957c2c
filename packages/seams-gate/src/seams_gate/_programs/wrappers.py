"""Programs that run another command: shells, env, sudo and their kin."""

from __future__ import annotations

from seams_gate._programs.intent import fixing_flags, script_intent
from seams_gate._programs.options import Options
from seams_gate._programs.rows import by_its_words, command_in, opaque, subcommands, valued, wrapper
from seams_gate._programs.rule import Opaque, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule


def _shell(call: Call) -> Effects:
    """runs the script after `-c`, on its input, or written earlier in the line; else opaque"""
    args = ["-O" if arg in ("+o", "+O") else arg for arg in call.args if arg not in ("+e", "+x")]
    options = Options(args, "-o= -O= --rcfile= --init-file=", in_order=True)
    if options.has("-n --version --help"):
        return
    first, *rest = options.operands or ["-"]
    if options.has("-c --command"):
        script: str | None = first
        first, *rest = rest or [call.name]
    elif options.has("-s"):
        script, rest = call.stdin, options.operands
    else:
        script = call._text_of(first)
    if script is None:
        yield Opaque("runs a script that the command does not show")
        yield from script_intent(call, rest)
        return
    shell_options = {"-e"} if options.has("-e") or "errexit" in options.values("-o") else set()
    shell_options |= {"-pipefail"} if "pipefail" in options.values("-o") else set()
    inner = Script(script, rest, frozenset(shell_options))
    inner.name = first
    yield inner


def _env(call: Call) -> Effects:
    """wraps a command"""
    known = valued("-u -C -S -P --unset --chdir --split-string")
    options = Options(call.args, known, in_order=True, abbreviates=True)
    words = options.operands[1:] if options.operands[:1] == ["-"] else options.operands
    directory = options.value("-C --chdir", ".")
    if split := options.value("-S --split-string"):
        script = Script(f'env {split} "$@"', words)
        script.directory = directory
        return [script]
    return [command_in(words, directory)]


def _sudo(call: Call) -> Effects:
    """wraps a command"""
    known = "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir"
    options = Options(call.args, valued(known), in_order=True)
    if options.has("-e --edit"):
        yield Writes(*options.operands)
    elif not options.operands and options.has("-s -i"):
        yield Opaque() if call.stdin is None else Script(call.stdin)
    elif not options.has("-l --list"):
        yield command_in(options.operands, options.value("-D --chdir", "."))


def _command_option(call: Call) -> Effects:
    """runs the script after `-c`, or the command after its first operand"""
    known = "-c --command -w -E --timeout --wait -s --shell -u -g --run"
    options = Options(call.args, valued(known), in_order=True)
    first, *rest = options.operands or [""]
    script = options.value("-c --command --run")
    if rest[:1] in (["-c"], ["--command"], ["--run"]) or (first == "-" and "-c" in rest[:-1]):
        script = rest[rest.index("-c") + 1] if "-c" in rest[:-1] else "".join(rest[1:2])
    if call.name == "script":
        yield Writes(first or "typescript")
    elif call.name == "flock" and not first.isdigit() and not call._exists(first):
        yield Writes(first)
    if script:
        yield Script(script)
    elif call.name == "runuser" and options.has("-u"):
        yield command_in(options.operands)
    elif call.name in ("flock", "script") and (rest or first.isdigit()):
        yield command_in(rest)
    else:
        yield Opaque()


def _watch(call: Call) -> Effects:
    """runs its operands as a script"""
    options = Options(call.args, "-n= --interval= -d?", in_order=True)
    return [Script(" ".join(options.operands), keeps_status=False)]


def _each_a_script(call: Call) -> Effects:
    """runs each operand as a script"""
    known = "-w -r -m -M -n -c --warmup --runs --min-runs --max-runs --names --command-name"
    scripts = "-p -s --prepare --setup --cleanup"
    outputs = "--export-json --export-csv --export-markdown"
    options = Options(call.args, valued(f"{known} {scripts} {outputs}"))
    yield Writes(*options.outputs(outputs))
    for script in options.operands + options.values(scripts):
        yield Script(script, keeps_status=False)


def _setsid(call: Call) -> Effects:
    """wraps a command, which may outlive it"""
    options = Options(call.args, in_order=True)
    command = Runs(options.operands)
    command.detaches = not options.has("-w --wait")
    return [command]


def _after_dashes(call: Call) -> Effects:
    """wraps the command after `--`, `-c` or `--command`"""
    yield Opaque()
    for position, word in enumerate(call.args):
        rest = call.args[position + 1 :]
        if word in ("--", "-c", "--command"):
            yield Script(rest[0]) if len(rest) == 1 and " " in rest[0] else command_in(rest)
            return


def _nix(call: Call) -> Effects:
    """wraps the command after `--`, `-c` or `--command`; else by its words"""
    effects = list(_after_dashes(call))
    return effects if effects[1:] else by_its_words(call)


def _task(call: Call) -> Effects:
    """opaque"""
    yield from opaque(call)
    yield from fixing_flags(call.args)


def _pins(call: Call) -> Effects:
    """writes when it is given a version"""
    return [Writes(".", verb="pins a version in")] if Options(call.args).operands else []


def _mise_use(call: Call) -> Effects:
    """writes mise.toml"""
    return [] if "--help" in call.args or not call.args else [Writes("mise.toml")]


_PLAIN = wrapper()
_VERSIONS = subcommands({"exec": _PLAIN, "run": wrapper("--node"), "local pin": _pins})

RULES: dict[str, Rule] = {
    **dict.fromkeys(("bash", "sh", "zsh", "dash", "ksh", "ash"), _shell),
    **dict.fromkeys(("nohup", "busybox", "chronic", "unbuffer", "cross-env", "shx"), _PLAIN),
    **dict.fromkeys(("flock", "script", "su", "runuser", "nix-shell"), _command_option),
    **dict.fromkeys(("hyperfine", "concurrently"), _each_a_script),
    **dict.fromkeys(("sudo", "doas"), _sudo),
    **dict.fromkeys(("asdf", "pyenv", "rbenv", "nodenv", "volta"), _VERSIONS),
    "nix": _nix,
    **dict.fromkeys(("op", "doppler", "devbox", "aws-vault", "fnm"), _after_dashes),
    **dict.fromkeys(("make", "just", "task", "ninja", "rake", "turbo", "tox", "nox"), _task),
    **dict.fromkeys(("gosu", "su-exec", "taskset", "faketime"), wrapper("-f", skip=1)),
    "arch": wrapper("-arch -d -e"),
    "caffeinate": wrapper("-t -w"),
    "direnv": subcommands({"exec": wrapper(skip=1, runs_code=True)}),
    "dotenv": wrapper("-e -f -v -c", runs_code=True),
    "env": _env,
    "ionice": wrapper("-c -n --class --classdata"),
    "mise": subcommands(
        {"exec x": _after_dashes, "use u set unset": _mise_use},
        directory="-C --cd",
        otherwise=_task,
    ),
    "nice": wrapper("-n --adjustment"),
    "rustup": subcommands({"run": wrapper(skip=1)}),
    "setsid": _setsid,
    "stdbuf": wrapper("-i -o -e"),
    "strace": wrapper("-e -p -s -P", outputs="-o"),
    "time": wrapper("-f --format", outputs="-o --output"),
    "timeout": wrapper("-s -k --signal --kill-after", skip=1),
    "watch": _watch,
    "xcrun": wrapper("--sdk --toolchain", unless="-f --find", runs_code=True),
    "xvfb-run": wrapper("-n -s -e -f --server-args --server-num"),
}
