import functools
import shutil

import pytest

from seams_evidence._findings.commands import findings as findings_command
from seams_testing.repos import make_repository
from seams_testing.stages import run_in


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    files = {"src/cart.py": "", "src/tax.py": "", "AGENTS.md": "Handle the empty cart.\n"}
    files |= {"ruff.toml": 'select = ["B905"]\n', "tests/test_cart.py": "def test_empty(): ...\n"}
    return make_repository(tmp_path_factory.mktemp("shop"), files)


@pytest.fixture
def root(template, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return shutil.copytree(template, tmp_path.resolve() / "shop")


@pytest.fixture
def findings(root):
    return functools.partial(run_in, root, findings_command)


@pytest.fixture
def add(findings):
    def run(summary, *more, name="edge-case", path="src/cart.py", severity="medium"):
        options = ("--class", name, "--path", path, "--source", "review", "--severity", severity)
        return findings("add", summary, *options, *more)

    return run


@pytest.fixture
def harden(findings):
    def run(rung, file, text, name="edge-case"):
        options = ("--class", name, "--rung", rung, "--file", file, "--contains", text)
        return findings("harden", *options)

    return run
