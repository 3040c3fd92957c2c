"""Builds the real bundle for a test run."""

import subprocess
import sys
from pathlib import Path

from seams_testing.programs import ROOT


def build_bundle(output, source=ROOT):
    """Build into a folder, and return the plugin's folder inside the marketplace."""
    command = [sys.executable, str(Path(source, "scripts/bundle.py")), str(output)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return Path(output, "marketplace/seams")
