"""What the classifier says about a command line."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from seams_gate._line.state import State


class Invocation:
    """One program that a command line starts. A wrapper and what it wraps are one each.

    argv: its words, unquoted. One that the command does not fully show keeps its source.
    is_literal: whether every word is fully shown.
    wrappers: the programs that it runs under, outermost first.
    wraps: whether it hands on to another invocation.
    environment: the variables set for it alone, as in `A=b cmd` and `env A=b cmd`.
    directory: where it runs: absolute, or relative to the line's start. None if not shown.
    decides_status: whether the line's exit status being 0 proves that its own was.
    background: whether the line may end before it does.
    text: the source of the simple command that it is part of.
    saves_to: the file that its output replaces, if the command shows one, from `directory`.
    """

    __slots__ = (
        "_state",
        "_stdin",
        "argv",
        "background",
        "decides_status",
        "directory",
        "environment",
        "is_literal",
        "saves_to",
        "text",
        "wrappers",
        "wraps",
    )

    def __init__(
        self,
        argv: Sequence[str],
        *,
        is_literal: bool = True,
        wrappers: tuple[str, ...] = (),
        environment: dict[str, str] | None = None,
        directory: str | None = ".",
        decides_status: bool = True,
        background: bool = False,
        text: str = "",
    ) -> None:
        self.argv: tuple[str, ...] = tuple(argv)
        self.is_literal: bool = is_literal
        self.wrappers: tuple[str, ...] = wrappers
        self.wraps: bool = False
        self.environment: dict[str, str] = environment or {}
        self.directory: str | None = directory
        self.decides_status: bool = decides_status
        self.background: bool = background
        self.text: str = text
        self.saves_to: str | None = None
        self._stdin: str | None = None
        self._state: State | None = None

    def _variables(self) -> dict[str, str]:
        """Its environment, with what the line has exported before it."""
        exported = self._state.inherited().variables if self._state else {}
        return {**{name: "".join(value) for name, value in exported.items()}, **self.environment}

    @property
    def program(self) -> str:
        """The program's name, without its folder."""
        return self.argv[0].rpartition("/")[2]

    @property
    def given(self) -> str:
        """Its input, as far as the command shows it, as in a here-document."""
        return self._stdin or ""

    def __repr__(self) -> str:
        return f"Invocation({self.argv!r})"


class Write:
    """One change outside scratch. `path` is None when the command does not show where.

    removed: for a removal, the absolute path as the command spells it, with any glob.
    """

    __slots__ = ("housekeeping", "invocation", "part", "path", "reason", "removed")

    def __init__(
        self,
        path: str | None,
        reason: str,
        part: str,
        invocation: Invocation | None = None,
        housekeeping: bool = False,
    ) -> None:
        self.path = path
        self.reason = reason
        self.part = part
        self.invocation = invocation
        self.housekeeping = housekeeping
        self.removed: str | None = None


class Verdict:
    """What a command line does outside scratch.

    effect: `read` (proven to change nothing), `write` (shown to change something, or not
        readable), or `opaque` (runs code that the text does not show).
    reason: why, as a clause.
    part: the simple command that is responsible. Empty for a read.
    paths: each absolute, resolved path that it is shown to write.
    invocations: every program that it starts.
    """

    __slots__ = ("_runs_opaque", "_writes", "effect", "invocations", "part", "paths", "reason")

    def __init__(
        self,
        writes: Sequence[Write] = (),
        opaque: tuple[str, str] | None = None,
        invocations: Sequence[Invocation] = (),
    ) -> None:
        reason, part = opaque or ("it changes nothing outside scratch", "")
        self.effect: Literal["read", "write", "opaque"] = (
            "write" if writes else "opaque" if opaque else "read"
        )
        self.reason: str = writes[0].reason if writes else reason
        self.part: str = writes[0].part if writes else part
        self.paths: tuple[str, ...] = tuple({write.path: 0 for write in writes if write.path})
        self.invocations: tuple[Invocation, ...] = tuple(invocations)
        self._writes = tuple(writes)
        self._runs_opaque = opaque is not None

    def written_by(self, invocation: Invocation) -> list[str | None]:
        """The paths that one of its invocations writes, with None for any that is not shown."""
        return [
            write.path
            for write in self._writes
            if (writer := write.invocation)
            and writer.text == invocation.text
            # A loop's later turns are not listed.
            and (writer is invocation or writer not in self.invocations)
        ]

    def __repr__(self) -> str:
        return f"Verdict({self.effect!r}, {self.reason!r})"
