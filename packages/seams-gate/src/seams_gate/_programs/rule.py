"""What a rule is given, and what it may answer.

A rule is a function from a `Call` to the effects of that call. No effect at all means that the
program only reads. A rule names paths; it never judges them.
"""

from __future__ import annotations

from seams_gate._line.state import UNSHOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Union

    from seams_gate._line.disk import Disk
    from seams_gate._line.state import State

    Effect = Union["Writes", "Runs", "Script", "Opaque", "Prints", "Succeeds"]
    Effects = Iterable[Effect]
    Rule = Callable[["Call"], Effects]


class Call:
    """One call of a program.

    name: the program's name, without its folder.
    args: its arguments. Text that the command does not show stands in them as control
        characters, and such a path counts as outside scratch.
    stdin: its input, if the command shows it.
    """

    __slots__ = ("_disk", "_path", "_state", "args", "name", "stdin")

    def __init__(self, argv: Sequence[str], stdin: str | None, state: State, disk: Disk) -> None:
        self.name: str = argv[0].rpartition("/")[2]
        self.args: list[str] = list(argv[1:])
        self.stdin: str | None = stdin
        self._path = argv[0]
        self._state = state
        self._disk = disk

    def _with(self, args: Sequence[str]) -> Call:
        return Call([self._path, *args], self.stdin, self._state, self._disk)

    def _in(self, directory: str) -> Call:
        return Call([self._path, *self.args], self.stdin, self._state.moved(directory), self._disk)

    def _variable(self, name: str) -> str | None:
        return self._state.value(name)

    def _absolute(self, path: str) -> str:
        return self._disk.absolute(path, self._state)

    def _is_folder(self, path: str) -> bool:
        return self._disk.is_folder(path, self._state)

    def _program(self, source: str) -> str:
        """An inline program, once it is counted against the limit on those."""
        return self._disk.budget.count_program(source)

    def _exists(self, path: str) -> bool:
        return self._disk.exists(path, self._state)

    def _text_of(self, path: str) -> str | None:
        """A script's text, if it comes from the command line itself."""
        is_input = path in ("-", "/dev/stdin", "/dev/fd/0")
        return self.stdin if is_input else self._disk.text_of(path, self._state)


class Writes:
    """The program writes these paths: absolute, or relative to where it runs.

    `verb` stands between the program's name and the path in the verdict's reason.
    """

    follows = True  # a link at the end of a path
    whole_tree = False
    verb = "writes"
    unshown = "a path that the command does not show"

    def __init__(self, *paths: str, verb: str | None = None) -> None:
        self.paths = paths
        self.verb = verb or self.verb


class Rewrites(Writes):
    """It changes these paths and anything under them."""

    whole_tree = True
    verb = "changes"


class Removes(Writes):
    follows = False
    whole_tree = True
    verb = "removes"


class MakesFolder(Writes):
    """It is sure to leave these folders in place, so that a later `cd` succeeds."""

    verb = "creates"


class Links(Writes):
    """It makes a path another name for `target`, which is absolute or relative to the link."""

    follows = False
    verb = "creates"

    def __init__(self, path: str, target: str) -> None:
        super().__init__(path)
        self.target = target


class Housekeeping(Writes):
    """It commits, switches branch or installs in these folders, and edits no file by name."""

    verb = "changes"


class WritesInline(Writes):
    """An inline program writes these paths. With none, its text does not show where."""

    verb = "runs an inline program that writes"
    unshown = "a path that is not spelled out"

    def __init__(self, *paths: str, whole_tree: bool = False) -> None:
        super().__init__(*paths or [UNSHOWN])
        self.whole_tree = whole_tree


class Runs:
    """The program starts another command, which is judged in its turn.

    `keeps_status` says that it does so once, passing on its input and its exit status.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        directory: str = ".",
        environment: Mapping[str, str] | None = None,
        keeps_status: bool = True,
    ) -> None:
        self.argv = list(argv)
        self.directory = directory
        self.environment = dict(environment or {})
        self.keeps_status = keeps_status
        self.detaches = False


class Contained(Runs):
    """It runs a command in a container, which reaches only these folders of this machine.

    With None the mounts are not shown, and only a tool that works on source code counts.
    """

    def __init__(self, argv: Sequence[str], mounts: list[str] | None, directory: str = ".") -> None:
        super().__init__(argv, directory=directory, keeps_status=False)
        self.mounts = mounts


class Script:
    """It has a new shell run this text, with these as `$1`, `$2` and so on."""

    def __init__(
        self,
        text: str,
        arguments: list[str] | None = None,
        options: frozenset[str] = frozenset(),
        keeps_status: bool = True,
    ) -> None:
        self.text = text
        self.arguments = arguments
        self.options = options
        self.name = UNSHOWN  # $0
        self.directory = "."
        self.keeps_status = keeps_status


class Opaque:
    """The program runs code that the command does not show. `reason` follows its name."""

    def __init__(self, reason: str = "runs code that the command does not show") -> None:
        self.reason = reason


class Prints:
    """Its output, for a substitution or the next command of a pipeline."""

    def __init__(self, text: str) -> None:
        self.text = text


class Succeeds:
    """It cannot be expected to fail, so what follows `&&` is sure to run."""
