"""git: its global options, and the subcommands that only ever read."""

from __future__ import annotations

from seams_gate._line.nodes import names
from seams_gate._line.state import NAME, joined
from seams_gate._programs.options import Options
from seams_gate._programs.rule import Opaque, Prints, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_gate._programs.rule import Call, Effects, Rule

_GLOBAL = (
    "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --super-prefix= --attr-source="
)
READS = names(
    """annotate blame cat-file check-attr check-ignore check-mailmap check-ref-format cherry
    column count-objects describe diff diff-files diff-index diff-tree for-each-ref
    get-tar-commit-id grep log ls-files ls-remote ls-tree merge-base name-rev patch-id
    range-diff rev-list rev-parse shortlog show show-branch show-index show-ref status
    stripspace var verify-commit verify-pack verify-tag version whatchanged"""
)
_HARMLESS_SETTINGS = (
    "advice.", "color.", "column.", "core.abbrev", "core.quotepath", "diff.algorithm",
    "diff.noprefix", "diff.rename", "grep.", "i18n.", "log.d", "safe.", "status.", "user.",
)  # fmt: skip
_READ_OPTIONS = "--output= -S= -G= -e= -f= -L= --grep= --author= --text --exclude --filter"


def global_options(args: Sequence[str]) -> Options:
    """The options before the subcommand, which is the first operand."""
    return Options(args, _GLOBAL, in_order=True)


def _git(call: Call) -> Effects:
    """every subcommand, with its read forms and dry runs; a `fetch` of remote refs is opaque"""
    options = global_options(call.args)
    name, *args = options.operands or ["version"]
    directory = "."
    for step in options.values("-C"):
        directory = joined(directory, step or ".")
    settings = dict(setting.partition("=")[::2] for setting in options.values("-c"))
    if options.has("--exec-path --config-env") or not all(map(_is_harmless, settings.items())):
        yield Opaque("is given a setting that may name a program")
    alias = settings.get(f"alias.{name}", "")
    if alias.startswith("!"):
        yield Script(f'{alias[1:]} "$@"', args, keeps_status=False)
        return
    name, *args = [*(alias.split() or [name]), *args]
    asks_for_help = [arg for arg in args if arg.startswith("-")][:1] in (["--help"], ["-h"])
    asks_for_help = asks_for_help and name not in READS  # to `git grep`, -h is an option
    if options.has("--help --version -h -v") or asks_for_help:
        return
    if name in READS:
        yield from _read_effects(name, args, directory)
        yield from _printed(call, name, args, directory)
        return
    from seams_gate._programs.git_changes import GitCall, git_effects

    git = GitCall(call._in(directory), options, [name, *args], _read_effects(name, args))
    yield from git_effects(git, directory)


def _is_harmless(setting: tuple[str, str]) -> bool:
    key, value = setting
    is_no_pager = "pager" in key and value in ("", "cat", "false")
    return is_no_pager or key.lower().startswith(_HARMLESS_SETTINGS)


def _read_effects(name: str, args: list[str], directory: str = ".") -> Effects:
    """The ways in which a read can write or run a program after all."""
    options = Options(args, _READ_OPTIONS, abbreviates=True)
    for output in options.outputs("--output"):
        yield Writes(joined(directory, output))
    own = {"grep": "-O --open-files-in-pager", "ls-remote": "-u --upload-pack --exec"}.get(name, "")
    if options.has(f"--ext-diff --textconv --filters {own}"):
        yield Opaque("is told to run another program")


def _printed(call: Call, name: str, args: list[str], directory: str) -> Effects:
    context = call._disk.context
    if name == "rev-parse" and args == ["--show-toplevel"]:
        tree = context and context._tree_of(call._disk.resolve(call._absolute(directory)))
        return [Prints(tree)] if tree else []
    is_id = name == "merge-base" or all(arg.startswith(("--short", "HEAD")) for arg in args)
    return [Prints(NAME)] if name in ("rev-parse", "merge-base") and is_id else []


RULES: dict[str, Rule] = {"git": _git}
