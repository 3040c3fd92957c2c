import tempfile

import pytest

from seams_facts import find_repository
from seams_testing.repos import make_repository


@pytest.fixture(autouse=True)
def temp(tmp_path, monkeypatch):
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.delenv("CLAUDE_CODE_TMPDIR", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


@pytest.fixture
def root(tmp_path):
    files = {"src/app.py": "a = 1\n", "src/lib.py": "b = 1\n", "README.md": "# App\n"}
    return make_repository(tmp_path / "the project", {**files, ".gitignore": "build/\n"})


@pytest.fixture
def repository(root):
    return find_repository(root)
