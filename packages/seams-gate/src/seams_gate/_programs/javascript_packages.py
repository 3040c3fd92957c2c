"""npm, pnpm, yarn, bun, deno and npx."""

from __future__ import annotations

from seams_gate._programs.index import module_of
from seams_gate._programs.intent import fixing_flags
from seams_gate._programs.options import Options
from seams_gate._programs.rows import (
    changes,
    fixer,
    installs,
    opaque,
    reads,
    restores,
    scaffolds,
    subcommands,
    valued,
)
from seams_gate._programs.rule import Opaque, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_PROGRAM_OF = {
    "typescript": "tsc",
    "@angular/cli": "ng",
    "@nestjs/cli": "nest",
    "@changesets/cli": "changeset",
}
_SELECTING = "-w --workspace -F --filter --registry --loglevel --cache --reporter"
_UPDATES_SNAPSHOTS = ("-u", "--updateSnapshot", "--update-snapshots", "--update")


def _npx(call: Call) -> Effects:
    """wraps a package's program"""
    options = Options(call.args, valued(f"-p --package -c --call {_SELECTING}"), in_order=True)
    yield Opaque("runs a package's program")
    if options.has("-c --call"):
        yield Script(options.value("-c --call"))
    elif options.operands:
        package, *args = options.operands
        package = package[:1] + package[1:].partition("@")[0]
        name = _PROGRAM_OF.get(package, package.rpartition("/")[2])
        if name.startswith("create-") or package.endswith("/create"):
            yield from scaffolds("-t --template -e --example")(call._with(args))
        else:
            yield Runs([name, *(arg for arg in args[:1] if arg != "--"), *args[1:]])


def _script(call: Call) -> Effects:
    """opaque, unless it is passed `--fix`, `--write` or a test script's `-u`"""
    yield Opaque("runs a package script, which the command does not show")
    yield from fixing_flags(call.args)
    is_test = any(arg.startswith("test") for arg in call.args)
    if is_test and any(arg in _UPDATES_SNAPSHOTS for arg in call.args):
        yield Writes(".", verb="updates snapshots in")


def _script_or_program(call: Call) -> Effects:
    """wraps a known tool; a script is opaque"""
    name = "".join(call.args[:1])
    # A subcommand marks a tool rather than a script, as in `pnpm typeorm migration:create`.
    has_subcommand = "".join(call.args[1:2])[:1].isalpha() and not module_of(name)
    is_tool = module_of(name) in ("javascript_tools", "interpreters", "generators")
    if is_tool or (has_subcommand and not name.startswith(("test", "lint", "dev", "workspaces"))):
        return [Opaque("may run a package script of that name"), Runs(call.args)]
    return _script(call)


def _test(call: Call) -> Effects:
    return _script(call._with(["test", *call.args]))


def _version(call: Call) -> Effects:
    """writes when it is given a version"""
    options = Options(call.args, "-m= --preid=")
    if options.operands or options.has("--new-version --major --minor --patch"):
        yield Writes("package.json")


def _pack(call: Call) -> Effects:
    """writes a tarball, unless `--dry-run`"""
    options = Options(call.args, valued("--pack-destination --destination -o --out -f --filename"))
    yield Opaque()
    if not options.has("--dry-run -n"):
        yield Writes(options.value("--pack-destination --destination -o --out -f --filename", "."))


def _config(call: Call) -> Effects:
    """`set` and `delete` write .npmrc"""
    options = Options(call.args, "-L= --location=")
    if options.operands[:1] in (["set"], ["delete"], ["rm"], ["unset"], ["edit"], ["fix"]):
        is_local = options.value("-L --location") == "project" or call.name == "yarn"
        yield Writes(".npmrc" if is_local else f"{call._variable('HOME')}/.npmrc")


def _audit(call: Call) -> Effects:
    """installs with `fix`"""
    return installs()(call) if "fix" in call.args or "--fix" in call.args else []


def _workspace(call: Call) -> Effects:
    """as the command after the workspace's name"""
    return [Runs([call.name, *call.args[1:]])] if call.args[1:] else [Opaque()]


def _inline(call: Call) -> Effects:
    """searches an inline program for writes"""
    from seams_gate._programs.interpreters import inline_effects

    return inline_effects("javascript", call._program("".join(Options(call.args).operands[:1])))


def _bun(call: Call) -> Effects:
    """as pnpm, and searches the program after `-e` for writes"""
    is_inline = call.args[:1] in (["-e"], ["--eval"], ["-p"], ["--print"])
    return _inline(call) if is_inline else _PNPM(call)


_INSTALLS = installs("--check")
_RESTORES = restores("package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb")
_COMMON: dict[str, Rule] = {
    "install i in": _RESTORES,
    "ci clean-install cit": opaque,
    "add a install-test it link ln import": _INSTALLS,
    "uninstall un remove rm r unlink update up upgrade dedupe ddp prune shrinkwrap": _INSTALLS,
    "upgrade-interactive patch-commit patch-remove approve-builds unplug": _INSTALLS,
    "set-script": changes("package.json"),
    "init create": scaffolds("-t --template --scope", skip=1),
    "exec x dlx": _npx,
    "test t": _test,
    "version": _version,
    "pack": _pack,
    "pkg": subcommands({"set delete fix": changes("package.json")}, otherwise=reads),
    "config c": _config,
    "audit": _audit,
    "ls list ll view info show outdated why explain root prefix bin whoami search help": reads,
}
_RUN = "run run-script"
_PNPM = subcommands(
    {**_COMMON, _RUN: _script_or_program},
    "-F --filter --reporter",
    directory="-C --dir --cwd",
    otherwise=_script_or_program,
)

RULES: dict[str, Rule] = {
    **dict.fromkeys(("npx", "pnpx", "bunx"), _npx),
    "bun": _bun,
    "corepack": subcommands({"use up": changes("package.json")}),
    "deno": subcommands(
        {
            "add remove uninstall": installs(),
            "install i": restores("deno.lock"),
            "eval": _inline,
            "fmt": fixer(unless="--check", known="-c --config --ext", runs_code=False),
            "init": scaffolds(),
            "lint": fixer("--fix", known="-c --config"),
            "outdated": changes(when="-u --update"),
        }
    ),
    "npm": subcommands(
        {**_COMMON, _RUN: _script}, _SELECTING, directory="--prefix -C", otherwise=opaque
    ),
    "pnpm": _PNPM,
    "yarn": subcommands(
        {
            **_COMMON,
            "-": _RESTORES,
            _RUN: _script_or_program,
            "workspace": _workspace,
            "set": changes(),
            "global": subcommands({"add remove upgrade": _INSTALLS}),
        },
        directory="--cwd",
        otherwise=_script_or_program,
    ),
}
