"""Fixtures that start a forge stand-in, and point the test's own process at it."""

import json
import os
import subprocess
from contextlib import ExitStack
from urllib.parse import parse_qsl

import pytest

from seams_forge import _client as client
from seams_forge import _clock as clock
from seams_forge import _hosts as hosts
from seams_testing.forge import github, gitlab
from seams_testing.forge_server import Request


@pytest.fixture
def quick_reads():
    """For a test that is not about gh or glab: only its writes start one."""


def _reading_directly(forge, run_program=client.run_program):
    def run(argv, stdin="", env=None):
        body = json.loads(stdin or "{}")
        if "GET" not in argv and not body.get("query", "").lstrip().startswith("query"):
            return run_program(argv, stdin, env)
        path, _, query = argv[-1].partition("?")
        with forge.lock:
            answer = forge.respond(
                Request("POST" if body else "GET", path, dict(parse_qsl(query)), body)
            )
        headers = "".join(f"{name}: {value}\r\n" for name, value in answer.headers.items())
        printed = f"HTTP/1.1 {answer.status}\r\n{headers}\r\n{json.dumps(answer.body)}"
        return subprocess.CompletedProcess(argv, 0, printed.encode(), b"")

    return run


@pytest.fixture
def start_forge(request, tmp_path, monkeypatch):
    """Start a stand-in, and point this process's gh or glab, git, clock and evidence at it."""
    with ExitStack() as running:

        def start(kind, **options):
            stand_in = {"github": github, "gitlab": gitlab}[kind]
            forge = running.enter_context(stand_in(tmp_path / "forge", **options))
            forge.kind = kind
            for name in list(os.environ):
                if name.startswith(("GH_", "GITHUB_", "GITLAB_", "GLAB_", "GL_", "XDG_")):
                    monkeypatch.delenv(name)
            own = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "GOGC": "off", "GOMAXPROCS": "1"}
            for name, value in {**own, **forge.env}.items():
                monkeypatch.setenv(name, value)
            monkeypatch.chdir(tmp_path)
            forge.clock.start()
            monkeypatch.setattr(clock, "now", forge.clock.now)
            monkeypatch.setattr(clock, "sleep", forge.clock.sleep)
            if "quick_reads" in request.fixturenames:
                monkeypatch.setattr(client, "run_program", _reading_directly(forge))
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


@pytest.fixture
def shop():
    """A repository, and a change to it that has two hunks, a deleted file and a rename."""
    lines = [f"line {number}\n" for number in range(1, 41)]
    files = {"a.py": "".join(lines), "gone.py": "gone\n", "kept é.md": "kept\n"}
    files["was.py"] = "".join(f"moved {number}\n" for number in range(1, 11))
    changed = [*lines[:4], "new 5\n", "new 6\n", *lines[5:29], "new 31\n", *lines[30:]]
    change = {"a.py": "".join(changed), "gone.py": None, "was.py": None}
    change["now.py"] = files["was.py"].replace("moved 2\n", "edited\n")

    def open_pull(forge, **details):
        repository = forge.repositories.get("acme/shop") or forge.repository("acme/shop", files)
        return repository.pull(change, **details)

    return open_pull
