"""install.sh's way in from a clone: build the bundle, then let its own installer go on.

It runs from the source tree, on the standard library alone.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from seams_install._programs import CLAUDE, GIT, PYTHON, StepError, require
from seams_install._source import obtain
from seams_ledger import SeamsError

_START = (
    "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
    "runpy.run_module('seams_install', run_name='__main__')"
)


def _needs_claude(arguments: list[str]) -> bool:
    return not any(word.startswith(("--try", "--host")) for word in arguments)


def main(clone: str, arguments: list[str]) -> int:
    try:
        # Ahead of the build, so that nobody waits for it only to be turned away.
        require(GIT, PYTHON, *([CLAUDE] if _needs_claude(arguments) else []))
        with tempfile.TemporaryDirectory(prefix="seams-build-") as workspace:
            bundle = obtain(clone, Path(workspace), lambda line: print(line, flush=True))
            argv = [sys.executable, "-ISBc", _START, str(bundle.plugin / "lib"), *arguments]
            env = {**os.environ, "SEAMS_SOURCE": str(bundle.marketplace)}
            return subprocess.run(argv, env=env, check=False).returncode
    except SeamsError as error:
        output = error.output if isinstance(error, StepError) else ""
        print(f"{output}seams-install: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 130
