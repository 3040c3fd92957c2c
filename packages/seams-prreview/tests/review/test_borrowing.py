"""What a review's checkouts get from the user's machine, and what they leave alone."""

import os
import subprocess

import pytest

from seams_testing.environments import EDITABLE_PROJECT, activate, contents, editable_venv
from seams_testing.programs import reftable_git_path
from seams_testing.repos import commit, git, make_repository, write_files
from seams_testing.reviews import settings

INSTALL = "import site; open(site.getsitepackages()[0] + '/extra.py', 'w').close()"


def test_each_side_imports_its_own_code_and_installs_nothing_for_the_user(
    pr, tmp_path, monkeypatch
):
    checks = settings(test="check-price 1", install="python3 install.py")
    project = make_repository(tmp_path / "p", {**EDITABLE_PROJECT, **checks, "install.py": INSTALL})
    commit(project, {"lib/shop.py": "price = 22\n"})
    venv = editable_venv(tmp_path / "env", project)
    activate(monkeypatch, venv)
    before = contents(venv)
    done = pr("compare", "-C", project, "HEAD~", "HEAD", "--json")
    assert done.verdicts == {"test": "broken", "install": "ok"} and contents(venv) == before


def test_a_pull_request_gets_generated_code_and_no_credentials(hub, shop, pr):
    checks = settings(test="grep 1.2 _version.py && test ! -e .env", live="grep KEY .env")
    repository = shop(hub, {".gitignore": ".env\n_version.py\n", **checks})
    write_files(repository.local, {".env": "KEY=made-up\n", "_version.py": "version = '1.2'\n"})
    repository.pull({"a": ""})
    pr("prepare", 1)
    done = pr("checks", 1, "--json")
    assert done.verdicts["test"] == "ok" and done.verdicts["live"] != "ok"
    assert "lacks .env" in done.err


def test_the_tags_are_there_when_reftable_is_the_default(pr, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", reftable_git_path())
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    project = tmp_path / "p"
    subprocess.run(["git", "init", "-q", "-b", "main", project], check=True)
    commit(project, settings(test="git describe origin/main"))
    git(project, "tag", "-a", "v1", "-m", "One")
    commit(project, {"a": ""})
    assert pr("compare", "-C", project, "HEAD~", "HEAD", "--json").verdicts == {"test": "ok"}


@pytest.mark.parametrize("sandbox_came_first", [True, False])
def test_a_review_prepared_outside_the_sandbox_is_checked_inside_it(
    hub, shop, pr, tmp_path, monkeypatch, sandbox_came_first
):
    monkeypatch.delenv("CLAUDE_CODE_TMPDIR", raising=False)
    inside = tmp_path / f"claude-{os.getuid()}"
    monkeypatch.setenv("SEAMS_SANDBOX_TEMP", str(inside))
    if sandbox_came_first:
        inside.mkdir()
    shop(hub, settings(test="git log -1")).pull({"a": ""})
    folder = pr("prepare", 1, "--json").pull["folder"]
    inside.mkdir(exist_ok=True)
    with monkeypatch.context() as sandbox:
        sandbox.setenv("TMPDIR", str(inside))
        assert pr("checks", 1, "--json").verdicts == {"test": "ok"}
    assert os.path.realpath(folder).startswith(f"{inside}/")
    assert os.path.exists(f"{folder}/checks.json")
