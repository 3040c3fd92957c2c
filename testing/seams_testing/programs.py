"""The real programs that tests drive. A missing one skips for a user and fails in CI."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
_NODE_PROGRAMS = ROOT / ".cache/node/node_modules/.bin"
_FETCHED_PROGRAMS = ROOT / ".cache/programs/bin"


def unavailable(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is required in CI")
    pytest.skip(f"{what} is not available")


def program(name):
    """The path of an ordinary tool, such as gh, glab or node."""
    search = os.pathsep.join([str(_FETCHED_PROGRAMS), os.environ["PATH"]])
    return shutil.which(name, path=search) or unavailable(name)


def node_program(name):
    """The project's own pinned copy of an npm program. PATH is never searched for these."""
    path = _NODE_PROGRAMS / name
    return (
        str(path) if path.exists() else unavailable(f"{name} (scripts/test installs it with npm)")
    )


def newer_node():
    """A node that Pi runs on, which is 22.19 or newer."""
    search = os.pathsep.join([str(ROOT / ".cache/nodejs/bin"), os.environ["PATH"]])
    node = shutil.which("node", path=search) or unavailable("Node")
    said = subprocess.check_output([node, "--version"], text=True)
    if tuple(map(int, said[1:].split(".")[:2])) < (22, 19):
        unavailable("Node 22.19 or newer")
    return node


def ripgrep():
    return shutil.which("rg", path=ROOT / ".cache/nodejs/bin") or program("rg")


def reftable_git_path():
    """A PATH whose git knows reftable, as 2.45 and newer do."""
    search = os.pathsep.join([str(ROOT / ".cache/git/bin"), os.environ["PATH"]])
    said = subprocess.check_output([shutil.which("git", path=search), "version"], text=True)
    if tuple(map(int, said.split()[2].split(".")[:2])) < (2, 45):
        unavailable("git 2.45 or newer")
    return search


def python(version):
    """An interpreter such as "3.9". A pyenv shim for a version that is not selected is none."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [*map(str, pyenv.glob(f"versions/{version}.*/bin")), os.environ["PATH"]]
    found = shutil.which(f"python{version}", path=os.pathsep.join(folders))
    if not found or subprocess.run([found, "-V"], capture_output=True, check=False).returncode:
        unavailable(f"Python {version}")
    return found
