"""seams-gate as another plugin gets it: installed alone, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[2] / "packages/seams-gate"
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
USE = """
import sys
sys.path.append(sys.argv[1])
from seams_gate import Context
from seams_gate import check_read_only
from seams_gate import classify
from seams_gate import decide
context = Context("/project")
print(classify("if ls; then rm a; fi", context).effect, check_read_only("git log", context))
print(decide("Bash", {"command": "npm install"}, context).action)
"""


def pip(*arguments, **env):
    subprocess.run([sys.executable, "-m", "pip", *arguments], env={**os.environ, **env}, check=True)


def build_wheel(source, folder, hash_seed):
    pip("wheel", *OFFLINE, "-w", folder, source / "packages/seams-gate", PYTHONHASHSEED=hash_seed)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns("__pycache__", "tests")
    shutil.copytree(PACKAGE, root / "packages/seams-gate", ignore=ignored)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the package"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    return build_wheel(repository, tmp_path_factory.mktemp("wheel"), "1")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_from_its_stored_tables(source, wheel, repository, tmp_path):
    url = f"git+{repository.as_uri()}#subdirectory=packages/seams-gate"
    pip("install", *OFFLINE, "--target", tmp_path, wheel if source == "wheel" else url)
    # Without site-packages there is no bashlex to build the tables from.
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", USE, tmp_path], cwd="/")
    assert printed.split() == [b"write", b"None", b"deny"]
    assert (tmp_path / "seams_gate/py.typed").exists()


def test_the_wheel_does_not_depend_on_hash_order(wheel, repository, tmp_path):
    assert build_wheel(repository, tmp_path, "2").read_bytes() == wheel.read_bytes()
