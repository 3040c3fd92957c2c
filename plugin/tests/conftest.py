import functools
import platform
import shutil
import sys
from pathlib import Path

import pygit2
import pytest

from seams_testing import host
from seams_testing.bundles import build_bundle, build_released_bundle, once
from seams_testing.hooks import Hooks
from seams_testing.repos import make_repository


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    return once(tmp_path_factory, "with space", build_bundle) / "marketplace/seams"


@pytest.fixture(scope="session")
def released_bundle(bundle, tmp_path_factory):
    return once(tmp_path_factory, "released", build_released_bundle) / "marketplace/seams"


@pytest.fixture
def project(tmp_path):
    files = {"src/app.py": "GREETING = 'helo'\n", "README.md": "# App\n"}
    files.update({f"src/part{number}.py": "" for number in range(3)})
    return make_repository(tmp_path / "project", files)


@pytest.fixture
def home(request, tmp_path_factory):
    """A short path, since the host's sandbox makes sockets in it, whose paths have a limit."""
    folder, failed_before = tmp_path_factory.mktemp("home").resolve(), request.session.testsfailed
    yield folder
    if request.session.testsfailed == failed_before:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def claude(bundle, project, home):
    return functools.partial(host.run, plugin_dirs=[bundle], workspace=project, home=home)


@pytest.fixture
def hooks(bundle, project, home):
    return Hooks(bundle, project, home)


@pytest.fixture
def pygit2_installed(home):
    """As after a first review, which installs it in the plugin's data folder."""
    data = home / ".claude/plugins/data/seams-seams"
    data.mkdir(parents=True)
    installed = data / f"pygit2-{sys.implementation.cache_tag}-{platform.machine()}"
    installed.symlink_to(Path(pygit2.__file__).parents[1])
