import functools
import shutil

import pytest

from seams_evidence._findings.commands import findings
from seams_evidence._receipts.current import receipts_of
from seams_evidence._receipts.store import Receipt
from seams_evidence._verify.commands import verify
from seams_evidence.commands import review, stage
from seams_facts.repository import find_repository
from seams_testing.repos import commit, git, make_repository
from seams_testing.stages import run_in


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A strict repository with one check, on a branch that is one commit ahead of main."""
    settings = '[gate]\nstrict = true\n[[checks]]\nname = "test"\ncommand = "sh test.sh"\n'
    files = {".claude/seams.toml": settings, "test.sh": "grep total cart.py\n", "tax.py": ""}
    folder = make_repository(tmp_path_factory.mktemp("shop"), files)
    git(folder, "switch", "-c", "work")
    commit(folder, {"cart.py": "total = 1\n"})
    return folder


@pytest.fixture
def root(template, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return shutil.copytree(template, tmp_path.resolve() / "shop")


@pytest.fixture
def seams(root):
    commands = {"stage": stage, "verify": verify, "review": review, "findings": findings}
    return lambda name, *arguments, folder=root: run_in(folder, commands[name], *arguments)


@pytest.fixture
def record(seams):
    return functools.partial(seams, "review", "record", "--axis")


@pytest.fixture
def prove(root, seams, record):
    """Give the present code a receipt for its check, and the three usual reviews."""

    def run(outcome="passed"):
        for axis in ("standards", "spec", "correctness"):
            stored = record(axis, "--verdict", "clean", "--json").json["review"]
        receipt = Receipt("test", stored["subject"], outcome, 0, 1.0, 0)
        receipts_of(find_repository(root)).add(receipt)

    return run


@pytest.fixture
def standing(seams):
    """The stage, and the title and state of each thing that the next one lacks."""

    def run(*options):
        said = seams("stage", "--json", *options).json
        return said["stage"], [f"{r['kind']} {r['name']} {r['state']}" for r in said["lacks"]]

    return run
