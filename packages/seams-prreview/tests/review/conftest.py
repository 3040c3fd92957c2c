import os
import sys
from pathlib import Path

import pytest

from seams_testing.repos import commit, make_repository


@pytest.fixture(autouse=True)
def _own_places(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def compare(pr, tmp_path):
    """Commit some files, then changes to them, and compare the two commits."""

    def run(files, changes, *flags):
        project = make_repository(tmp_path / "project", files)
        commit(project, changes)
        return pr("compare", "-C", project, "HEAD~", "HEAD", *(flags or ["--json"]))

    return run


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """Make a repository on a forge, and stand in a clone of it."""

    def make(forge, files, *clone_flags):
        repository = forge.repository("acme/shop", files)
        repository.local = repository.clone(tmp_path / "clone", *clone_flags)
        monkeypatch.chdir(repository.local)
        return repository

    return make


@pytest.fixture
def tally(tmp_path):
    return tmp_path / "tally"
