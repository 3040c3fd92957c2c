"""Readers whose output the classifier follows into a substitution or a pipe."""

from __future__ import annotations

from seams_gate._line.state import BELOW, NAME, NEW_FOLDER, UNSHOWN
from seams_gate._line.words import unescape
from seams_gate._programs.rule import Prints, Succeeds, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule


def _operands(call: Call) -> list[str]:
    return [arg for arg in call.args if not arg.startswith("-")]


def _echo(call: Call) -> Effects:
    """reads"""
    words, flags = call.args, ""
    while words and words[0][:1] == "-" and words[0][1:] and not words[0][1:].strip("neE"):
        flags, words = flags + words[0], words[1:]
    line = " ".join(words)
    return Prints(
        (unescape(line) if "e" in flags else line) + "\n" * ("n" not in flags)
    ), Succeeds()


def formatted(args: list[str]) -> str | None:
    """What `printf` prints, if its format has nothing but `%s`."""
    pattern, *values = args[1:] if args[:1] == ["--"] and args[1:] else args or [""]
    pieces = unescape(pattern).split("%s")
    if any("%" in piece for piece in pieces) or len(pattern) * len(values) > 1_000_000:
        return None
    printed: list[str] = []
    values.reverse()
    while not printed or (values and len(pieces) > 1):
        printed.append(pieces[0])
        for piece in pieces[1:]:
            printed += [values.pop() if values else "", piece]
    return "".join(printed)


def _cat(call: Call) -> Effects:
    """reads"""
    text = call._text_of("".join(call.args) or "-") if len(call.args) < 2 else None
    return [Prints(text), Succeeds()] if text is not None else []


def _true(call: Call) -> Effects:
    """reads"""
    return Prints(""), Succeeds()


def _pwd(call: Call) -> Effects:
    """reads"""
    return [Prints(call._absolute("."))]


def _ls(call: Call) -> Effects:
    """reads"""
    (operand, *others) = _operands(call) or [""]
    flags = set(call.args) - {operand}
    names_files = "*." in operand.rpartition("/")[2] or "-d" in flags
    return [Prints(operand)] if names_files and not others and flags <= {"-d", "-1", "-t"} else []


def _one_name(call: Call) -> Effects:
    """reads"""
    is_name = not any(
        "/" in arg or "%D" in arg or "%x" in arg or UNSHOWN in arg for arg in call.args
    )
    return [Prints(NAME)] if is_name else []


def _basename(call: Call) -> Effects:
    """reads"""
    path, *suffix = _operands(call) or [""]
    name = path.rstrip("/").rpartition("/")[2].removesuffix("".join(suffix[:1]))
    is_exact = len(_operands(call)) == len(call.args) and UNSHOWN not in name and BELOW not in name
    return [Prints(name if is_exact else NAME)]


def _dirname(call: Call) -> Effects:
    """reads"""
    path = "".join(call.args[-1:]).rstrip("/")
    folder, slash, _ = path.rpartition("/")
    return [] if UNSHOWN in path or BELOW in path else [Prints(folder or slash or ".")]


def _realpath(call: Call) -> Effects:
    """reads"""
    flags = [arg for arg in call.args if arg.startswith("-")]
    is_whole = flags in (["-f"], ["-m"], ["-e"]) or (not flags and call.name == "realpath")
    if is_whole and len(call.args) == len(flags) + 1:
        yield Prints(call._disk.resolve(call._absolute(call.args[-1])))


def _which(call: Call) -> Effects:
    """reads"""
    return [Prints(f"{UNSHOWN}/{call.args[0]}")] if len(call.args) == 1 else []


def _mktemp(call: Call) -> Effects:
    """writes in the temp directory, or beside its template"""
    from seams_gate._programs.options import Options

    options = Options(call.args, "-p= --tmpdir --suffix=", abbreviates=True)
    template = "".join(options.operands[:1])
    in_temp = not template or options.has("-t --tmpdir")
    folder = options.value("-p --tmpdir") or (call._variable("TMPDIR") or UNSHOWN) * in_temp
    stem = template.partition("XXX")[0] or "tmp."
    ending = NEW_FOLDER if options.has("-d --directory") else NAME
    path = (f"{folder}/" if folder else "") + stem + ending
    if not options.has("-u --dry-run --help --version"):
        yield Writes(path)
    yield Prints(path if not options.has("-u --dry-run") else path.replace(NEW_FOLDER, NAME))
    yield Succeeds()


RULES: dict[str, Rule] = {
    **dict.fromkeys(("date", "hostname", "id", "nproc", "seq", "uname"), _one_name),
    **dict.fromkeys(("uuidgen", "whoami"), _one_name),
    "basename": _basename,
    "cat": _cat,
    "dirname": _dirname,
    "echo": _echo,
    "ls": _ls,
    "mktemp": _mktemp,
    "pwd": _pwd,
    "readlink": _realpath,
    "realpath": _realpath,
    "true": _true,
    "which": _which,
}
