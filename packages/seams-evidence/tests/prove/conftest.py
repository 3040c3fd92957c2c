import os
import subprocess
import sys
import tempfile

import pytest

from seams_evidence._prove.commands import prove
from seams_evidence._verify.commands import verify
from seams_evidence.commands import review, stage
from seams_evidence.sandbox import sandbox_works
from seams_facts.command_line import run_command_line
from seams_testing.programs import unavailable
from seams_testing.repos import make_repository, write_files

COMMANDS = {"prove": prove, "review": review, "stage": stage, "verify": verify}


@pytest.fixture(autouse=True)
def temp(tmp_path, monkeypatch):
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


@pytest.fixture
def project(tmp_path):
    """Makes a repository whose uncommitted work is `files`, and whose one check is `command`."""

    def make(files, command="python3 -m unittest", settings=""):
        check = f"[[checks]]\nname = 'test'\ncommand = '{command}'\nruns_tests = true\n{settings}"
        start = {".claude/seams.toml": check, ".gitignore": "__pycache__/\n"}
        root = make_repository(tmp_path / "the shop", start)
        write_files(root, files)
        return root

    return make


@pytest.fixture
def seams(capsys, monkeypatch):
    def run(root, command, *words):
        monkeypatch.chdir(root)
        status = run_command_line(COMMANDS[command], "seams", list(map(str, words)))
        return subprocess.CompletedProcess(words, status, *capsys.readouterr())

    return run


@pytest.fixture
def sandbox():
    if not sandbox_works():
        unavailable("bubblewrap")
