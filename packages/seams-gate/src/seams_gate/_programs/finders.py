"""Programs that find files and act on each: find, fd, xargs and parallel."""

from __future__ import annotations

from seams_gate._line.nodes import names
from seams_gate._line.state import BELOW, UNSHOWN
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._programs.rule import Opaque, Prints, Removes, Runs, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_FIND_VALUED = names(
    """-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type
    -xtype -printf -newer -newermt -perm -user -group -size -maxdepth -mindepth -mtime
    -mmin -samefile -regextype"""
)
_FIND_OUTPUTS = ("-fprint", "-fprint0", "-fprintf", "-fls")
_FIND_COMMANDS = ("-exec", "-execdir", "-ok", "-okdir")


def _find(call: Call) -> Effects:
    """`-delete`, `-fprint` and the commands of `-exec` and `-ok`"""
    words = call.args[::-1]
    follows_links = False
    while words and words[-1] in ("-H", "-L", "-P", "-E", "-x", "-s", "-O2", "-O3"):
        follows_links = words.pop() == "-L" or follows_links
    roots = []
    while words and not words[-1].startswith(("-", "(", "!")):
        roots.append(words.pop())
    tests: dict[str, str] = {}
    actions: list[list[str]] = []
    while words:
        word = words.pop()
        if word in _FIND_COMMANDS:
            actions.append([word])
            while words and words[-1] != ";" and (words[-1], actions[-1][-1]) != ("+", "{}"):
                actions[-1].append(words.pop())
        elif word in _FIND_OUTPUTS and words:
            yield Writes(words.pop())
        else:
            tests[word] = words.pop() if word in _FIND_VALUED and words else ""
    found = [UNSHOWN if follows_links else _found(root, tests) for root in roots or ["."]]
    if "-delete" in tests:
        yield Removes(*found)
    call._disk.budget.spend(len(actions) * len(found))
    for action, *command in actions:
        for root, path in zip(roots or ["."], found):
            moves = action.endswith("dir")
            argv = [word.replace("{}", call._absolute(path) if moves else path) for word in command]
            yield Runs(argv, directory=f"{root}/{BELOW}" if moves else ".", keeps_status=False)
    if not actions and not {"-printf", "-ls"} & set(tests):
        yield Prints("\n".join(found))


def _found(root: str, tests: dict[str, str]) -> str:
    """A path that stands for whatever find yields under one root."""
    is_narrow = "-name" in tests and not {"-o", "-or", "-not", "!", ","} & set(tests)
    name = tests["-name"] if is_narrow else ""
    if name and tests.get("-maxdepth") == "1" and not name.startswith(("*", "?")):
        return f"{root}/{name}"
    return f"{root}/{BELOW}" + (f"/{name}" if name else "")


def _fd(call: Call) -> Effects:
    """the commands of `--exec` and `--exec-batch`"""
    starts = ("-x", "-X", "--exec", "--exec-batch", "-Hx", "-HX", "-HIx")
    start = next((i for i, word in enumerate(call.args) if word in starts), len(call.args))
    known = "-e -t -d -E -S -j -c --extension --type --max-depth --exclude --search-path --size"
    options = Options(call.args[:start], valued(f"{known} --base-directory --changed-within"))
    roots = options.operands[1:] + options.values("--search-path --base-directory") or ["."]
    command = call.args[start + 1 :]
    command = command[: command.index(";")] if ";" in command else command
    if options.has("-x -X --exec --exec-batch"):
        yield Opaque()
    for root in roots if command else ():
        yield Runs(_filled(command, [f"{root}/{BELOW}"]), keeps_status=False)


def _filled(command: list[str], items: list[str]) -> list[str]:
    """A command of fd or parallel, with its placeholders filled or the items appended."""
    marks = ("{}", "{.}", "{/}", "{//}", "{/.}")
    if not any(mark in word for word in command for mark in marks):
        return command + items
    for mark in marks:
        is_whole = mark in ("{}", "{.}") and len(items) == 1
        command = [word.replace(mark, items[0] if is_whole else UNSHOWN) for word in command]
    return command


def _xargs(call: Call) -> Effects:
    """wraps a command, whose extra operands are known only if its input is"""
    known = "-I -J -n -L -P -s -d -E -a -R -S --max-args --max-procs --delimiter --arg-file"
    options = Options(call.args, valued(known) + " -i? -l? -e? --replace", in_order=True)
    is_shown = not options.has("-a --arg-file -d --delimiter -L -l -E -e")
    text = call.stdin if is_shown and call.stdin and len(call.stdin) < 2000 else UNSHOWN
    text = UNSHOWN if any(quote in text for quote in "'\"\\") else text
    command = options.operands or ["echo"]
    mark = options.value("-I -J -i --replace", "{}" if options.has("-i --replace") else "")
    items = text.strip().split("\n") if mark or options.has("-0 --null") else text.split()
    if mark:
        batches = [[word.replace(mark, item) for word in command] for item in items]
    else:
        limit = options.value("-n --max-args")[:4]
        size = int(limit) if limit.isdecimal() and int(limit) else len(items) + 1
        batches = [command + items[at : at + size] for at in range(0, len(items) or 1, size)]
    return [Runs(batch, keeps_status=False) for batch in batches]


def _parallel(call: Call) -> Effects:
    """runs its operands as a script, for each item"""
    options = Options(
        call.args, valued("-j -n -N -I -P -a --jobs --joblog --colsep"), in_order=True
    )
    words, items = options.operands, [UNSHOWN]
    if ":::" in words:
        words, items = words[: words.index(":::")], words[words.index(":::") + 1 :]
    yield Opaque()
    yield Writes(*options.values("--joblog"))
    if not options.has("--dry-run"):
        for item in items:
            yield Script(" ".join(_filled(words, [item])), keeps_status=False)


RULES: dict[str, Rule] = {
    "fd": _fd,
    "fdfind": _fd,
    "find": _find,
    "parallel": _parallel,
    "xargs": _xargs,
}
