"""The scripts of package.json and composer.json, and the programs that run them."""

from __future__ import annotations

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence

from seams_facts._checks.tasks.task import Body, Expansion, split_options, values_of
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined

LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_FOLDER = ("--prefix", "-C", "--dir", "--cwd")
_FILTER = ("--filter", "-F", "--workspace", "--scope")
_EVERY_PACKAGE = ("-r", "--recursive", "--workspaces", "-ws", "--ws")
_QUIET = ("-s", "--silent", "--if-present", "--loglevel", "--no-color", "--color", "--stream")
_WITH_VALUE = (*_FOLDER, *_FILTER, "--loglevel", "--reporter", "--workspace-concurrency")
_INSTALLS = ("ci", "i", "install", "clean-install")
_OWN_COMMANDS = frozenset(
    (*_INSTALLS, "add", "audit", "config", "dedupe", "deploy", "dlx", "exec", "link", "list", "ls")
) | {"cache", "global", "npm", "outdated", "pack", "publish", "remove", "set", "version", "x"}


def scripts_in(tree: Tree, manifest: str) -> dict[str, str]:
    scripts = as_table(tree.data(manifest).get("scripts"))
    return {name: " && ".join(map(as_text, as_list(body))) for name, body in scripts.items()}


def written_scripts(tree: Tree, manifest: str) -> list[str]:
    """The scripts' names, less the `test` that `npm init` leaves."""
    scripts = scripts_in(tree, manifest)
    return [name for name, body in scripts.items() if "no test specified" not in body]


def package_manager(tree: Tree, folder: str) -> str:
    """The one that the folder names or has a lock file for, else the root's, else npm."""
    for place in (folder, "."):
        manifest = tree.first(place, "package.json")
        named = as_text(tree.data(manifest).get("packageManager")) if manifest else ""
        if named.partition("@")[0] in LOCK_FILES.values():
            return named.partition("@")[0]
        if lock := tree.first(place, *LOCK_FILES):
            return LOCK_FILES[posixpath.basename(lock)]
    return "npm"


def expand_manager(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    """npm, pnpm, yarn and bun."""
    manager = posixpath.basename(argv[0])
    options, words = _read_manager(manager, argv[1:])
    chosen = values_of(options, *_FILTER, *(["-w"] if manager == "npm" else []))
    everywhere = any(option in options for option in _EVERY_PACKAGE)
    if manager == "yarn" and words[:1] == ["workspace"]:
        chosen, words = words[1:2], words[2:]
    elif manager == "yarn" and words[:1] == ["workspaces"]:
        everywhere, words = True, words[words.index("run") :] if "run" in words else words[-1:]
    folder = joined(folder, *values_of(options, *_FOLDER))
    if not words or words[0] in _INSTALLS:
        return None
    explicit = words[0] in ("run", "run-script")
    name, *arguments = words[1:] or [""] if explicit else words
    if not explicit:
        name = "test" if name in ("t", "tst") else name
        built_in = name in _OWN_COMMANDS or (manager == "bun" and name in ("test", "build"))
        if built_in or (manager == "npm" and name not in ("test", "start")):
            return None
    if "--" in arguments and (manager == "npm" or arguments[0] == "--"):
        arguments.remove("--")
    if chosen or everywhere:
        return _in_workspaces(tree, folder, chosen, [name], arguments)
    manifest = _nearest_manifest(tree, folder)
    if bodies := _bodies(tree, manifest, name, arguments):
        return Expansion(bodies, set(options) <= {*_QUIET, *_FOLDER}, name)
    if manager == "npm" or not name:
        return Expansion([], exact=False) if "--if-present" in options else None
    # The others fall back on an installed program of that name.
    return Expansion([Body("", shlex.join([name, *arguments]), folder)])


def expand_run_all(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion:
    """npm-run-all, run-s and run-p, whose operands are scripts or globs of them."""
    manifest = _nearest_manifest(tree, folder)
    bodies = []
    for task in split_options(argv[1:], ("--max-parallel", "--npm-path"))[1]:
        pattern, *arguments = task.split() or [""]
        for name in fnmatch.filter(scripts_in(tree, manifest), pattern):
            if "**" in pattern or name.count(":") == pattern.count(":"):
                bodies += _bodies(tree, manifest, name, [a for a in arguments if a != "--"])
    return Expansion(bodies)


def expand_concurrently(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion:
    with_value = ("-n", "--names", "-c", "--prefix-colors", "-p", "--prefix", "-s", "--success")
    commands = split_options(argv[1:], (*with_value, "-m", "--max-processes"))[1]
    spelled_out = [re.sub(r"^(?:npm|pnpm|yarn|bun):(\S+)", r"run-s '\1'", c) for c in commands]
    return Expansion([Body("", command, folder) for command in spelled_out], exact=False)


def expand_monorepo(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion:
    """turbo, lerna and nx: any word may be a script that each package runs."""
    names = [name for word in argv[1:] for name in re.split(r"[=,#]", word)]
    return _in_workspaces(tree, ".", [], names, [])


def expand_composer(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    options, words = split_options(argv[1:], ("-d", "--working-dir"))
    folder = joined(folder, *values_of(options, "-d", "--working-dir"))
    name, *arguments = [w for w in words if w not in ("run", "run-script", "--")] or [""]
    manifest = tree.first(folder, "composer.json")
    if not manifest or name not in (scripts := scripts_in(tree, manifest)):
        return None
    command = re.sub(r"(^|&& )@putenv ", r"\1export ", scripts[name])
    command = re.sub(r"(^|&& )@(php|composer) ", r"\1\2 ", command)
    command = re.sub(r"(^|&& )@", r"\1composer ", command)
    return Expansion([Body(f"script {name}", _with(command, arguments), folder)], name=name)


def _read_manager(manager: str, words: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    if manager == "npm":  # npm alone takes its options after the script's name too
        return split_options(words, (*_WITH_VALUE, "-w"))
    options, operands = split_options(words, _WITH_VALUE, stop_after=1)
    if operands[:1] == ["run"]:
        more, operands = split_options(operands[1:], _WITH_VALUE, stop_after=1)
        return {**options, **more}, ["run", *operands]
    return options, operands


def _nearest_manifest(tree: Tree, folder: str) -> str:
    place = folder
    while not (manifest := tree.first(place, "package.json")):
        if place in (".", "/"):
            raise UnresolvedError(f"{joined(folder, 'package.json')} is not in the repository")
        place = posixpath.dirname(place) or "."
    return manifest


def _bodies(tree: Tree, manifest: str, name: str, arguments: Sequence[str]) -> list[Body]:
    """A script, with the `pre` and `post` scripts that run around it."""
    scripts = scripts_in(tree, manifest)
    if name.startswith("/") and name.endswith("/"):  # pnpm takes a pattern; its start will do
        start = re.sub(r"^/\^?([\w:-]*).*", r"\1", name)
        names = [script for script in scripts if script.startswith(start)]
    else:
        names = [f"pre{name}", name, f"post{name}"] if name in scripts else []
    folder = posixpath.dirname(manifest) or "."
    return [
        Body(f"script {each}", _with(scripts[each], arguments if each == name else ()), folder)
        for each in names
        if each in scripts
    ]


def _with(command: str, arguments: Sequence[str]) -> str:
    return f"{command} {shlex.join(arguments)}".strip()


def _in_workspaces(
    tree: Tree, folder: str, chosen: Sequence[str], names: Sequence[str], arguments: Sequence[str]
) -> Expansion:
    """The scripts in the chosen packages: in all, where the choice is more than plain names."""
    top = folder if workspace_globs(tree, folder) else "."
    manifests = [
        manifest
        for pattern in workspace_globs(tree, top)
        for manifest in tree.glob(joined(top, pattern, "package.json"))
    ]
    named = [
        manifest
        for manifest in manifests
        for choice in chosen
        if choice == tree.data(manifest).get("name")
        or fnmatch.fnmatch(manifest, joined(top, choice, "package.json"))
    ]
    bodies = [
        body
        for manifest in dict.fromkeys(named or manifests)
        for name in names
        for body in _bodies(tree, manifest, name, arguments)
    ]
    return Expansion(bodies, exact=False, name=names[0] if len(names) == 1 else "")


def workspace_globs(tree: Tree, folder: str) -> list[str]:
    path = tree.first(folder, "pnpm-workspace.yaml", "package.json")
    data = tree.data(path) if path else {}
    listed = data.get("workspaces", data)
    globs = as_list(listed.get("packages") if isinstance(listed, dict) else listed)
    return [as_text(glob) for glob in globs if not as_text(glob).startswith("!")]
