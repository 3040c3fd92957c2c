"""Programs that edit files in place: line editors, replacers, and embedded databases."""

from __future__ import annotations

import re

from seams_gate._line.state import UNSHOWN
from seams_gate._programs.options import Options, files
from seams_gate._programs.rows import fixer, subcommands, valued
from seams_gate._programs.rule import Opaque, Rewrites, Script, Writes, WritesInline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_SAVES = r"""(?mx)(?:^|\|)[ \t:]{0,20}[\d,$%.]{0,20}(?:wq?a?|W|xa?|xit|write|update|sav(?:eas)?)!?
    (?:[ ]+(\S+))?[ ]?(?:$|\|)"""
_SQL_CHANGES = r"""(?ix)(?:^|[;\n)])[ \t]{0,20}(?:create(?!\s+temp)|insert|update|delete|drop|alter
    |replace|vacuum|reindex|\.import|\.restore|pragma\s+(?:user_version|journal_mode)\s*=)"""
_SQL_SHELL = r"(?m)^ {0,20}\.(output|once|backup|save|shell|system) +(.+)"


def _line_editor(call: Call) -> Effects:
    """writes when its commands save, or are not shown"""
    options = Options(call.args, valued("-c --cmd -u -S -i -p"))
    commands = options.values("-c --cmd") + [o[1:] for o in options.operands if o.startswith("+")]
    paths = [operand for operand in options.operands if not operand.startswith("+")]
    if options.has("--version --help"):
        return
    yield Opaque()
    script = call._program("\n".join([*commands, call.stdin or ""]))
    is_steered_unseen = call.stdin is None and not commands and not options.has("-R")
    if is_steered_unseen or options.has("-S") or "ZZ" in script:
        yield Writes(*files(paths), verb="edits")
    for named in re.findall(_SAVES, script):
        yield Writes(*[named] if named else paths or [UNSHOWN], verb="edits")


def _emacs(call: Call) -> Effects:
    """writes when its Lisp saves a buffer"""
    options = Options(call.args, valued("--eval -eval -f -l --funcall --load"), clusters=False)
    lisp = " ".join(options.values("--eval -eval -f --funcall"))
    yield Opaque()
    if "save-buffer" in lisp:
        yield Writes(*options.operands or [UNSHOWN], verb="edits")
    elif "write-file" in lisp or "write-region" in lisp:
        yield WritesInline()


def _dos2unix(call: Call) -> Effects:
    """edits its operands, or with `-n` writes every second one"""
    options = Options(call.args, "-c= -i?")
    if not options.has("-i --info -O --to-stdout"):
        yield Writes(
            *options.operands[1::2] if options.has("-n") else options.operands, verb="edits"
        )


def _yq(call: Call) -> Effects:
    """edits its operands with `-i`"""
    known = "-o -p -I -s --output-format --input-format --indent --from-file --split-exp"
    options = Options(call.args, valued(known))
    operands = options.operands
    operands = operands[1:] if operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) else operands
    if options.has("-i --inplace --in-place"):
        yield Writes(*operands[1:] or operands, verb="edits")
    elif options.has("--split-exp") or (options.has("-s") and "$index" in options.value("-s")):
        yield Writes(".")


def _sd(call: Call) -> Effects:
    """edits the operands after its pattern and replacement, unless `--preview`"""
    options = Options(call.args, "-f= -n= -e= -d= --flags= --max-replacements=")
    everywhere = [options.value("-d", ".")] * (call.name == "fastmod" and bool(options.operands))
    if not options.has("-p --preview"):
        yield Writes(*options.operands[2:] or everywhere, verb="edits")


def _recode(call: Call) -> Effects:
    """edits the operands after the encoding"""
    return [Writes(*Options(call.args).operands[1:], verb="edits")]


def _comby(call: Call) -> Effects:
    """rewrites with `-i` or `-in-place`"""
    options = Options(call.args, "-d= -directory=", clusters=False)
    if options.has("-i -in-place"):
        yield Rewrites(options.value("-d -directory", "."))


def _sqlite(call: Call) -> Effects:
    """writes its database when a statement changes it, and the files of `.output` and `.backup`"""
    options = Options(
        call.args, valued("-cmd -init -separator -newline -nullvalue"), clusters=False
    )
    database, *statements = options.operands or [""]
    script = "\n".join([*options.values("-cmd"), *statements]) or call.stdin or ""
    unquoted = re.sub(r"'[^']*'", "''", call._program(script))
    is_file = database != ":memory:" and not options.has("-readonly") and "mode=ro" not in database
    if is_file and re.search(_SQL_CHANGES, unquoted):
        yield Writes(database.removeprefix("file:"))
    for command, operand in re.findall(_SQL_SHELL, script):
        if command in ("shell", "system"):
            yield Script(operand, keeps_status=False)
        elif operand != "stdout":
            yield Writes(operand.strip("'\" ;"))
    yield Opaque("runs statements that are not checked in full")


def _duckdb(call: Call) -> Effects:
    """opaque; writes the file after `COPY ... TO`"""
    script = call._program(" ".join([*call.args, call.stdin or ""]))
    copies = re.findall(r"(?i)[\w)]\s+TO\s+'([^']+)'", script) if "copy" in script.lower() else []
    return [Opaque(), Writes(*(path for path in copies if "://" not in path))]


_AST_GREP = fixer(
    "-U --update-all -i --interactive", known="-p -r -l -c --pattern --rewrite --lang"
)

RULES: dict[str, Rule] = {
    **dict.fromkeys(("ed", "ex", "vi", "vim", "nvim", "nano"), _line_editor),
    **dict.fromkeys(("dos2unix", "unix2dos", "mac2unix", "fromdos", "todos"), _dos2unix),
    **dict.fromkeys(("yq", "tomlq", "xq"), _yq),
    **dict.fromkeys(("ast-grep", "sg"), _AST_GREP),
    "comby": _comby,
    "dasel": subcommands({"put delete": fixer(known="-f -t -v -r -w", unless="-o --out")}),
    "duckdb": _duckdb,
    "emacs": _emacs,
    "fastmod": _sd,
    "mogrify": fixer(clusters=False),
    "recode": _recode,
    "sd": _sd,
    "sqlite3": _sqlite,
    "strip": fixer(unless="-o", outputs="-o", default="", runs_code=False),
}
