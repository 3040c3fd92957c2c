import subprocess
import sys

import pytest

from seams_testing.programs import ROOT, program
from seams_testing.repos import commit, git, make_repository

MANIFEST = "plugin/.claude-plugin/plugin.json"
GATE = "packages/seams-gate/pyproject.toml"


def test_the_workflows_pass_actionlint():
    workflows = sorted((ROOT / ".github/workflows").glob("*.yml"))
    assert len(workflows) == 2
    done = subprocess.run([program("actionlint"), *workflows], cwd=ROOT, check=False)
    assert done.returncode == 0


@pytest.fixture
def released(tmp_path):
    files = {MANIFEST: '{\n  "version": "1.0.0"\n}', GATE: 'version = "0.9.0"'}
    repository = make_repository(tmp_path / "seams", files)
    git(repository, "tag", "v1.0.0")
    git(repository, "tag", "seams-gate-v0.9.0")
    return repository


def complaints(repository, *arguments):
    argv = [sys.executable, ROOT / "scripts/check_versions.py", *arguments]
    done = subprocess.run(argv, cwd=repository, capture_output=True, text=True, check=False)
    assert bool(done.returncode) == bool(done.stderr)
    return done.stderr


def test_a_change_needs_a_new_version_of_all_that_ships_it(released):
    commit(released, {"packages/seams-gate/tests/test_a.py": "", "docs/a.md": ""})
    assert complaints(released) == ""
    commit(released, {"packages/seams-gate/src/a.py": ""})
    assert GATE in complaints(released)
    commit(released, {GATE: 'version = "0.10.0"'})
    assert GATE not in complaints(released).split("version in")[-1]
    assert MANIFEST in complaints(released)
    commit(released, {MANIFEST: '{\n  "version": "1.0.1"\n}'})
    assert complaints(released) == ""


def test_a_tag_must_name_the_version_in_the_tree(released):
    assert complaints(released, "--tag", "seams-gate-v0.9.0") == ""
    assert "v1.0.1 is none of" in complaints(released, "--tag", "v1.0.1")
