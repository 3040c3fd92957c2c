"""How a command tells a test runner to stop at its first failure."""

import re

__all__ = ["FAILS_FAST"]

# Most runners do not say that they stopped early. The command does, and npm and make echo theirs.
FAILS_FAST = re.compile(r" (?:--bail|--fail-fast|--?failfast)\b|unittest\b.* -f\b")
