import shutil

import click
import pytest

from seams_evidence._stages.review_commands import review
from seams_evidence._verify.commands import verify
from seams_testing.forge_fixtures import forge, hub, lab, quick_reads, start_forge
from seams_testing.repos import make_repository
from seams_testing.stages import run_in
from seams_testing.work import PLANNED_PROJECT
from seams_work import commands

__all__ = ["forge", "hub", "lab", "quick_reads", "start_forge"]

_OWN = [commands.init, commands.progress, commands.status, commands.ticket, commands.worktree]


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The project's folder, with no repository in it yet."""
    folder = tmp_path.resolve() / "my project"
    folder.mkdir()
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("PYTHON_CPU_COUNT", "4")
    return folder


@pytest.fixture(scope="session")
def _planned(tmp_path_factory):
    return make_repository(tmp_path_factory.mktemp("planned"), PLANNED_PROJECT)


@pytest.fixture
def planned(root, _planned):
    shutil.copytree(_planned, root, dirs_exist_ok=True)
    return root


@pytest.fixture
def seams(root):
    def run(*arguments, expect=0):
        ran = run_in(root, click.Group("", [*_OWN, verify, review]), *arguments)
        assert ran.status == expect, ran
        return ran

    return run
