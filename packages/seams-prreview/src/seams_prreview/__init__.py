"""Reviews a pull request by running the repository's checks on both sides of it.

Its public face is the click command `pr`, which `seams` mounts.
"""

from seams_prreview._commands import pr

__all__ = ["pr"]
