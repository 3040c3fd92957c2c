"""Finds a Python that can run Seams, when a folder's pinned `python3` is too old.

This file runs under that old Python, so it keeps to what 3.6 has.
"""

import os
import re
import sys

_NAMES = ["python3", *(f"python3.{minor}" for minor in range(15, 8, -1))]
_USUAL_FOLDERS = ["/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"]
_WHERE = "import sys; sys.version_info >= (3, 9) and print(sys.executable)"


def run_again(lib: str, statement: str) -> None:
    """Replace this process with a newer Python that runs a statement, or exit 1 with one line."""
    python = _find(os.path.realpath(os.getcwd()))
    if python is None:
        sys.exit(
            "Seams is off here: python3 is {}.{}, and no Python 3.9 or newer is on PATH. "
            "Install one beside it.".format(*sys.version_info)
        )
    code = f"import sys; sys.path.append({lib!a}); {statement}"
    os.execv(python, [python, "-I", "-S", "-c", code, *sys.argv[1:]])


def _find(here: str) -> "str | None":
    # A program in the project is never run, so the folders in it are passed over.
    inside = os.pathsep if here in ("/", os.path.expanduser("~")) else here + "/"
    folders = filter(os.path.isabs, [*os.get_exec_path(), *_USUAL_FOLDERS])
    paths = (os.path.join(folder, name) for folder in folders for name in _NAMES)
    real = [os.path.realpath(path) for path in paths if os.access(path, os.X_OK)]
    found = [path for path in real if not path.startswith(inside)]
    for path in found:
        if re.search(r"/python3\.(9|\d\d)$", path) and not _is_script(path):
            return path
    return next(filter(None, map(_behind_shim, found)), None)


def _is_script(path: str) -> bool:
    with open(path, "rb") as stream:
        return stream.read(2) == b"#!"


def _behind_shim(path: str) -> str:
    """What a version manager starts outside the folder that pins a version."""
    import subprocess

    pins = ("PYENV_VERSION", "PYENV_DIR", "ASDF_PYTHON_VERSION")
    env = {name: value for name, value in os.environ.items() if name not in pins}
    with open(os.devnull, "r+b") as nothing:
        try:
            argv = [path, "-I", "-S", "-c", _WHERE]
            printed = subprocess.check_output(
                argv, cwd="/", env=env, stdin=nothing, stderr=nothing, timeout=5
            )
        except (OSError, subprocess.SubprocessError):
            return ""
    return os.fsdecode(printed).strip()
