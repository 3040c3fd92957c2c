"""Go's toolchain, formatters and linters."""

from __future__ import annotations

import re

from seams_gate._programs.intent import script_intent
from seams_gate._programs.options import Options
from seams_gate._programs.rows import changes, fixer, installs, opaque, reads, subcommands, valued
from seams_gate._programs.rule import Opaque, Runs, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule


def _edit(call: Call) -> Effects:
    """writes go.mod, unless it only prints"""
    return [] if {"-print", "-json"} & set(call.args) else [Writes("go.mod")]


def _tidy(call: Call) -> Effects:
    """installs, unless `-diff`"""
    return [Opaque()] if "-diff" in call.args else installs()(call)


def _env(call: Call) -> Effects:
    """reads; opaque with `-w` or `-u`"""
    return [Opaque("changes Go's own settings")] if {"-w", "-u"} & set(call.args) else []


def _test(call: Call) -> Effects:
    """opaque; writes with `-update`"""
    yield Opaque("runs the project's tests")
    if Options(call.args, valued("-run -bench -tags"), clusters=False).has("-update --update"):
        yield Writes(".", verb="updates golden files in")


def _run(call: Call) -> Effects:
    """opaque; wraps a tool that it fetches, as in `go run mvdan.cc/gofumpt@latest -w .`"""
    package, *args = call.args or [""]
    *folders, name = re.sub(r"(?:/v\d+)?(?:@.*)?$", "", package).split("/")
    yield Opaque()
    is_local = package.startswith((".", "/", "-")) or package.endswith(".go")
    if name and not is_local and (not folders or "." in folders[0]):
        yield Runs([name, *args], keeps_status=False)
    else:
        yield from script_intent(call, args)


def _rewrites_packages(call: Call) -> Effects:
    """rewrites, unless `-n` or `-diff`"""
    options = Options(call.args, "-mod=", clusters=False)
    if not options.has("-n -diff -h"):
        yield Writes(
            *[package.removesuffix("...") or "." for package in options.operands] or ["."],
            verb="rewrites",
        )


_FORMATS = fixer("-w", known="-r -local -lang -m", default="", runs_code=False, clusters=False)
_LINT_OPTIONS = "-c --config -E --enable -D --disable --timeout --new-from-rev --build-tags"

RULES: dict[str, Rule] = {
    **dict.fromkeys(("gofmt", "goimports", "gofumpt", "golines"), _FORMATS),
    "go": subcommands(
        {
            "env": _env,
            "fmt fix": _rewrites_packages,
            "generate": changes(unless="-n"),
            "get": installs("-n"),
            "mod": subcommands({"edit": _edit, "init": changes("go.mod"), "tidy vendor": _tidy}),
            "run tool": _run,
            "build install list vet doc": opaque,
            "test": _test,
            "version help": reads,
            "work": subcommands({"init use sync vendor": changes(), "edit": _edit}),
        },
        directory="-C",
    ),
    "golangci-lint": subcommands(
        {
            "run": fixer("--fix", known=_LINT_OPTIONS),
            "fmt": fixer(unless="-d --diff --stdin", known=_LINT_OPTIONS),
            "migrate": changes(),
        }
    ),
}
