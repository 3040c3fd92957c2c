"""The `seams` command itself."""

from __future__ import annotations

from seams_gate._line.state import NEW_FOLDER, UNSHOWN, joined
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Housekeeping, Opaque, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

# Every subcommand, under what it does. Any other key is the path that it writes.
_ROWS = {
    "reads": "checks,doctor,explain,status,stage,stage record,review list,review record,"
    "review brief,"
    "mentor show,progress show,ticket show,ticket list,ticket next,worktree list,"
    "events list,findings list,findings classes,findings check,pr draft,pr summary,pr threads",
    "runs code": "ci,verify,prove,pr checks,pr compare,pr try,pr prove,review second,review run",
    "acts outside the checkout": "pr post,pr prepare,pr reply,mentor set,events skip,sync",
    "housekeeping": "pr open,worktree add,worktree clean,worktree integrate,worktree report",
    ".claude/seams.toml": "init",
    "brand": "brand",
    ".scratch": "progress note,progress set,ticket claim,ticket close",
    ".claude/seams-findings.jsonl": "findings add,findings harden,findings reject",
}
_DOES = {name: does for does, listed in _ROWS.items() for name in listed.split(",")}
_GROUPS = {name.partition(" ")[0] for name in _DOES if " " in name}


def _seams(call: Call) -> Effects:
    """`init`, `progress`, `ticket`, `worktree`, `findings` and `pr open` write, views aside"""
    options = Options(
        call.args, valued("-C --base --budget --commit --html --red --runs --side --timeout --with")
    )
    command = options.after_dashes or []
    group, verb, *_ = [*options.operands[: len(options.operands) - len(command)], "", ""]
    name = f"{group} {verb}".strip() if group in _GROUPS else group
    directory = "."
    for step in options.values("-C"):
        directory = joined(directory, step)
    # After another option, `--help` may be that option's value.
    helps = [given for given, _ in options.given if given != "-C"][:1] in (["--help"], ["-h"])
    does = "reads" if name == "brand" and "--check" in call.args else _DOES.get(name)
    if name == "stage" and not helps:
        for page in options.values("--html"):
            yield Writes(joined(directory, page), verb="stage --html writes")
    if helps or does == "reads" or (does is None and name in ("", *_GROUPS)):
        return
    if does in (None, "acts outside the checkout"):
        yield Opaque(f"{name} {does or 'is not a subcommand that the gate knows'}")
    elif does == "housekeeping":
        yield Housekeeping(directory, verb=f"{name} changes")
    elif does != "runs code":
        yield Writes(joined(directory, _DOES[name]), verb=f"{name} changes")
        for line in options.values("--runs"):
            ticket_command = Script(line)
            ticket_command.directory, ticket_command.keeps_status = directory, False
            yield ticket_command
    else:
        yield Opaque("runs the repository's own commands")
        if command:
            inner = Script(command[0]) if len(command) == 1 else Runs(command)
            checkout = f"{call._variable('TMPDIR') or UNSHOWN}/{NEW_FOLDER}"
            runs_here = group == "verify" and not options.values("--commit")
            inner.directory = directory if runs_here else checkout
            inner.keeps_status = False
            yield inner


RULES: dict[str, Rule] = {"seams": _seams}
