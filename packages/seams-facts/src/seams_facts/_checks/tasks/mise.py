"""mise's tasks, in its configuration and as files."""

from __future__ import annotations

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seams_facts._checks.tasks.task import RUNNERS_VALUE, Body, Expansion, split_options
from seams_facts._checks.tree import Tree, UnresolvedError, as_list, as_table, as_text, joined

FILE_NAMES = (
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
)
_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")


def tasks_in(tree: Tree, folder: str) -> dict[str, dict[str, Any]]:
    """Each task as a table, with `source` naming its file."""
    tasks: dict[str, dict[str, Any]] = {}
    for place in (joined(folder, name) for name in _TASK_FOLDERS):
        for path in filter(tree.is_file, tree.glob(f"{place}/*") + tree.glob(f"{place}/*/*")):
            name = posixpath.splitext(path[len(place) + 1 :])[0].replace("/", ":")
            needs = re.findall(r"^# ?\[?MISE\]? depends=(.*)", tree.text(path, limit=4096), re.M)
            tasks[name.removesuffix(":_default")] = {
                "file": posixpath.relpath(path, folder),
                "depends": re.findall(r"[\"']([^\"']+)[\"']", "".join(needs)),
                "source": path,
            }
    for path in filter(tree.is_file, (joined(folder, name) for name in reversed(FILE_NAMES))):
        for name, task in as_table(tree.data(path).get("tasks")).items():
            tasks[name] = {**(task if isinstance(task, dict) else {"run": task}), "source": path}
    return tasks


def expand(
    argv: Sequence[str], folder: str, env: Mapping[str, str], tree: Tree
) -> Expansion | None:
    folder = folder if tasks_in(tree, folder) else "."
    tasks = tasks_in(tree, folder)
    explicit = argv[1:2] in (("run",), ("r",))
    options, words = split_options(argv[1 + explicit :], ("-j", "--jobs"), stop_after=1)
    if not words or not (explicit or _named(tasks, words[0])):
        return None
    calls: list[list[str]] = [[]]
    for word in words:
        if word == ":::":
            calls.append([])
        elif word != "--":
            calls[-1].append(word)
    visited: set[str] = set()
    bodies = [body for call in calls if call for body in _bodies(tasks, call, folder, visited)]
    return Expansion(bodies, len(words) == 1 and not options, words[0])


def _named(tasks: Mapping[str, dict[str, Any]], pattern: str) -> list[str]:
    return fnmatch.filter(tasks, pattern) or [
        name for name, task in tasks.items() if pattern in as_list(task.get("alias"))
    ]


def _bodies(
    tasks: Mapping[str, dict[str, Any]], call: Sequence[str], folder: str, visited: set[str]
) -> Iterator[Body]:
    if not (names := _named(tasks, call[0])) and "*" not in call[0]:
        raise UnresolvedError(f"mise's task {call[0]} is not in the repository's own files")
    for name in names:
        if name in visited:
            continue
        visited.add(name)
        task = tasks[name]
        runs = [f"./{as_text(task['file'])}"] if "file" in task else as_list(task.get("run"))
        others = [*as_list(task.get("depends")), *as_list(task.get("depends_post"))]
        for other in others + [run for run in runs if isinstance(run, dict)]:
            named = other.get("tasks", other.get("task")) if isinstance(other, dict) else other
            for words in filter(None, (as_text(each).split() for each in as_list(named))):
                yield from _bodies(tasks, words, folder, visited)
        place = re.sub(r"^\{\{ *(?:config_root|cwd) *\}\}", ".", as_text(task.get("dir")))
        commands = [run.strip() for run in runs if isinstance(run, str)]
        for number, command in enumerate(commands, 1):
            in_another_language = re.match(r"#!(?!.*\b(?:ba|z)?sh\b)", command)
            passed = shlex.join(call[1:]) if number == len(commands) else ""
            text = f"./{name}-task" if in_another_language else f"{command} {passed}"
            text = re.sub(r"\{\{.*?\}\}|\{%.*?%\}", lambda _: RUNNERS_VALUE, text)
            yield Body(f"mise task {name}", text, joined(folder, place), "sh -e")
