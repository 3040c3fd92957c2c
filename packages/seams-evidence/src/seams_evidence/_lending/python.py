"""Lends a Python environment through an overlay: an empty venv that also reads its packages.

Installers write to the overlay and remove nothing outside it. Its own copies of the editable
installs and the console scripts lead to the checkout, and to the overlay's interpreter.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from seams_evidence._lending.relocation import Relocation
from seams_facts.git import git_text
from seams_ledger.files import write_atomic

# Python reads .pth files in order of name, and the others import from the lent packages.
_LINK_FILE = "000-seams-lent.pth"
# How a namespace package's .pth file finds the folder that it lies in.
_OWN_FOLDER = "sys._getframe(1).f_locals['sitedir']"
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SHEBANG = re.compile(
    r"""\#!/bin/sh\n'''exec' ["']?(/[^\n"']*/(?:python|pypy)[\d.]*)["']? [^\n]*\n' '''\n"""
    r"|\#!(/[^\n]*/(?:python|pypy)[\d.]*)(?: -\w+)?\n"
)
# Run by the interpreter that lends, which may be any Python 3.
_MAKE_AND_DESCRIBE = """
import json, os, site, sys, sysconfig, venv
if not os.path.exists(os.path.join(sys.argv[1], "pyvenv.cfg")):
    # Before 3.11 the overlay would link to the lender's own link, which a sandbox hides.
    sys._base_executable = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    venv.create(sys.argv[1], symlinks=True)
user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
scripts = [os.path.dirname(sys.executable), sysconfig.get_path("scripts")]
print(json.dumps({
    "sites": user + site.getsitepackages(),
    "scripts": [os.path.join(site.getuserbase(), "bin") for _ in user] + scripts,
    "python": sys.executable,
    "prefix": os.path.realpath(sys.prefix),
    "is_venv": sys.prefix != sys.base_prefix,
}))
"""


def make_overlay(python: str, overlay: Path, relocation: Relocation) -> bool:
    """Make an overlay, or add what it lacks. False when the interpreter does not run."""
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    # -c puts the current folder on the path, but a version manager chooses the Python by it.
    script = "import sys; sys.path[:] = filter(None, sys.path)" + _MAKE_AND_DESCRIBE
    try:
        argv = [python, "-B", "-c", script, str(overlay)]
        done = subprocess.run(argv, env=env, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    lender = json.loads(done.stdout.splitlines()[-1])
    if not os.access(overlay, os.W_OK):  # made earlier, outside the sandbox that we are in
        return True
    _write(overlay / ".gitignore", "*\n")
    site = next(overlay.glob("lib/*/site-packages"))
    lent = [Path(folder) for folder in lender["sites"] if os.path.isdir(folder)]
    links = [*map(str, lent)]
    for folder in lent:
        _copy_path_files(folder, site, relocation, lender["prefix"])
        if (folder / _LINK_FILE).exists():  # The lender is an overlay too.
            links += _read(folder / _LINK_FILE).splitlines()
    _write(site / _LINK_FILE, "".join(f"{link}\n" for link in links))
    for folder in filter(os.path.isdir, dict.fromkeys(lender["scripts"])):
        _copy_scripts(Path(folder), overlay / "bin", lender["python"], lender["is_venv"])
    return True


def imports_from(overlay: Path, root: str) -> bool:
    """Whether an overlay has an editable install of this checkout's code."""
    files = (file for site in overlay.glob("lib/*/site-packages") for file in _path_files(site))
    return any(root in _read(file) for file in files)


def lent_folders(overlay: Path) -> list[Path]:
    """What an overlay reads from outside itself: the packages, and the interpreter's own files."""
    links = (_read(file) for file in overlay.glob(f"lib/*/site-packages/{_LINK_FILE}"))
    sites = [Path(line) for text in links for line in text.splitlines()]
    return [*sites, (overlay / "bin/python").resolve().parent.parent]


def python_sources(root: str) -> list[str]:
    """The folders from which a checkout's Python projects are imported."""
    files = [f":(glob)**/{name}" for name in _PROJECT_FILES]
    files += [f":(glob,exclude)**/{name}/**" for name in ("test*", "example*", "fixtures")]
    found = git_text(root, "ls-files", "-z", "--", *files).split("\0")[:-1]
    projects = sorted({Path(root, path).parent for path in found})
    return [str(each / "src" if (each / "src").is_dir() else each) for each in projects]


def uses_python(root: str) -> bool:
    names = (*_PROJECT_FILES, "requirements*.txt", "requirements/*.txt", "Pipfile")
    return bool(git_text(root, "ls-files", "--", *(f":(glob)**/{name}" for name in names)))


def poetry_python(project: str) -> str | None:
    """The interpreter of the environment that Poetry keeps for a project outside it."""
    if not Path(project, "poetry.lock").exists():
        return None
    try:
        argv = ["poetry", "env", "info", "--path"]
        done = subprocess.run(argv, cwd=project, capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return os.path.join(os.fsdecode(done.stdout).strip(), "bin", "python")


def _path_files(site: Path) -> list[Path]:
    """The .pth files, and the modules through which editable installs hook into imports."""
    modules = {*site.glob("_*.py"), *site.glob("*editable*.py")}
    return [file for file in (*site.glob("*.pth"), *modules) if file.name != _LINK_FILE]


def _copy_path_files(lent: Path, site: Path, relocation: Relocation, prefix: str) -> None:
    for file in _path_files(lent):
        if (site / file.name).exists() or not file.is_file():
            continue
        text = _read(file)
        if file.suffix == ".pth":
            text = "".join(f"{_absolute(line, lent)}\n" for line in text.splitlines())
        moved = relocation.text(text, keep=[] if prefix in relocation.sources else [prefix])
        if file.suffix == ".pth" or moved != text:
            _write(site / file.name, moved.replace(_OWN_FOLDER, repr(str(lent))))


def _absolute(line: str, site: Path) -> str:
    is_path = line.strip() and not line.startswith(("#", "import ", "import\t"))
    return os.path.realpath(site / line.rstrip()) if is_path else line


def _copy_scripts(folder: Path, scripts: Path, python: str, is_venv: bool) -> None:
    """A venv's other programs, such as ruff, come too. A system's stay on PATH where they are."""
    launch = f"#!/bin/sh\n'''exec' {shlex.quote(str(scripts / 'python'))} \"$0\" \"$@\"\n' '''\n"
    for file in folder.iterdir():
        copy = scripts / file.name
        if os.path.lexists(copy) or not file.is_file() or not os.access(file, os.R_OK | os.X_OK):
            continue
        with file.open("rb") as stream:
            start = os.fsdecode(stream.read(1024))
        shebang = _SHEBANG.match(start)
        if shebang and (is_venv or _is_same_python(shebang[1] or shebang[2], python)):
            _write(copy, launch + _read(file)[shebang.end() :])
            copy.chmod(0o755)
        elif is_venv:
            shutil.copy(file, copy)


def _is_same_python(one: str, other: str) -> bool:
    """A link in another folder is another venv, such as pipx makes."""
    in_same_folder = Path(one).parent.resolve() == Path(other).parent.resolve()
    return in_same_folder and os.path.realpath(one) == os.path.realpath(other)


def _read(file: Path) -> str:
    return os.fsdecode(file.read_bytes())


def _write(file: Path, text: str) -> None:
    """A check that is running may be reading the file, so it is replaced whole."""
    write_atomic(file, os.fsencode(text))
