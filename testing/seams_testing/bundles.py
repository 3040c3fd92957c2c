"""Builds the real bundle for a test run."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from seams_testing.programs import ROOT, unavailable
from seams_testing.repos import git

RELEASED = "ddad30024ba4fd47af3e7e696f7c085e67b114f0"


def build_bundle(output, source=ROOT):
    """Build into a folder, and return the plugin's folder inside the marketplace."""
    command = [sys.executable, str(Path(source, "scripts/bundle.py")), str(output)]
    env = {"SEAMS_WHEEL_CACHE": str(ROOT / ".cache/vendor"), **os.environ}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return Path(output, "marketplace/seams")


def build_released_bundle(output):
    """The bundle of 0.1.0, from this repository's history."""
    if not git(ROOT, "rev-parse", "--verify", "--quiet", RELEASED + "^{commit}", check=False):
        unavailable(f"the commit {RELEASED[:7]} (`git fetch --unshallow` brings it)")
    git(ROOT, "archive", f"--output={output}/source.tar", "--prefix=source/", RELEASED)
    subprocess.run(["tar", "-xf", "source.tar"], cwd=output, check=True)
    return build_bundle(output, Path(output, "source"))


def once(tmp_path_factory, name, fill):
    """A folder that is filled once in a run, however many workers ask for it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with open(f"{folder}.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not Path(f"{folder}.done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            Path(f"{folder}.done").touch()
    return folder
