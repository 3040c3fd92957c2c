import functools
import platform
import sys
from pathlib import Path

import pygit2
import pytest

from seams_testing import host
from seams_testing.bundles import build_bundle
from seams_testing.hooks import Hooks
from seams_testing.repos import make_repository


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("built") / "with space")


@pytest.fixture
def project(tmp_path):
    files = {"src/app.py": "GREETING = 'helo'\n", "README.md": "# App\n"}
    files.update({f"src/part{number}.py": "" for number in range(3)})
    return make_repository(tmp_path / "project", files)


@pytest.fixture
def home(tmp_path):
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    return folder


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
