import json
import textwrap

import pytest

from seams_facts._checks.discover import discover_checks
from seams_testing.programs import program
from seams_testing.repos import write_files


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))


@pytest.fixture(autouse=True)
def install(tmp_path, monkeypatch):
    """Puts programs on a PATH that starts with git and make alone. None of them is ever run."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "make"):
        (folder / name).symlink_to(program(name))
    monkeypatch.setenv("PATH", str(folder))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    return lambda *names: write_files(folder, dict.fromkeys(names, ""))


@pytest.fixture
def project(tmp_path):
    """Writes files, dedented. A dict stands for the scripts of a package.json."""
    root = (tmp_path / "project").resolve()
    root.mkdir()

    def write(files):
        for name, content in files.items():
            is_scripts = isinstance(content, dict)
            text = json.dumps({"scripts": content}) if is_scripts else textwrap.dedent(content)
            write_files(root, {name: text})
        return root

    return write


@pytest.fixture
def discover(project):
    return lambda files: discover_checks(project(files))


@pytest.fixture
def runnable(discover):
    """The commands of the steps whose kind is `check`."""
    return lambda files: [step.command for step in discover(files) if step.kind == "check"]
