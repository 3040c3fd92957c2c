"""Generators, in-place tools and other version control, where the command's words do not say so."""

from __future__ import annotations

import re

from seams_gate._line.nodes import names
from seams_gate._programs.intent import is_verb, only_checks, tool_intent
from seams_gate._programs.options import Options
from seams_gate._programs.rows import changes, fixer, subcommands, writer
from seams_gate._programs.rule import Housekeeping, Opaque, Runs, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_RECORDING = names(
    """absorb add addremove amend backout checkout ci co commit create describe desc edit graft
    import init merge modify new pull push rebase record restack shelve split squash submit switch
    sync tag undo unshelve up update"""
)
_EDITING = names("abandon del delete fix forget move mv purge remove rename restore revert rm")
_CHANGES_IN_R_OR_JULIA = (
    r"\b(?:style_(?:pkg|dir|file)|roxygeni[sz]e|document|use_\w+|snapshot|saveRDS|ggsave"
    r"|write[._]\w+|Pkg\.(?:add|rm|update))\((?![^)]*dry)|JuliaFormatter.*format\((?![^)]*overwrite)"
)


def _generator(call: Call) -> Effects:
    """writes its output option, or where it runs, unless it only checks"""
    yield Opaque()
    if not only_checks(call.args) and {"help", "version", "check", "lint"}.isdisjoint(call.args):
        named = [e for e in tool_intent(call) if isinstance(e, Writes) and e.paths]
        yield from named or [Writes(".", verb="generates files in")]


def _version_control(call: Call) -> Effects:
    """writes with a subcommand that records, moves or removes"""
    options = Options(call.args, "-R= --repository= --cwd=")
    verb = "".join(options.operands[:1])
    yield Opaque()
    if (verb in _RECORDING or verb in _EDITING) and not options.has("--help -h --dry-run -n"):
        kind = Housekeeping if verb in _RECORDING else Writes
        yield kind(options.value("-R --repository --cwd", "."), verb=f"{verb} changes")


def _migration_tool(call: Call) -> Effects:
    """opaque; `create` and `fix` write"""
    return _CHANGES(call) if {"create", "fix"} & set(call.args) else [Opaque()]


def _inline_program(call: Call) -> Effects:
    """opaque; writes when the program after `-e` plainly formats, saves or adds a package"""
    yield Opaque()
    source = call._program(" ".join(Options(call.args, "-e= --eval=").values("-e --eval")))
    if re.search(_CHANGES_IN_R_OR_JULIA, source) and not re.search(r"/tmp/|temp(file|dir)", source):
        yield Writes(".", verb="runs an inline program that changes")


def _bazel(call: Call) -> Effects:
    """opaque; `run` is judged by its target's name"""
    yield Opaque("runs a build")
    verb, target, *args = [*Options(call.args).operands, "", ""]
    if verb == "run" and not only_checks(call.args) and "check" not in target:
        name = re.split("[:/]", target)[-1]
        yield from [Writes(".", verb=f"{name} changes")] if is_verb(name) else []
        yield Runs([name, *filter(None, args)], keeps_status=False) if name else Opaque()


def _exiftool(call: Call) -> Effects:
    """rewrites its operands when it sets a tag"""
    sets = any(arg.startswith("-") and "=" in arg for arg in call.args)
    return _IN_PLACE(call) if sets else [Opaque()]


_IN_PLACE = fixer(
    unless="-c --check -n --noaction --dry-run -simulate --stdout -d --diff -out --out --dest",
    outputs="-out --out --dest",
    default="",
    clusters=False,
)
_CHANGES = changes()

RULES: dict[str, Rule] = {
    **dict.fromkeys(
        """autoconf automake autoreconf controller-gen counterfeiter ctags easyjson flatc
        fluttergen gazelle gql-gen graphql-codegen hpack i18next-parser jazzy kubb mockery
        msgp orval plantuml relay-compiler sourcery sqlboiler standard-version stringer
        swiftgen thrift typesync wire xcodegen xgettext""".split(),
        _generator,
    ),
    **dict.fromkeys(
        """alejandra doctoc fantomas fixpack fprettify jpegoptim nixpkgs-fmt optipng oxipng
        pngquant pyproject-fmt svgo treefmt""".split(),
        _IN_PLACE,
    ),
    **dict.fromkeys(("bzr", "fossil", "gt", "hg", "jj", "pijul", "sl", "svn"), _version_control),
    **dict.fromkeys(
        ("lessc", "sass", "wkhtmltopdf"),
        writer(known="-s --style -I --load-path", operands=slice(1, 2), runs_code=True),
    ),
    **dict.fromkeys(("goose", "migrate"), _migration_tool),
    "build_runner": subcommands({"build watch": _CHANGES}),
    "buildifier": fixer(unless="-mode --mode -d", known="-mode --mode", clusters=False),
    "cz": subcommands({"bump changelog ch commit c init": _CHANGES}),
    "elm-format": fixer(unless="--validate --stdin", default=""),
    **dict.fromkeys(("Rscript", "julia"), _inline_program),
    **dict.fromkeys(("bazel", "bazelisk"), _bazel),
    "agvtool": subcommands({"bump next-version new-version new-marketing-version": _CHANGES}),
    "aerich": subcommands({"migrate init init-db": _CHANGES}),
    "flask": subcommands({"db": subcommands({"migrate revision init merge": _CHANGES})}, "--app"),
    "exiftool": _exiftool,
    "gomodifytags": changes(when="-w"),
    "gotests": changes(when="-w"),
    "kustomize": subcommands({"edit create": _CHANGES}),
    "msgmerge": fixer("-U --update", outputs="-o --output-file"),
    "perltidy": fixer("-b", clusters=False),
    "sops": fixer("-i --in-place", outputs="--output"),
}
