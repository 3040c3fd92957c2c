"""A tool call in words that fit every host, and what it would do."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Protocol

    from seams_gate._context import Context
    from seams_gate._shell.invocations import Invocation

    class Write(Protocol):
        @property
        def path(self) -> str | None: ...
        @property
        def reason(self) -> str: ...
        @property
        def part(self) -> str: ...
        @property
        def housekeeping(self) -> bool: ...
        @property
        def invocation(self) -> Invocation | None: ...


__all__ = ["Action", "ToolCall", "read_tool"]

_PATH_FIELD = {
    "Edit": "file_path",
    "Write": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}


class ToolCall:
    """What an agent asks a tool to do. `name` is the host's word for the tool.

    paths: the files that it edits, as the agent gave them.
    command: the line that it runs, in bash unless `is_powershell`.
    agent, brief: the kind of subagent that it starts, and that agent's instructions.
    is_opaque: whether nothing is known of the tool, so that it is watched like a script.
    arguments: such a tool's input, which may plainly name a file that it writes.
    removes: the work tree that it deletes.
    notes: the folders where the host keeps its plans and memory, whose Markdown is free to edit.
    """

    def __init__(
        self,
        name: str,
        *,
        paths: Sequence[str] = (),
        command: str | None = None,
        is_powershell: bool = False,
        agent: str = "",
        brief: str = "",
        is_opaque: bool = False,
        arguments: Mapping[str, Any] | None = None,
        removes: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        self.name, self.paths, self.is_opaque = name, paths, is_opaque
        self.command, self.is_powershell = command, is_powershell
        self.agent, self.brief = agent, brief
        self.arguments, self.removes, self.notes = arguments, removes, notes


def read_tool(name: str, given: Mapping[str, Any]) -> ToolCall:
    """A call of one of the tools that `decide` documents. Input of the wrong type does nothing."""

    def text(key: str) -> str:
        value = given.get(key)
        return value if isinstance(value, str) else ""

    if name in _PATH_FIELD:
        path = text(_PATH_FIELD[name])
        return ToolCall(name, paths=[path] if path else [])
    if name in ("Bash", "Monitor", "PowerShell"):
        return ToolCall(name, command=text("command") or None, is_powershell=name == "PowerShell")
    if name in ("Agent", "Task"):
        return ToolCall(name, agent=text("subagent_type"), brief=text("prompt"))
    return ToolCall(name, is_opaque=True, arguments=given if "_" in name else None)


class _DirectWrite:
    """A write by a tool whose input is not classified."""

    housekeeping = False
    invocation = None

    def __init__(self, path: str | None, reason: str, part: str = "") -> None:
        self.path, self.reason, self.part = path, reason, part


class Action:
    """What a tool call would do in a context.

    targets: each file that an edit names, resolved, with the path as the agent gave it.
    writes: what it is shown to write outside scratch.
    runs_opaque: whether it also runs code that its input does not show.
    """

    def __init__(
        self, call: ToolCall, context: Context, rules: Mapping[str, Any] | None = None
    ) -> None:
        self.call, self.context = call, context
        # JSON can carry half of a surrogate pair, which no file system call accepts.
        self.targets = {
            context._resolve(p.encode(errors="replace").decode()): p for p in call.paths
        }
        self.writes: Sequence[Write] = [
            _DirectWrite(target, f"{call.name} changes it")
            for target in self.targets
            if context._zone(target) not in ("scratch", "config") and not self._is_note(target)
        ]
        if call.arguments:
            from seams_gate._named_files import files_written

            self.writes = [
                _DirectWrite(path, f"it changes {(self.locate(path) or ('', path))[1]}", call.name)
                for path in files_written(call.name, call.arguments, context)
            ]
        self.invocations: Sequence[Invocation] = ()
        self.runs_opaque = call.is_opaque
        self.command: str | None = None
        if call.command and call.is_powershell:
            self._read_powershell(call.command)
        elif call.command:
            self._read_shell(call.command, rules)

    def _is_note(self, path: str) -> bool:
        """A folder of notes that is a work tree's root, or lies above one, frees nothing."""
        context = self.context
        if not path.endswith(".md") or context._zone(path) in ("ledger", "settings"):
            return False
        trees = (context.project, *context.worktrees)
        folders = (f"{context._resolve(folder).rstrip('/')}/" for folder in self.call.notes)
        return any(
            path.startswith(folder) and not any(f"{tree}/".startswith(folder) for tree in trees)
            for folder in folders
        )

    def _read_shell(self, command: str, rules: Mapping[str, Any] | None) -> None:
        from seams_gate._shell.classify import classify

        verdict = classify(command, self.context, rules=rules)
        self.command = command
        self.writes = verdict._writes
        self.invocations = verdict.invocations
        self.runs_opaque = verdict._runs_opaque

    def _read_powershell(self, command: str) -> None:
        from seams_gate._shell.powershell import check_powershell

        if objection := check_powershell(command):
            self.writes = (_DirectWrite(None, objection.rstrip("."), command),)
            self.runs_opaque = True

    def locate(self, path: str) -> tuple[str, str] | None:
        """The work tree of the project that holds a resolved path, and the path within it."""
        tree = self.context._tree_of(path)
        if tree is None or self.context._zone(path) != "project":
            return None
        return tree, path[len(tree) :].lstrip("/")

    def edited_paths(self) -> list[str]:
        """The paths that it is shown to edit, but for housekeeping, git's and the host's files."""
        named = (w.path for w in self.writes if w.path and not w.housekeeping)
        shown = (path for path in named if ".git" not in path.split("/"))
        zone = self.context._zone
        return [path for path in dict.fromkeys(shown) if zone(path) in ("project", "elsewhere")]

    def places(self) -> list[str]:
        """The folders that its commands run in and the paths it writes, outside scratch."""
        context = self.context
        folders = (context._resolve(i.directory) for i in self.invocations if i.directory)
        working = [folder for folder in folders if context._zone(folder) == "project"]
        written = [w.path for w in self.writes if w.path and context._zone(w.path) == "project"]
        fallback = context.cwd if context._zone(context.cwd) == "project" else context.project
        # `cd elsewhere && make` runs only its `cd` where the line starts.
        return list(dict.fromkeys([*working[-1:], *written] or [fallback]))
