"""What one tool call would do, whichever tool it is."""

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


__all__ = ["ToolCall"]


_PATH_FIELD = {
    "Edit": "file_path",
    "Write": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}


class _DirectWrite:
    """A write by a tool whose input is not classified."""

    housekeeping = False
    invocation = None

    def __init__(self, path: str | None, reason: str, part: str = "") -> None:
        self.path, self.reason, self.part = path, reason, part


class ToolCall:
    """A tool's name and input, read once. Input of the wrong type does nothing.

    writes: what it is shown to write outside scratch.
    runs_opaque: whether it also runs code that its input does not show.
    """

    def __init__(
        self,
        name: str,
        tool_input: Mapping[str, Any],
        context: Context,
        rules: Mapping[str, Any] | None = None,
    ) -> None:
        self.name, self.input, self.context = name, tool_input, context
        self.writes: Sequence[Write] = ()
        self.invocations: Sequence[Invocation] = ()
        self.runs_opaque = name.startswith("mcp__")
        self.target: str | None = None
        self.command: str | None = None
        path, command = tool_input.get(_PATH_FIELD.get(name, "")), tool_input.get("command")
        if isinstance(path, str) and path:
            self._read_edit(path)
        elif isinstance(command, str) and name in ("Bash", "Monitor"):
            self._read_shell(command, rules)
        elif isinstance(command, str) and name == "PowerShell":
            self._read_powershell(command)

    def _read_edit(self, path: str) -> None:
        # JSON can carry half of a surrogate pair, which no file system call accepts.
        self.target = self.context._resolve(path.encode(errors="replace").decode())
        if self.context._zone(self.target) not in ("scratch", "config"):
            self.writes = (_DirectWrite(self.target, f"{self.name} changes it"),)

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
        """The paths that it is shown to edit, but for housekeeping, git's and Claude's files."""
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
