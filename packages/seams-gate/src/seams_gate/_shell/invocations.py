"""Lists the programs that a command line starts."""

from __future__ import annotations

from seams_gate._line.nodes import UnreadableError
from seams_gate._shell.verdict import Invocation
from seams_gate._shell.walk import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._context import Context

__all__ = ["Invocation", "invocations", "parses"]


def invocations(command: str, context: Context | None = None) -> list[Invocation]:
    """Every simple command, through wrappers, `bash -c` and substitutions, in running order.

    The list is empty for a command that does not parse. With a context, more is known about
    directories: `cd docs; make` runs in docs only if docs exists.
    """
    return _walked(command, context) or []


def parses(command: str) -> bool:
    """Whether the command, and any script that it passes to a shell, can be read."""
    return _walked(command, None) is not None


def _walked(command: str, context: Context | None) -> list[Invocation] | None:
    walker = Walker(context, None)
    try:
        walker.read(command)
    except UnreadableError:
        return None
    return walker.invocations
