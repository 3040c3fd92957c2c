import os
from contextlib import ExitStack

import pytest

from seams_prreview._forge import clock, hosts
from seams_testing.forge import github, gitlab


@pytest.fixture
def start_forge(tmp_path, monkeypatch):
    """Start a stand-in, and point this process's gh or glab, git, clock and evidence at it."""
    with ExitStack() as running:

        def start(kind, **options):
            stand_in = {"github": github, "gitlab": gitlab}[kind]
            forge = running.enter_context(stand_in(tmp_path / "forge", **options))
            forge.kind = kind
            for name in list(os.environ):
                if name.startswith(("GH_", "GITHUB_", "GITLAB_", "GLAB_", "GL_", "XDG_")):
                    monkeypatch.delenv(name)
            own = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
            for name, value in {**own, **forge.env}.items():
                monkeypatch.setenv(name, value)
            monkeypatch.chdir(tmp_path)
            forge.clock.start()
            monkeypatch.setattr(clock, "now", forge.clock.now)
            monkeypatch.setattr(clock, "sleep", forge.clock.sleep)
            hosts.connect.cache_clear()
            running.callback(hosts.connect.cache_clear)
            return forge

        yield start


@pytest.fixture(params=["github", "gitlab"])
def forge(request, start_forge):
    return start_forge(request.param)


@pytest.fixture
def hub(start_forge):
    return start_forge("github")


@pytest.fixture
def lab(start_forge):
    return start_forge("gitlab")
