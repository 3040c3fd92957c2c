"""The classifier's entry point."""

from __future__ import annotations

from seams_gate._line.nodes import UnreadableError
from seams_gate._line.state import displayed
from seams_gate._shell.verdict import Verdict, Write
from seams_gate._shell.walk import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from seams_gate._context import Context
    from seams_gate._programs.rule import Rule


def classify(command: str, context: Context, *, rules: Mapping[str, Rule] | None = None) -> Verdict:
    """Say what a bash command line would do outside scratch, without running it.

    `rules` maps program names to rules of your own, which win over the built-in ones.
    """
    walker = Walker(context, rules)
    try:
        walker.read(command)
    except UnreadableError as error:
        walker.writes.insert(0, Write(None, f"the command {error}", displayed(command)))
    return Verdict(walker.writes, walker.opaque, walker.invocations)
