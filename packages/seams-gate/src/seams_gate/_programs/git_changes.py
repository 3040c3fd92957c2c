"""The git subcommands that can change a repository, and the forms in which they do not."""

from __future__ import annotations

from seams_gate._line.nodes import names
from seams_gate._line.state import UNSHOWN
from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued, within
from seams_gate._programs.rule import Housekeeping, Opaque, Removes, Script, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from seams_gate._programs.rule import Call, Effects

COMMIT_OPTIONS = valued(
    "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer"
)
COMMIT_OPTIONS += " -S? -u?"
PUSH_OPTIONS = "-o= --push-option= --repo= --receive-pack= --exec= --force"
_FILTERS = "--contains --no-contains --merged --no-merged --points-at"
_LISTING = valued("--sort --format") + " --color --column"

# Their first operand says what they do. These only read; "-" stands for no operand.
_READING_VERBS = {
    "bisect": "- log view visualize terms help",
    "lfs": "- ls-files status env version logs locks",
    "notes": "- list show get-ref",
    "remote": "- show get-url",
    "rerere": "status diff remaining",
    "sparse-checkout": "- list check-rules",
    "stash": "list show",
    "submodule": "- status summary",
    "worktree": "- list",
}
_HOUSEKEEPING = names(
    """am cherry-pick fast-import filter-branch filter-repo merge mergetool pull rebase reset
    revert subtree switch update-ref"""
)
# They store or pack objects and leave every file, ref and index entry as it is.
_OBJECTS_ONLY = names(
    """commit-graph commit-tree fast-export fsck gc hash-object help maintenance merge-tree mktag
    mktree multi-pack-index pack-refs prune repack request-pull write-tree"""
)


class GitCall:
    def __init__(self, call: Call, leading: Options, words: list[str], as_read: Effects) -> None:
        self.call = call
        self.name, *self.args = words
        self.git_dir = leading.value("--git-dir") or call._variable("GIT_DIR") or "."
        self.work_tree = leading.value("--work-tree") or call._variable("GIT_WORK_TREE") or "."
        self.as_read = as_read  # its effects, if this form of it only reads

    def options(self, known: str = "") -> Options:
        return Options(self.args, known, abbreviates=True)

    def changes_refs(self) -> list[Writes]:
        return [Housekeeping(self.git_dir, verb=f"{self.name} changes the repository in")]

    def changes_tree(self) -> list[Writes]:
        return [Housekeeping(self.git_dir, self.work_tree, verb=f"{self.name} changes")]

    def edits(self, paths: list[str], kind: type[Writes] = Writes) -> list[Writes]:
        """A change to the files that these pathspecs name."""
        named = [UNSHOWN if path.startswith(":") else path for path in paths]
        moved = self.work_tree != "." or not named
        edit = kind(*([self.work_tree] if moved else named), verb=f"{self.name} changes")
        is_apart = moved or self.git_dir != "." or all(path.startswith("/") for path in named)
        return [edit, *(self.changes_refs() if is_apart else [])]


def git_effects(git: GitCall, directory: str) -> Effects:
    if git.name in _SUBCOMMANDS:
        effects = _SUBCOMMANDS[git.name](git)
    elif git.name in _READING_VERBS:
        effects = _by_verb(git)
    elif git.name in _HOUSEKEEPING:
        only_looks = git.args[:1] in (["--show-current-patch"], ["--analyze"]) or (
            git.name in ("pull", "filter-repo") and "--dry-run" in git.args
        )
        effects = [Opaque()] if only_looks else [*git.changes_tree(), *_exec_scripts(git)]
    elif git.name == "maintenance" and git.args[:1] in (["register"], ["start"], ["unregister"]):
        effects = git.changes_refs()
    elif git.name in _OBJECTS_ONLY:
        effects = [Opaque(f"{git.name} may store objects or start a program")]
    else:
        effects = [Opaque(f"{git.name} may be an alias or an extension"), *_said_by(git)]
    return within(directory, effects)


def _said_by(git: GitCall) -> Effects:
    from seams_gate._programs.intent import script_intent

    return script_intent(git.call, git.args)


def _exec_scripts(git: GitCall) -> Effects:
    scripts = git.options("-x= --exec=").values("-x --exec") if git.name == "rebase" else []
    return [Script(script, keeps_status=False) for script in scripts]


def _by_verb(git: GitCall) -> Effects:
    options = git.options("-m= --message= --ref= -b= -B= --reason=")
    has_verb = git.name != "stash" or not "".join(git.args[:1]).startswith("-")
    verb, *operands = (options.operands if has_verb else []) or ["-"]
    if verb in _READING_VERBS[git.name].split():
        yield from git.as_read
    elif verb == "prune" and options.has("-n --dry-run"):
        return
    elif (git.name, verb) in (("remote", "update"), ("remote", "prune"), ("lfs", "fetch")):
        yield Opaque("moves remote-tracking refs")
    elif (git.name, verb) == ("stash", "create"):
        yield Opaque("stash create stores objects")
    elif (git.name, verb) == ("submodule", "foreach"):
        script = Options(git.args[git.args.index(verb) + 1 :], in_order=True).operands
        yield Script(" ".join(script), keeps_status=False)
    else:
        yield from git.changes_refs() if git.name in ("remote", "notes") else git.changes_tree()
        if git.name == "worktree" and verb in ("add", "move", "remove"):
            yield Housekeeping(*operands[: 1 + (verb == "move")], verb="worktree changes")


def _add(git: GitCall) -> Effects:
    if git.options().has("-n --dry-run") or git.args in (["--refresh"], ["-q", "--refresh"]):
        return []
    index = git.call._variable("GIT_INDEX_FILE")
    return [Writes(index)] if index and not git.options().has("-u") else git.changes_refs()


def _commit(git: GitCall) -> Effects:
    if not git.options(COMMIT_OPTIONS).has("--dry-run --short --porcelain --long"):
        yield from git.changes_refs()


def _push(git: GitCall) -> Effects:
    options = git.options(PUSH_OPTIONS)
    if options.has("-n --dry-run"):
        return [Opaque("runs the pre-push hook")]
    # Even from scratch, a named remote may be the project or what it shares with others.
    remote = "".join(options.operands[:1])
    if remote.startswith(("/", "./", "../")):
        return [*git.changes_refs(), Housekeeping(remote, verb="push changes")]
    context = git.call._disk.context
    here = git.call._disk.resolve(git.call._absolute(git.git_dir))
    is_in_scratch = context is not None and context._zone(here) == "scratch"
    pushed = Housekeeping(UNSHOWN, verb="push changes")
    pushed.unshown = "a remote"
    return [pushed] if is_in_scratch else git.changes_refs()


def _fetch(git: GitCall) -> Effects:
    options = git.options(valued("--depth --deepen -j --jobs --filter -o --refmap") + " --prune")
    if options.has("--dry-run"):
        return []
    targets = [spec.partition(":")[2] for spec in options.operands[1:]]
    moves_tags = options.has("-t --tags -P --prune-tags")
    if moves_tags or any(target and not target.startswith("refs/remotes/") for target in targets):
        return git.changes_refs()
    return [Opaque("moves remote-tracking refs")]


def _branch(git: GitCall) -> Effects:
    options = git.options(f"{_LISTING} -u= --set-upstream-to= --merged")
    changes = options.has("-d -D -m -M -c -C --delete --move --copy --edit-description")
    changes = changes or options.has("-u --set-upstream-to --unset-upstream")
    lists = options.has(f"-l --list -a --all -r --remotes --show-current {_FILTERS}")
    if changes or (options.operands and not lists):
        yield from git.changes_refs()


def _tag(git: GitCall) -> Effects:
    options = git.options(f"{_LISTING} -m= -F= -u= --message= --file= -n?")
    lists = options.has(f"-l --list -n -v --verify {_FILTERS}")
    if options.has("-d --delete") or (options.operands and not lists):
        yield from git.changes_refs()


def _config(git: GitCall) -> Effects:
    known = valued("-f --file --blob --type -t --default --comment --value") + " --get"
    has_verb = "".join(git.args[:1]) in ("get", "list", "set", "unset", "edit")
    # Without a verb, what follows the name is a value even if it looks like an option.
    options = Options(git.args, known, abbreviates=True, in_order=not has_verb)
    verb = "".join(options.operands[:1])
    changing = "--add --unset --unset-all --replace-all --rename-section --remove-section -e --edit"
    reading = "--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list"
    sets = len(options.operands) > 1 and not options.has(reading) and verb not in ("get", "list")
    if not (sets or verb == "edit" or options.has(changing)):
        return []
    if options.has("--global --system"):
        home = git.call._variable("HOME") or UNSHOWN
        own = git.call._variable("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig"
        return [Writes(own if options.has("--global") else "/etc/gitconfig")]
    return (
        [Writes(*options.values("-f --file"))] if options.has("-f --file") else git.changes_refs()
    )


def _checkout(git: GitCall) -> Effects:
    options = git.options("-b= -B= --orphan= --conflict=")
    paths = options.after_dashes or options.operands[1:] * (not options.has("-b -B --orphan"))
    if not paths and len(options.operands) == 1 and not options.has("-b -B --orphan --detach"):
        path = options.operands[0]
        is_file = "." in path or "/" in path or options.has("--ours --theirs")
        paths = [path] if is_file and git.call._exists(path) else []
    return git.edits(paths) if paths else git.changes_tree() if git.args else []


def _restore(git: GitCall) -> Effects:
    options = git.options("-s= --source= --conflict=")
    index_only = options.has("-S --staged") and not options.has("-W --worktree")
    return git.changes_refs() if index_only else git.edits(options.operands)


def _remove(git: GitCall) -> Effects:
    """`rm`, `mv` and `clean`."""
    options = git.options("-e= --exclude=")
    if options.has("-n --dry-run"):
        return []
    if git.name == "mv" and len(options.operands) > 1:
        from seams_gate._programs.files import landings

        return git.edits([path for pair in landings(git.call, options) for path in pair])
    return git.changes_refs() if options.has("--cached") else git.edits(options.operands, Removes)


def _apply(git: GitCall) -> Effects:
    options = git.options("-p= -C= --directory= --exclude= --include= --whitespace=")
    if options.has("--check --stat --numstat --summary") and not options.has("--apply"):
        return []
    from seams_gate._programs.archives import patched_files

    patch = git.call._text_of([*options.operands, "-"][0])
    paths = [] if options.has("--directory") else patched_files(patch, options.value("-p", "1"))
    return git.changes_refs() if options.has("--cached") else git.edits(paths)


def _clone(git: GitCall) -> Effects:
    known = (
        "-b -o -c -u -j --branch --origin --config --depth --reference --template --filter --jobs"
    )
    options = git.options(valued(f"{known} --separate-git-dir --shallow-since"))
    source, *target = options.operands or [""]
    name = source.rstrip("/").replace(":", "/").rpartition("/")[2].removesuffix(".git")
    yield Housekeeping(
        *target[:1] or [name], *options.values("--separate-git-dir"), verb="clone creates"
    )


def _init(git: GitCall) -> Effects:
    options = git.options(valued("-b --initial-branch --template --object-format --ref-format"))
    return [
        Housekeeping(*options.operands[:1] or [git.git_dir], verb="init creates a repository in")
    ]


def _exports(git: GitCall) -> Effects:
    """`archive`, `format-patch`, `bugreport` and `diagnose`."""
    options = git.options(valued("-o --output --output-directory --format --prefix"))
    prints = git.name == "archive" or options.has("--stdout")
    return [Writes(*options.outputs("-o --output --output-directory") or ["."] * (not prints))]


def _bundle(git: GitCall) -> Effects:
    verb, *operands = git.options().operands or [""]
    return [Writes(*operands[:1])] if verb == "create" and operands[:1] != ["-"] else []


def _reflog(git: GitCall) -> Effects:
    if git.args[:1] in (["expire"], ["delete"], ["drop"]):
        return [] if git.options().has("-n --dry-run") else git.changes_refs()
    return git.as_read


def _symbolic_ref(git: GitCall) -> Effects:
    options = git.options("-m=")
    return git.changes_refs() if options.has("-d --delete") or options.operands[1:] else []


def _replace(git: GitCall) -> Effects:
    options = git.options("--format=")
    return git.changes_refs() if options.operands and not options.has("-l --list") else []


def _merge_file(git: GitCall) -> Effects:
    options = git.options("-L=")
    return [] if options.has("-p --stdout") else [Writes(*options.operands[:1])]


def _trailers(git: GitCall) -> Effects:
    options = git.options("--trailer=")
    return [Writes(*options.operands)] if options.has("--in-place") else []


def _checkout_index(git: GitCall) -> Effects:
    return [Writes(git.options("--prefix=").value("--prefix", git.work_tree))]


_SUBCOMMANDS: dict[str, Callable[[GitCall], Effects]] = {
    **dict.fromkeys(("add", "stage", "update-index", "read-tree"), _add),
    **dict.fromkeys(("rm", "mv", "clean"), _remove),
    **dict.fromkeys(("archive", "format-patch", "bugreport", "diagnose"), _exports),
    "apply": _apply,
    "branch": _branch,
    "bundle": _bundle,
    "checkout": _checkout,
    "checkout-index": _checkout_index,
    "clone": _clone,
    "commit": _commit,
    "config": _config,
    "fetch": _fetch,
    "init": _init,
    "interpret-trailers": _trailers,
    "merge-file": _merge_file,
    "push": _push,
    "reflog": _reflog,
    "replace": _replace,
    "restore": _restore,
    "symbolic-ref": _symbolic_ref,
    "tag": _tag,
}
