"""Commands that create, copy, move and remove files."""

from __future__ import annotations

from seams_gate._line.disk import has_wildcard
from seams_gate._line.reach import matches
from seams_gate._line.state import NAME, UNSHOWN
from seams_gate._programs.options import Options, files
from seams_gate._programs.rows import valued, writer
from seams_gate._programs.rule import (
    Links,
    MakesFolder,
    Opaque,
    Prints,
    Removes,
    Rewrites,
    Succeeds,
    Writes,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_TARGET = "-t --target-directory"
_COPYING = valued(f"{_TARGET} -S --suffix")


def _rm(call: Call) -> Effects:
    """removes its operands"""
    options = Options(call.args, abbreviates=True)
    removal = Removes(*options.operands)
    takes_folders = call.name not in ("rm", "unlink", "rmdir")
    removal.whole_tree = takes_folders or options.has("-r -R --recursive")
    yield removal
    if options.has("-f --force"):
        yield Succeeds()


def _mkdir(call: Call) -> Effects:
    """creates its operands, unless they exist"""
    options = Options(call.args, "-m= --mode=", abbreviates=True)
    with_parents = options.has("-p --parents") or call.name == "mkdirp"
    is_sure = True
    for path in options.operands:
        parent = path.rstrip("/").rpartition("/")[0] or ("/" if path.startswith("/") else ".")
        if call._is_folder(path):
            is_sure = is_sure and with_parents
        elif (with_parents or call._is_folder(parent)) and not call._exists(path):
            yield MakesFolder(path)
        else:
            is_sure = False
            yield Writes(path, verb="creates")
    if is_sure:
        yield Succeeds()


def landings(call: Call, options: Options) -> list[tuple[str, str]]:
    """Each source of a copy, a move or a link, with the path where it lands."""
    sources, target = options.operands, options.value(_TARGET)
    into_folder = bool(target)
    if not target and len(sources) > 1:
        *sources, target = sources
        into_folder = len(sources) > 1 or target.endswith("/") or call._is_folder(target)
        into_folder = into_folder and not options.has("-T --no-target-directory")
    elif not target:
        # One operand that stands for several ends in the target.
        return [(word, word) for word in sources if UNSHOWN in word or has_wildcard(word)]
    if not into_folder:
        return [(sources[0], target)]
    keeps_path = options.has("--parents --relative")
    if not keeps_path:
        sources = [
            match for source in sources for match in matches(call._disk, source, call._state)
        ]
    return [(source, f"{target}/{source if keeps_path else _name(source)}") for source in sources]


def _name(source: str) -> str:
    name = source.rstrip("/").rpartition("/")[2]
    return (
        NAME
        if UNSHOWN in name or has_wildcard(name.replace("[", ""))
        else "."
        if name == ".."
        else name
    )


def _carried_link(call: Call, source: str, landing: str) -> Effects:
    """A link that is moved, or copied as a link, still leads where it did."""
    absolute = call._absolute(source)
    target = call._disk.resolve(absolute)
    if target != call._disk.resolve(absolute, follow=False):
        yield Links(landing, target)


def _cp(call: Call) -> Effects:
    """writes where each source lands"""
    options = Options(call.args, _COPYING, abbreviates=True)
    is_recursive = options.has("-r -R -a --recursive --archive")
    for source, landing in landings(call, options):
        if options.has("-s -l --symbolic-link --link"):
            yield Links(landing, call._absolute(source))
        elif is_recursive and call._is_folder(source) and call._is_folder(_parent(landing)):
            yield MakesFolder(landing, verb="writes")
            yield Succeeds()
        else:
            yield Writes(landing)
        if is_recursive or options.has("-P -d --no-dereference"):
            yield from _carried_link(call, source, landing)


def _parent(path: str) -> str:
    folder, slash, _ = path.rstrip("/").rpartition("/")
    return folder or slash or "."


def _mv(call: Call) -> Effects:
    """removes each source, and writes where it lands"""
    for source, landing in landings(call, Options(call.args, _COPYING, abbreviates=True)):
        link = list(_carried_link(call, source, landing))
        if not link and call._is_folder(source):  # so that links inside it are still followed
            link = [Links(landing, call._absolute(source))]
        yield Removes(source, verb="moves")
        yield from link or [Writes(landing)]


def _ln(call: Call) -> Effects:
    """creates a link, which later commands in the line are followed through"""
    options = Options(call.args, _COPYING, abbreviates=True)
    if len(options.operands) == 1 and not options.has(_TARGET):
        options.operands.append(".")
    if options.has("-n -h --no-dereference") and _is_link(call, options.operands[-1:]):
        options.given.append(("-T", None))
    is_as_written = options.has("-s --symbolic") and not options.has("-r --relative")
    for source, landing in landings(call, options):
        yield Links(landing, source if is_as_written else call._absolute(source))


def _is_link(call: Call, paths: list[str]) -> bool:
    return any(list(_carried_link(call, path, path)) for path in paths)


def _install(call: Call) -> Effects:
    """writes where each source lands, or the folders after `-d`"""
    known = _COPYING + valued("-m -o -g --mode --owner --group")
    options = Options(call.args, known, abbreviates=True)
    if options.has("-d --directory"):
        return [MakesFolder(*options.operands)]
    return [Writes(landing) for _, landing in landings(call, options)]


def _chmod(call: Call) -> Effects:
    """changes its operands after the mode or the owner"""
    # A mode such as -x looks like an option.
    args = ["mode" if arg[:1] == "-" and arg[1:2] in tuple("rwxXst") else arg for arg in call.args]
    options = Options(args, "--reference= --from=", abbreviates=True)
    paths = options.operands[0 if options.has("--reference") else 1 :]
    return [Rewrites(*paths) if options.has("-R --recursive") else Writes(*paths, verb="changes")]


def _touch(call: Call) -> Effects:
    """writes its operands"""
    options = Options(call.args, valued("-d -r -t -A --date --reference"), abbreviates=True)
    yield Writes(*files(options.operands))
    if all(call._is_folder(_parent(path)) for path in options.operands):
        yield Succeeds()


def _tee(call: Call) -> Effects:
    """writes its operands"""
    paths = Options(call.args).operands
    yield Writes(*paths)
    if call.stdin is not None:
        for path in paths:
            call._disk.remember(path, call.stdin, call._state)
        yield Prints(call.stdin)


def _dd(call: Call) -> Effects:
    """writes the file after `of=`"""
    return [Writes(*(arg[3:] for arg in call.args if arg.startswith("of=")))]


def _is_remote(path: str) -> bool:
    return ":" in path.partition("/")[0]


def _rsync(call: Call) -> Effects:
    """writes a local destination, unless `--dry-run`"""
    known = """-e -f -B -T -M --rsh --exclude --include --filter --exclude-from --include-from
    --files-from --log-file --backup-dir --suffix --chmod --chown --bwlimit --timeout --port
    --link-dest --max-size --min-size --temp-dir --rsync-path --out-format --write-batch"""
    is_scp = call.name == "scp"
    options = Options(call.args, valued("-P -i -o -F -l -c -J -S" if is_scp else known))
    yield Writes(*options.values("--log-file --write-batch"))
    if any(map(_is_remote, options.operands)) or options.has("-e --rsh"):
        yield Opaque("reaches another machine")
    if options.has("-n --dry-run --list-only") or len(options.operands) < 2:
        return
    *sources, target = options.operands
    if options.has("--remove-source-files"):
        yield Removes(*(source for source in sources if not _is_remote(source)))
    if _is_remote(target):
        return
    deletes = any(name.startswith("--del") for name, _ in options.given)
    yield Writes(*options.values("--backup-dir"))
    for source in sources:
        is_inside = (target.endswith("/") or call._is_folder(target)) and not source.endswith("/")
        landing = f"{target}/{_name(source.rpartition(':')[2])}" if is_inside else target
        yield Rewrites(landing) if deletes else Writes(landing)


def _rename(call: Call) -> Effects:
    """renames its operands, unless `-n`"""
    options = Options(call.args, "-e= -E=")
    if not options.has("-n --no-act --nono --dry-run --help --version"):
        is_perl = options.operands[:1] and options.operands[0][:2] in ("s/", "y/", "s|", "s#")
        skipped = 0 if options.has("-e -E") else 1 if is_perl or len(options.operands) < 3 else 2
        yield Removes(*options.operands[skipped:] or [UNSHOWN], verb="renames")


def _split(call: Call) -> Effects:
    """writes pieces under its prefix"""
    known = "-a -b -C -l -n -t -p -f --bytes --lines --number --suffix-length --prefix --filter"
    options = Options(call.args, valued(f"{known} --line-bytes --additional-suffix --digits"))
    prefix = (
        options.value("-f --prefix", "xx")
        if call.name == "csplit"
        else [*options.operands[1:], "x"][0]
    )
    if not options.has("--help --version"):
        yield Opaque() if options.has("--filter") else Writes(prefix + NAME)


def _attributes(call: Call) -> Effects:
    """changes its last operand, unless it only lists"""
    if call.name != "xattr" or Options(call.args).has("-w -d -c"):
        yield Writes(*call.args[1:][-1:], verb="changes")


_ALL = slice(None)

RULES: dict[str, Rule] = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "trash", "trash-put", "rimraf", "del-cli"), _rm),
    **dict.fromkeys(("chmod", "chown", "chgrp", "chflags"), _chmod),
    **dict.fromkeys(("chattr", "setfacl", "setfattr", "xattr"), _attributes),
    **dict.fromkeys(("mkdir", "mkdirp"), _mkdir),
    **dict.fromkeys(("ln", "link"), _ln),
    **dict.fromkeys(("rsync", "scp"), _rsync),
    **dict.fromkeys(("split", "csplit"), _split),
    **dict.fromkeys(("tee", "sponge"), _tee),
    "cp": _cp,
    "dd": _dd,
    "ditto": writer(operands=slice(-1, None)),
    "fallocate": writer(known="-l -o --length --offset", operands=_ALL),
    "install": _install,
    "mkfifo": writer(known="-m --mode", operands=_ALL),
    "mknod": writer(known="-m --mode", operands=slice(1)),
    "mv": _mv,
    "rename": _rename,
    "shred": writer(known="-n -s --iterations --size", operands=_ALL),
    "touch": _touch,
    "truncate": writer(known="-s -r --size --reference", operands=_ALL),
}
