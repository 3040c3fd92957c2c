"""The list of reads that a read-only agent is held to."""

from __future__ import annotations

from seams_gate._line.disk import is_device
from seams_gate._line.nodes import Simple, UnreadableError, names
from seams_gate._line.state import State, displayed
from seams_gate._programs.git import READS, global_options
from seams_gate._programs.options import Options
from seams_gate._programs.rule import Call, Prints, Succeeds, Writes
from seams_gate._shell import expand
from seams_gate._shell.classify import classify
from seams_gate._shell.simple import assigned_name, effects_of
from seams_gate._shell.walk import Walker
from seams_gate.text import as_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context
    from seams_gate._line.nodes import Node, Word

# Each one's rule says which of its options write or run something.
_FILE_READERS = names(
    """[ ag awk b2sum base32 base64 basename bat bzcat cat cd cksum cmp column comm cut date df
    diff diff3 dirname du echo egrep expand false fd fdfind fgrep file find fmt fold gawk
    grep gzcat head hexdump join jq ls md5 md5sum nl od paste printf pwd readlink realpath
    rev rg sed sha1sum sha256sum sha512sum shasum sort stat strings tac tail tar test tr tree
    true unexpand uniq unzip wc which xxd xzcat yq zcat zgrep zipinfo"""
)
# These list or show in some forms, and git's rule knows which.
_GIT_LISTINGS = names("branch config notes reflog remote stash submodule symbolic-ref tag worktree")
_GIT_GLOBALS = (
    "-C -P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --version"
)
# These change nothing, but start another program: a manual's viewer, gpg or a decompressor.
_STARTING = {"git": "--help --show-signature", "rg": "-z --search-zip"}
_TEXT_OPTIONS = "-e= -g= -r= -t= -T= -S= -G= --regexp= --grep="
_JOINING = ("sequence", "chain", "pipeline", "subshell", "group", "not")


def check_read_only(command: str, context: Context) -> str | None:
    """Why a read-only agent may not run a command line, or None if it may.

    Every command must be a git read, a gh or glab view or a file reader, spelled out with no
    variable or substitution, and redirected only into scratch.
    """
    verdict = classify(command, context)
    walker = Walker(context, None)
    try:
        problem = _problem_in(walker.parse_line(command), walker)
    except (UnreadableError, RecursionError):
        problem = verdict.reason
    if problem is None and verdict.effect != "read":
        problem = verdict.reason
    return problem and (
        f"A read-only agent may not run this: {as_data(problem)}. It may run git reads, gh views "
        "and file readers, spelled out without variables or substitutions, and redirect only into "
        "the temp directory. If you need a test, a build or a script, hand the check back to the "
        "main conversation: say in your answer what to run and why."
    )


def _problem_in(node: Node, walker: Walker) -> str | None:
    words = node.words + [redirect.target for redirect in node.redirects]
    if not isinstance(node, Simple) and node.kind not in _JOINING:
        return "it has more than plain commands: a loop, a test, a function, `time` or `&`"
    for word in words:
        if not _is_spelled_out(word):
            return f"{displayed(word.source, 60)} holds a variable or a substitution"
    if any(
        "/dev/tcp" in word.source or "/dev/udp" in word.source for word in words[len(node.words) :]
    ):
        return "it is redirected to the network"
    if isinstance(node, Simple):
        return _problem_with_command(node, walker)
    return next(filter(None, (_problem_in(child, walker) for child in node.children)), None)


def _is_spelled_out(word: Word) -> bool:
    parts = word.parts if word.document is None else word.document
    return word.items is None and all(isinstance(part, str) for part in parts)


def _problem_with_command(node: Simple, walker: Walker) -> str | None:
    if node.words and assigned_name(node.words[0]):
        return "it sets a variable"
    state = State((".",), {"HOME": ("~",)}, frozenset())
    name, *args = expand.arguments(node.words, state, walker) or ["a redirect alone"]
    if node.words and node.words[0].source != name:
        return f"{displayed(node.words[0].source, 60)} is not a plain name"
    if name == "git":
        options = global_options(args)
        for option, _ in options.given:
            if option not in _GIT_GLOBALS.split():
                return f"git {option} is not a plain read"
        subcommand = [*options.operands, "version"][0]
        if subcommand not in READS and subcommand not in _GIT_LISTINGS:
            return f"git {subcommand} is not on the list of reads"
    elif name not in _FILE_READERS and name not in ("gh", "glab"):
        return f"{displayed(name, 60)} is not on the list of reads"
    if Options(args, _TEXT_OPTIONS).has(_STARTING.get(name, "")):
        return f"{name} starts another program with these arguments"
    if (name == "date" and any(not arg.startswith(("+", "-u", "-I", "-R")) for arg in args)) or (
        name == "printf" and args[:1] == ["-v"]
    ):
        return f"{name} may set something with these arguments"
    return None if name in ("cd", "printf") else _writing_option([name, *args], state, walker)


def _writing_option(argv: list[str], state: State, walker: Walker) -> str | None:
    """A reader's own output option is refused even when it points into scratch."""
    for effect in effects_of(Call(argv, None, state, walker.disk), {}):
        if isinstance(effect, Writes):
            if any(path and not is_device(path) for path in effect.paths):
                return f"{argv[0]} writes with these arguments"
        elif not isinstance(effect, (Prints, Succeeds)):
            return f"{argv[0]} does more than read with these arguments"
    return None
