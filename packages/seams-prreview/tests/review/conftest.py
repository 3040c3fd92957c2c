import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from seams_facts._command_line import run_command_line
from seams_prreview._commands import pr as group
from seams_testing.repos import commit, make_repository


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def pull(self):
        (only,) = self.json["pulls"]
        return only

    @property
    def checks(self):
        report = self.json if "checks" in self.json else self.pull
        return {check["name"]: check for check in report["checks"]}

    @property
    def verdicts(self):
        return {name: check["verdict"] for name, check in self.checks.items()}


@pytest.fixture(autouse=True)
def _own_places(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pr(capfd):
    def run(*arguments):
        capfd.readouterr()
        status = run_command_line(group, "seams pr", [str(word) for word in arguments])
        return Done(status, *capfd.readouterr())

    return run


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
