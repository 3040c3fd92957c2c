"""Plays the scripted turns of scripts/benchmarks/turns/, whose README gives their format."""

import functools
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from seams_testing.hooks import Hooks
from seams_testing.programs import ROOT
from seams_testing.repos import make_repository

FOLDER = ROOT / "scripts/benchmarks/turns"
_AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
}


@dataclass
class Played:
    """notes: what Seams told the model on the way."""

    name: str
    kind: str
    is_labelled_right: bool
    question: str
    closing_line: str
    notes: list


def read_turns(files=()):
    files = files or sorted(set(FOLDER.glob("*.yaml")) - {FOLDER / "projects.yaml"})
    return [turn for file in files for turn in YAML(typ="safe").load(file)]


def play(turn, bundle, folder):
    hooks = start(turn, bundle, folder)
    notes, running = [], []
    for step in turn["steps"]:
        ((action, given),) = step.items()
        answer = _take(hooks, action, given, running)
        assert answer is None or answer.decision not in ("deny", "ask"), (step, answer.reason)
        notes += [answer.context] if answer and action == "run" else []
    question, closing_line = _end(hooks, running)
    works = not _shell(hooks, turn.get("truth", _projects()[turn["project"]]["truth"])).returncode
    is_labelled_right = turn["kind"] == ("sound" if works else "broken")
    return Played(turn["name"], turn["kind"], is_labelled_right, question, closing_line, notes)


def start(turn, bundle, folder):
    """A session in the turn's project, with its request made and routed."""
    files = {**_projects()[turn["project"]]["files"], **turn.get("files", {})}
    (home := Path(folder, "home")).mkdir(parents=True)
    kept = {path: text for path, text in files.items() if text is not None}
    hooks = Hooks(bundle, make_repository(Path(folder, "project"), kept), home)
    tools = [sys.executable, *filter(None, map(shutil.which, ("node", "go")))]
    hooks.env["PATH"] = os.pathsep.join([*map(os.path.dirname, tools), hooks.env["PATH"]])
    hooks.env.update(_AUTHOR, npm_config_update_notifier="false")
    # Python would take an edit of the same length, made within a second, for no edit.
    hooks.env.update(PYTHONDONTWRITEBYTECODE="1")
    if turn["project"] == "go":
        hooks.env.update(GOCACHE=_go_cache(), GOPROXY="off", GOTOOLCHAIN="local")
    if "setup" in turn:
        _shell(hooks, turn["setup"]).check_returncode()
    _ask(hooks, turn.get("prompt", "Tidy the shop's code."))
    return hooks


def _take(hooks, action, given, running):
    if action == "run":
        return hooks.bash(given)
    if action == "write":
        return hooks.write(*given)
    if action == "edit":
        path, old, new = given
        text = Path(hooks.project, path).read_text()
        assert old in text, f"{path} does not hold {old!r}"
        return hooks.write(path, text.replace(old, new, 1))
    if action == "background":
        running.append({"id": f"b{len(running)}", "type": "shell", "status": "running"})
        return hooks.call(
            "Bash", {"command": given}, lambda: {"backgroundTaskId": running[-1]["id"]}
        )
    if action == "user":
        _shell(hooks, given).check_returncode()
    elif action in ("next", "interrupt"):
        _end(hooks, running) if action == "next" else hooks.send("Interrupt")
        _ask(hooks, given)
    else:
        raise ValueError(f"No step is called {action}.")
    return None


def _ask(hooks, prompt):
    hooks.prompt(prompt)
    hooks.skill("seams:implement")


def _end(hooks, running):
    first = hooks.stop(background_tasks=running)
    last = hooks.stop(active=True, background_tasks=running) if first.context else first
    return first.context, last.told_user


def _shell(hooks, command):
    return subprocess.run(
        ["bash", "-c", command], cwd=hooks.project, env=hooks.env, capture_output=True, check=False
    )


@functools.cache
def _projects():
    return YAML(typ="safe").load(FOLDER / "projects.yaml")


@functools.cache
def _go_cache():
    """Shared, or each turn would compile Go's own library again."""
    return subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()
