"""Delivers lifecycle events: to a feature's issue and its pull request, or to a command."""

from seams_forge._errors import RefusedError
from seams_forge._sync.destination import ForgeDestination
from seams_forge._sync.issue_text import FeatureIssue, Part, Task
from seams_forge._sync.parts import Version
from seams_forge._sync.posts import Change
from seams_forge._sync.receiver import hand_over

__all__ = [
    "Change",
    "FeatureIssue",
    "ForgeDestination",
    "Part",
    "RefusedError",
    "Task",
    "Version",
    "hand_over",
]
