"""Where an action throws uncommitted work away. Whose work lies there is the session's to say."""

from __future__ import annotations

from seams_gate._line.state import BELOW, is_shown
from seams_gate._programs.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from seams_gate._shell.verdict import Invocation
    from seams_gate.actions import Action

_EVERYTHING = ("staged", "unstaged", "untracked", "ignored")
_TRACKED = ("staged", "unstaged")
_TO_THE_TRASH = ("rmdir", "trash", "trash-put", "gio")
# With one of these, find takes only some files, and the text does not show which.
_NARROWING = frozenset("-empty -o -or -path -regex -iname -not ! -mtime -mmin -size -newer".split())


class Discard:
    """One step that drops changes.

    text: the command, or the tool's name.
    folder: where it works, as an absolute path.
    pathspecs: what it takes, as git reads them in that folder.
    kinds: which of `staged`, `unstaged`, `untracked`, `ignored` and `history` go.
    stashes: the stash that it drops, or `*` for all of them.
    """

    def __init__(
        self,
        text: str,
        folder: str,
        pathspecs: Sequence[str] = (),
        kinds: Iterable[str] = (),
        stashes: str = "",
    ) -> None:
        self.text, self.folder, self.pathspecs = text, folder, pathspecs
        self.kinds, self.stashes = set(kinds), stashes


def discards(action: Action) -> Iterator[Discard]:
    """Each discarding step, less what an earlier stash or commit in the line has saved."""
    if action.call.removes:
        yield Discard(action.call.name, action.call.removes, [":/"], _EVERYTHING)
    writing = {id(write.invocation) for write in action.writes}
    saved: set[str] = set()
    added: set[str] = set()
    for invocation in (i for i in action.invocations if id(i) in writing):
        found = list(_removals(action, invocation))
        if invocation.program == "git":
            name, options, folder = _git_call(action, invocation)
            found += _by_git(action, invocation.text, name, options, folder)
            if name == "add" and (options.has("-A --all") or options.operands == ["."]):
                added = {"unstaged", "untracked"}
            elif name == "commit":
                saved |= {"staged", *added, *(_TRACKED if options.has("-a --all") else ())}
            elif name == "stash" and options.operands in ([], ["push"], ["save"]):
                saved |= {*_TRACKED, *(["untracked"] if options.has("-u -a --all") else ())}
                saved |= {"untracked"} if options.has("--include-untracked") else set()
            elif name == "stash" and options.operands[:1] in (["drop"], ["clear"]) and saved:
                found, saved = [Discard(invocation.text, folder, [":/"], saved), *found], set()
            elif name == "stash" and options.operands[:1] == ["pop"]:
                saved = set()
        for discard in found:
            discard.kinds -= saved
            yield discard


def _removals(action: Action, invocation: Invocation) -> Iterator[Discard]:
    own = (write for write in action.writes if write.invocation is invocation)
    spelled = {path for write in own if write.path and (path := getattr(write, "removed", None))}
    if invocation.program in _TO_THE_TRASH:
        return
    is_narrowed = any(
        i.program in ("find", "fd") and (i.program == "fd" or _NARROWING.intersection(i.argv))
        for i in action.invocations
    )
    for path in sorted(spelled):
        if is_shown(path.replace(BELOW, "")) and not (path.endswith(BELOW) and is_narrowed):
            folder, pathspecs = _as_pathspecs(action, path.replace(BELOW, "**"))
            yield Discard(invocation.text, folder, pathspecs, (*_EVERYTHING, "history"))


def _as_pathspecs(action: Action, path: str) -> tuple[str, list[str]]:
    """A path that the shell would expand, from the last folder that it spells out."""
    import os

    names = path.rstrip("/").split("/")
    is_literal = os.path.lexists(path)
    globbed = (at for at, name in enumerate(names) if not is_literal and set(name) & set("*?["))
    first = next(globbed, None)
    if first is None and os.path.isdir(path) and not os.path.islink(path):
        return action.context._resolve(path), ["."]
    if first is None:
        return action.context._resolve("/".join(names[:-1]) or "/"), [f":(literal){names[-1]}"]
    pattern = "/".join(names[first:])
    # To the shell, though not to git, `*` leaves out names that start with a dot.
    pattern = f"[!.]{pattern}" if names[first] == "*" else pattern
    folder = action.context._resolve("/".join(names[:first]) or "/")
    return folder, [f":(glob){pattern}", f":(glob){pattern}/**"]


def _git_call(action: Action, invocation: Invocation) -> tuple[str, Options, str]:
    import os

    from seams_gate._programs.git import global_options

    leading = global_options(invocation.argv[1:])
    name, *args = leading.operands or [""]
    known = "-b= -B= -c= -C= -e= -m= -s= --exclude= --message= --orphan= --source= --conflict="
    folder = os.path.join(invocation.directory or ".", *leading.values("-C"))
    options = Options(args, known, abbreviates=True)
    if not invocation.is_literal and name in ("checkout", "restore", "clean", "rm"):
        options.operands = [":/" if "$" in word else word for word in options.operands]
    return name, options, action.context._resolve(folder)


def _by_git(action: Action, text: str, name: str, options: Options, folder: str) -> list[Discard]:
    import os

    operands, is_forced = options.operands, options.has("-f --force --discard-changes")
    if name == "checkout" and not options.has("-b -B --orphan --detach --ours --theirs -m"):
        after = options.after_dashes
        if after is None:
            is_path = operands and (
                operands[0] == ":/"
                or "*" in operands[0]
                or os.path.lexists(os.path.join(folder, operands[0]))
            )
            paths = operands if is_path else operands[1:]
        else:
            paths = operands[len(operands) - len(after) :]
        if paths:
            return [Discard(text, folder, paths, ["unstaged"] if paths == operands else _TRACKED)]
    if (name == "reset" and options.has("--hard")) or (
        name in ("checkout", "switch", "checkout-index") and is_forced
    ):
        return [Discard(text, folder, [":/"], _TRACKED)]
    if name == "restore" and (options.has("-W --worktree") or not options.has("-S --staged")):
        kinds = _TRACKED if options.has("-S --staged") else ["unstaged"]
        return [] if options.has("--ours --theirs") else [Discard(text, folder, operands, kinds)]
    if name == "rm" and is_forced and not options.has("--cached"):
        return [Discard(text, folder, operands, _TRACKED)]
    if name == "clean":
        kinds = ["ignored"] * options.has("-x -X") + ["untracked"] * (not options.has("-X"))
        spared = [
            f":(exclude,glob)**/{pattern.strip('/')}{below}"
            for pattern in options.values("-e --exclude")
            for below in ("", "/**")
        ]
        return [Discard(text, folder, [*(operands or ["."]), *spared], kinds)]
    if name == "worktree" and operands[:1] == ["remove"] and operands[1:]:
        tree = action.context._resolve(os.path.join(folder, operands[1]))
        # git also takes a worktree by the end of its path.
        named = (t for t in action.context.worktrees if t == tree or t.endswith(f"/{operands[1]}"))
        return [Discard(text, t, [":/"], _EVERYTHING if is_forced else ["ignored"]) for t in named]
    if name == "stash" and operands[:1] in (["drop"], ["clear"]):
        stash = "*" if operands[0] == "clear" else [*operands[1:], "0"][0]
        return [Discard(text, folder, stashes=f"stash@{{{stash}}}" if stash.isdigit() else stash)]
    return []
