"""Reviews a pull request by running the repository's checks on both sides of it.

Its public face is the click commands `pr` and `ci`, which `seams` mounts.
"""

from seams_prreview._ci.command import ci
from seams_prreview._commands import pr

__all__ = ["ci", "pr"]
