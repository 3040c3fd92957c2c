"""Python's formatters, fixers, test runners and generators."""

from __future__ import annotations

from seams_gate._programs.options import Options
from seams_gate._programs.rows import changes, fixer, scaffolds, subcommands, valued, writer
from seams_gate._programs.rule import Opaque, Rewrites, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_RUFF = """--select --ignore --extend-select --config --exclude --extend-exclude --line-length
--target-version --output-format --stdin-filename --per-file-ignores --fixable --unfixable
--cache-dir --range"""
_BLACK = "-l -t --line-length --target-version --config --exclude --include --extend-exclude"
_ISORT = "--profile -l --line-length -s --skip --sp --settings-path -p -m"


def _pytest(call: Call) -> Effects:
    """opaque; writes when told to update snapshots, and a report to the file named"""
    reports = "--junitxml --junit-xml --html --report-log"
    options = Options(
        call.args, valued(f"{reports} -k -m -p -o -c -W --inline-snapshot --cov-report")
    )
    yield Opaque("runs the project's tests")
    yield Writes(*options.values(reports))
    snapshots = options.value("--inline-snapshot")
    if options.has("--snapshot-update --force-regen --regen-all") or snapshots[:3] in (
        "cre",
        "fix",
        "upd",
    ):
        yield Writes(".", verb="updates snapshots in")


def _archive_module(call: Call) -> Effects:
    """writes the archive after `-c`, or the folder that `-e` extracts into"""
    options = Options(call.args)
    if options.has("-e --extract"):
        yield Writes(*options.operands[1:2] or ["."], verb="extracts into")
    elif options.has("-c --create"):
        yield Writes(*options.operands[:1])


def _nbconvert(call: Call) -> Effects:
    """writes, unless `--stdout`"""
    options = Options(call.args, valued("--to --output --output-dir --template"))
    if not options.has("--stdout --help"):
        output = options.value("--output-dir") or options.value("--output")
        yield Rewrites(*[output] if output.startswith("/") else options.operands)
    yield Opaque()


_IN_PLACE = fixer("-i --in-place", "-c --check -d --diff", "--style --max-line-length", default="")
_DJANGO = subcommands(
    {
        "makemigrations squashmigrations makemessages": changes(unless="--check"),
        "startapp startproject": scaffolds("--template"),
    }
)

RULES: dict[str, Rule] = {
    **dict.fromkeys(("autopep8", "yapf", "autoflake", "docformatter"), _IN_PLACE),
    **dict.fromkeys(
        ("pyupgrade", "add-trailing-comma", "reorder-python-imports", "nbstripout"),
        fixer(unless="--dry-run --verify", default=""),
    ),
    **dict.fromkeys(("django-admin", "manage.py", "django"), _DJANGO),
    **dict.fromkeys(("zipfile", "tarfile"), _archive_module),
    **dict.fromkeys(("bumpversion", "bump2version"), changes(unless="-n")),
    **dict.fromkeys(("2to3", "lib2to3"), fixer("-w --write", known="-f -x")),
    **dict.fromkeys(("pycln", "ssort"), fixer(unless="-c --check -d --diff", known="--config")),
    **dict.fromkeys(("pytest", "py.test"), _pytest),
    **dict.fromkeys(
        ("mypy", "unittest", "flake8", "pylint", "pyright", "twine"),
        writer(runs_code=True),
    ),
    "alembic": subcommands({"init revision merge": changes()}, "-c --config -n -x"),
    "black": fixer(
        unless="--check --diff -c --code", known=f"{_BLACK} -c --code", default="", runs_code=False
    ),
    "bump-my-version": subcommands({"bump replace": changes(unless="-n")}),
    "codespell": fixer("-w --write-changes", known="-L -S -I --skip"),
    "cookiecutter": scaffolds(skip=9, outputs="-o --output-dir"),
    "copier": subcommands({"copy": scaffolds("-d --data -r", skip=1), "update recopy": changes()}),
    "coverage": subcommands({"xml json lcov": writer("-o", runs_code=True)}),
    "djlint": fixer("--reformat", "--check", "--profile -e"),
    "isort": fixer(
        unless="-c --check --check-only --diff --df -d --stdout --show-config",
        known=_ISORT,
        default="",
        runs_code=False,
    ),
    "json.tool": writer(known="--indent", operands=slice(1, 2)),
    "jupyter": subcommands({"nbconvert": _nbconvert}),
    "mdformat": fixer(unless="--check", known="--wrap", default=""),
    "pre-commit": subcommands({"install uninstall autoupdate migrate-config": changes()}),
    "ruff": subcommands(
        {
            "check": fixer(
                "--fix --fix-only --add-noqa",
                "--diff --no-fix --show-settings --show-files",
                _RUFF,
                outputs="-o --output-file",
            ),
            "format": fixer(unless="--check --diff", known=_RUFF, runs_code=False),
        },
        "--config",
        otherwise=fixer("--fix", "--diff"),
    ),
    "sqlfluff": subcommands({"fix format": fixer(known="-d --dialect -r --rules")}),
    "toml-sort": fixer("-i --in-place", "--check", outputs="-o --output"),
    "usort": subcommands({"format": fixer()}),
    "towncrier": subcommands({"- build create": changes(unless="--draft")}),
}
