"""The `seams` commands that need no permission prompt. None runs a repository's code."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate.actions import Action
    from seams_plugin.session.hook import Hook

# Each command with all the options that it may have. `=` marks one that takes a value.
_VIEWS = {
    "": "--version",
    "status": "",
    "stage": "--markdown --require= --commit= --base=",
    "checks": "--all",
    "explain": "",
    "review list": "",
    "review brief": "--axis= --commit= --base=",
    "progress show": "",
    "ticket list": "",
    "ticket next": "",
    "ticket show": "",
    "worktree list": "",
    "findings list": "--path= --class= --rejected",
    "findings classes": "",
    "findings check": "",
    "mentor show": "",
}
_NOTES = {
    "progress note": "--decision= --assumption= --question= --finding= --resolve= --replace= "
    "--sensitive= --next= --agreed --keep-out-of-git",
    "progress set": "--status= --stage= --next= --ticket= --candidate=",
    "ticket claim": "",
    "findings add": "--class= --path= --source= --severity=",
}
_ANY_COMMAND = "--json --help -h -C="
_WITHOUT_OPERANDS = ("", "stage")  # a word after these is another subcommand
# Words in which the shell expands nothing, and that hold no operator.
_LONE = r"""(?:[A-Za-z0-9_./:,=+@%-]|'[^']*'|"[^"$`\\]*"|[ \t]|\\\n)*"""
_LONGEST = 20_000


def only_looks_or_notes(hook: Hook, action: Action) -> bool:
    line = (action.command or "").strip()
    if len(line) > _LONGEST or len(action.invocations) != 1 or not re.fullmatch(_LONE, line):
        return False
    argv, cwd = action.invocations[0].argv, action.context.cwd
    # A variable or a wrapper in front is not among the invocation's words.
    if line.split()[0].strip("'\"") != argv[0] or not _is_ours(hook, argv[0], cwd):
        return False
    name, folder = _read(list(argv[1:]), cwd)
    if name is None or action.locate(os.path.join(os.path.realpath(folder), "_")) is None:
        return False
    return name in _VIEWS or (not hook.origin.is_planning and not _links_out(folder))


def _read(words: list[str], folder: str) -> tuple[str | None, str]:
    """The listed command that the words are, if they are one, and where it would run."""
    while words[:1] == ["-C"] and words[1:]:
        folder, words = os.path.join(folder, words[1]), words[2:]
    listed = {**_VIEWS, **_NOTES}
    name = next(name for n in (2, 1, 0) if (name := " ".join(words[:n])) in listed)
    options = f"{listed[name]} {_ANY_COMMAND}".split()
    rest = iter(words[len(name.split()) :])
    for word in rest:
        option, equals, value = word.partition("=") if word.startswith("--") else (word, "", "")
        if f"{option}=" in options:
            value = value if equals else next(rest, "")
            folder = os.path.join(folder, value) if option == "-C" else folder
        elif word not in options and (word.startswith("-") or name in _WITHOUT_OPERANDS):
            return None, folder
    return name, folder


def _is_ours(hook: Hook, program: str, cwd: str) -> bool:
    """The host adds the plugin's `bin` to the end of PATH, so any other `seams` there wins."""
    ours = os.path.realpath(os.path.join(hook.plugin_root, "bin/seams"))
    folders = [""] if "/" in program else os.environ.get("PATH", "").split(os.pathsep)
    places = (os.path.join(cwd, folder, program) for folder in folders)
    found = next((place for place in places if os.access(place, os.X_OK)), None)
    return os.path.realpath(found) == ours if found else program == "seams"


def _links_out(folder: str) -> bool:
    """A link among the plans could lead a note to any of the user's files."""
    from seams_facts.repository import find_repository

    repository = find_repository(folder)
    plans = os.path.join(repository.root if repository else folder, ".scratch")
    entries = (
        os.path.join(at, name) for at, dirs, files in os.walk(plans) for name in dirs + files
    )
    return os.path.islink(plans) or any(map(os.path.islink, entries))
