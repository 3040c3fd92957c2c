"""A Python project with a real venv, and a way to see that a folder was left as it was."""

import os
import venv
from pathlib import Path

from seams_testing.repos import write_files

# A build backend with no dependencies, so that the real pip installs it as editable, offline.
_BACKEND = """\
import os, zipfile

def build_editable(folder, *_, **__):
    name, info = "shop-1-py3-none-any.whl", "shop-1.dist-info"
    files = {
        "shop.pth": os.path.abspath("lib"),
        f"{info}/METADATA": "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name
"""
# Its code is under lib/, which only the editable install puts on the path.
EDITABLE_PROJECT = {
    "pyproject.toml": (
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    ),
    "backend.py": _BACKEND,
    "lib/shop.py": "price = 1\n",
}
PIP_INSTALL = "python3 -m pip install -q --no-index --no-build-isolation --no-cache-dir -e ."
_FINDER = """\
import importlib.util, sys

class Finder:
    @staticmethod
    def find_spec(name, *_):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {path!r})

sys.meta_path.append(Finder)
"""


def editable_venv(folder, project, *, finder=False):
    """A venv with the project installed as editable, and a console script, `check-price N`."""
    venv.create(folder, symlinks=True)
    site = next(Path(folder).glob("lib/*/site-packages"))
    installed = {"shop.pth": f"{project}/lib\n"}
    if finder:
        hook = _FINDER.format(path=f"{project}/lib/shop.py")
        installed = {"shop.pth": "import __editable___shop\n", "__editable___shop.py": hook}
    installed |= {
        "shop-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: shop\nVersion: 1\n",
        "shop-1.dist-info/RECORD": "".join(f"{name},,\n" for name in installed),
        "dependency.py": "",
        "a-hook.pth": "import dependency\n",
    }
    write_files(site, installed)
    script = Path(folder, "bin/check-price")
    script.write_text(
        f"#!/bin/sh\n'''exec' \"{folder}/bin/python\" -B \"$0\" \"$@\"\n' '''\n"
        "import shop, sys\nassert 'dependency' in sys.modules\n"
        "assert shop.price == int(sys.argv[1]), shop.__file__\n"
    )
    script.chmod(0o755)
    return Path(folder)


def add_pip(folder):
    """The wheel that Python ships is put on the venv's path, which is quicker than installing."""
    import ensurepip

    places = (Path(ensurepip.__file__).with_name("_bundled"), Path("/usr/share/python-wheels"))
    wheel = next(wheel for place in places for wheel in place.glob("pip-*.whl"))
    (next(Path(folder).glob("lib/*/site-packages")) / "pip.pth").write_text(f"{wheel}\n")


def activate(monkeypatch, folder):
    monkeypatch.setenv("VIRTUAL_ENV", str(folder))
    monkeypatch.setenv("PATH", f"{folder}/bin{os.pathsep}{os.environ['PATH']}")


def contents(folder):
    """Each file's bytes and each link's target, bytecode aside."""
    return {
        path: os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in Path(folder).rglob("*")
        if (path.is_symlink() or path.is_file()) and path.suffix != ".pyc"
    }
