"""The programs that a shell line starts."""

from seams_gate._risks.outward import outward_action
from seams_gate._shell.invocations import invocations, parses

__all__ = ["invocations", "outward_action", "parses"]
