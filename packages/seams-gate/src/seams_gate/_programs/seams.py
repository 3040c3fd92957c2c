"""The `seams` command itself."""

from __future__ import annotations

from seams_gate._line.state import NEW_FOLDER, UNSHOWN, joined
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Housekeeping, Opaque, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

# For each group: what it writes, and those of its subcommands that only read.
_STATE = {
    "progress": (".scratch", ("show",)),
    "ticket": (".scratch", ("show", "list", "next")),
    "findings": (".claude/seams-findings.jsonl", ("list", "classes", "check")),
    "worktree": (".", ("list",)),
}
_RUN_CODE = ("pr checks", "pr compare", "pr try", "review second")
_BEYOND_THE_TREE = ("pr post", "pr prepare", "pr reply", "mentor set")


def _seams(call: Call) -> Effects:
    """`progress`, `ticket`, `worktree`, `findings` and `pr open` write, but for their views"""
    options = Options(call.args, valued("-C --base --commit --red --side --timeout --with"))
    command = options.after_dashes or []
    group, verb, *_ = [*options.operands[: len(options.operands) - len(command)], "", ""]
    directory = "."
    for step in options.values("-C"):
        directory = joined(directory, step)
    # After another option, `--help` may be that option's value.
    if [name for name, _ in options.given if name != "-C"][:1] in (["--help"], ["-h"]):
        return
    if group in _STATE and verb and verb not in _STATE[group][1]:
        kind = Housekeeping if group == "worktree" else Writes
        yield kind(joined(directory, _STATE[group][0]), verb=f"{group} {verb} changes")
    elif (group, verb) == ("pr", "open"):
        yield Housekeeping(directory, verb="pr open opens a pull request from")
    elif f"{group} {verb}" in _BEYOND_THE_TREE:
        yield Opaque(f"{group} {verb} acts outside the checkout")
    elif group == "verify" or f"{group} {verb}" in _RUN_CODE:
        yield Opaque("runs the repository's own commands")
        if command:
            inner = Script(command[0]) if len(command) == 1 else Runs(command)
            checkout = f"{call._variable('TMPDIR') or UNSHOWN}/{NEW_FOLDER}"
            runs_here = group == "verify" and not options.values("--commit")
            inner.directory = directory if runs_here else checkout
            inner.keeps_status = False
            yield inner


RULES: dict[str, Rule] = {"seams": _seams}
