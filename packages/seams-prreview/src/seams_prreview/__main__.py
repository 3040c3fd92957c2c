"""`python -m seams_prreview` is `seams pr` without the plugin."""

import sys

from seams_facts.command_line import run_command_line
from seams_prreview._commands import pr

if __name__ == "__main__":
    sys.exit(run_command_line(pr, "python -m seams_prreview"))
