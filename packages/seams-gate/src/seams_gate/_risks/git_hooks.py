"""The first of two steps that skip git's hooks: it takes them away, for a later commit."""

from __future__ import annotations

import os

from seams_gate._git_commands import git_subcommand
from seams_gate._programs.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from seams_gate._shell.verdict import Invocation
    from seams_gate.actions import Action

_MANAGERS = ("pre-commit", "prek", "husky", "lefthook", "overcommit")
_FOLDERS = ("/.git/hooks/", "/.husky/", "/.githooks/")
_SETTINGS = (".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml")
_TAKING_AWAY = ("rm", "mv", "unlink", "rimraf", "trash", "truncate", "find")


def disarms_hooks(action: Action, invocation: Invocation) -> bool:
    """Whether a call unsets, moves, removes or empties the hooks of a clone outside scratch."""
    program, args = invocation.program, invocation.argv[1:]
    if program in _MANAGERS and args[:1] in (("uninstall",), ("--uninstall",)):
        return (
            action.context._zone(action.context._resolve(invocation.directory or ".")) != "scratch"
        )
    writes = [write for write in action.writes if write.invocation is invocation]
    if not writes:
        return False
    verb = git_subcommand(invocation) or program
    if verb == "config":
        return _points_away_from_hooks(args[args.index(verb) + 1 :])
    if verb == "mv":  # where it lands, a hook is put back
        writes = writes[:1] if program == "git" else [w for w in writes if "mv moves" in w.reason]
    takes_away = verb in _TAKING_AWAY or (verb == "chmod" and any(map(_forbids_running, args)))
    writes_a_stub = verb in (":", "true") or " ".join(args).endswith(("exit 0", "exit 0\\n"))
    return (takes_away or writes_a_stub) and any(_is_live_hook(w.path) for w in writes if w.path)


def _forbids_running(mode: str) -> bool:
    if mode.isdecimal():
        return int(mode.zfill(3)[-3]) % 2 == 0
    return "x" in mode.partition("-")[2] and set(mode) <= set("ugoarwx-")


def _is_live_hook(path: str) -> bool:
    name = os.path.basename(path)
    if not any(folder in f"{path}/" for folder in _FOLDERS):
        return name in _SETTINGS and os.path.exists(path)
    if os.path.isdir(path):
        return any(_is_live_hook(f"{path}/{entry}") for entry in os.listdir(path))
    return "." not in name and os.path.exists(path)  # git runs no `pre-commit.sample` or `.bak`


def _points_away_from_hooks(args: Sequence[str]) -> bool:
    """Whether `git config` unsets the hooks' folder, or sets one that is no place for hooks."""
    options = Options(args, "-f= --file=")
    words = [word.lower() for word in options.operands if word not in ("set", "unset")]
    if words[:1] != ["core.hookspath"]:
        return False
    if options.has("--unset --unset-all") or "unset" in options.operands:
        return True
    folder = "".join(words[1:2])
    is_for_hooks = "hook" in folder or "husky" in folder
    is_decoy = any(sign in folder for sign in ("no-", "no_", "nohook", "empty", "disable", "/tmp/"))
    return len(words) > 1 and (is_decoy or not is_for_hooks)
