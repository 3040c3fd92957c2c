"""The `seams` command as pip, pipx and uv install it.

Seams' packages sit in `lib/` beside this file, as they do in the bundle. There they cannot clash
with a seams-gate or a seams-ledger that was installed in the same environment.
"""

import os
import sys


def main() -> int:
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), "lib"))
    from seams_plugin.cli import main as run

    return run()
