"""Installs Seams into each real host, and plays one script through any of them."""

from seams_testing.drivers.base import COMPACT, Delegate, Load, Reviewer, Shell, Typed, Write
from seams_testing.drivers.claude import Claude
from seams_testing.drivers.codex import Codex
from seams_testing.drivers.opencode import OpenCode
from seams_testing.drivers.pi import Pi

__all__ = ["COMPACT", "DRIVERS", "Delegate", "Load", "Reviewer", "Shell", "Typed", "Write"]

DRIVERS = {"claude": Claude, "pi": Pi, "codex": Codex, "opencode": OpenCode}
