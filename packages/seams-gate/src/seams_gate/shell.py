"""The programs that a shell line starts."""

from seams_gate._shell.invocations import invocations, parses
from seams_gate._shell.outward import outward_action

__all__ = ["invocations", "outward_action", "parses"]
