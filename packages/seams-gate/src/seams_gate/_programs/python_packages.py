"""Python's package and environment managers."""

from __future__ import annotations

from seams_gate._programs.options import Options
from seams_gate._programs.rows import (
    changes,
    command_in,
    fixer,
    installs,
    opaque,
    reads,
    restores,
    scaffolds,
    subcommands,
    valued,
    within,
    wrapper,
    writer,
)
from seams_gate._programs.rule import Housekeeping, Opaque, Runs, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_UV_RUN = """-p -w --python --with --with-requirements --with-editable --extra --group --only-group
--no-group --package --project --env-file --from --index --index-url --spec"""


def _pip_install(call: Call) -> Effects:
    """installs, in `--target` or the environment that the command shows"""
    options = Options(call.args, valued("-t --target --prefix --root --python -p -r -e -c"))
    yield Opaque()
    if not options.has("--dry-run --help -h --require-hashes"):
        folder = call._path.rpartition("/")[0]
        interpreter = options.value("--python -p")
        environment = (interpreter if "/" in interpreter else folder) or call._variable(
            "VIRTUAL_ENV"
        )
        where = options.value("-t --target --prefix --root") or environment or "."
        edited = [path.partition("[")[0] for path in options.values("-e")]
        yield Housekeeping(where, *edited, verb="installs or removes packages in")


def _pip_download(call: Call) -> Effects:
    """writes in the folder after `-d` or `-w`, or where it runs"""
    options = Options(call.args, valued("-d --dest -w --wheel-dir"))
    if not options.has("--help -h"):
        yield Writes(options.value("-d --dest -w --wheel-dir", "."))
    yield Opaque()


def _run(call: Call) -> Effects:
    """wraps a command or a script"""
    options = Options(call.args, valued(f"{_UV_RUN} --directory -e -n --name"), in_order=True)
    name, *args = options.operands or [""]
    yield Opaque("runs a command in the project's environment")
    if options.has("-m --module") or name == "-" or name.endswith(".py"):
        command = Runs(["python", *["-m"] * options.has("-m --module"), name, *args])
    else:
        tool = name.partition("@")[0].partition("==")[0]
        command = command_in([tool, *args] if name else [])
    yield from within(options.value("--directory", "."), [command])


def _version(call: Call) -> Effects:
    """writes when it is given a version"""
    options = Options(call.args, "--bump= --output-format=")
    if (options.operands or options.has("--bump")) and not options.has("--dry-run"):
        yield Writes("pyproject.toml")
    yield Opaque()


_EXPORTS = writer("-o --output --output-file", runs_code=True)
_PIP = subcommands(
    {
        "install uninstall": _pip_install,
        "sync": opaque,
        "download wheel": _pip_download,
        "compile": _EXPORTS,
        "lock": changes("pylock.toml"),
        "list show freeze check help index inspect tree": reads,
    }
)


def _venv(call: Call) -> Effects:
    """makes its folder, which is no change under the usual names `.venv` and `venv`"""
    known = "-p --python --prompt"
    is_usual = Options(call.args, valued(known)).operands in ([".venv"], ["venv"])
    return opaque(call) if is_usual else scaffolds(known)(call)


_PROJECT: dict[str, Rule] = {
    "add remove uninstall lock update upgrade": installs("--check --check-exists --outdated"),
    "install sync": restores("uv.lock pdm.lock Pipfile.lock pixi.lock"),
    "init new": scaffolds("--name -p --python --build-backend"),
    "run": _run,
    "version": _version,
    "export": _EXPORTS,
    "config": changes(when="--local"),
    "source": subcommands({"add remove": changes("pyproject.toml")}),
}

RULES: dict[str, Rule] = {
    **dict.fromkeys(("rye", "pixi"), subcommands(_PROJECT, directory="-C --directory")),
    **dict.fromkeys(("pdm", "pipenv"), subcommands({"sync": opaque, **_PROJECT})),
    "poetry": subcommands(
        {**_PROJECT, "install sync": restores("poetry.lock")}, directory="-C --directory"
    ),
    **dict.fromkeys(
        ("conda", "mamba", "micromamba"),
        subcommands(
            {
                "install create remove uninstall update": installs(),
                "run": wrapper("-n -p --name --prefix", directory="--cwd", runs_code=True),
            }
        ),
    ),
    **dict.fromkeys(("venv", "virtualenv"), _venv),
    "hatch": subcommands({**_PROJECT, "fmt": fixer(unless="--check")}, "-e --env"),
    "pip": _PIP,
    "pip-compile": fixer(unless="-n --dry-run -o --output-file", outputs="-o --output-file"),
    "pip-sync": opaque,
    "pipx": subcommands({"install uninstall upgrade inject": installs(), "run": _run}),
    "uv": subcommands(
        {
            **_PROJECT,
            "format": fixer(unless="--check --diff"),
            "pip": _PIP,
            "python": subcommands({"pin": changes(".python-version")}),
            "tool": subcommands({"run": _run, "install uninstall upgrade": installs()}),
            "venv": _venv,
        },
        "--project --cache-dir --config-file",
        directory="--directory",
    ),
    "uvx": _run,
}
