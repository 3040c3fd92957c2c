"""The programs that a shell line starts."""

from seams_gate._git_commands import abandons_merge, brings_content, git_subcommand
from seams_gate._risks.losses import lasting_loss
from seams_gate._risks.outward import outward_action
from seams_gate._shell.invocations import invocations, parses

__all__ = [
    "abandons_merge",
    "brings_content",
    "git_subcommand",
    "invocations",
    "lasting_loss",
    "outward_action",
    "parses",
]
