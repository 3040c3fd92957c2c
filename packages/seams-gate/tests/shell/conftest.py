import json
import re
from pathlib import Path

import pytest

from seams_gate import Context, classify

CASES = Path(__file__).parent / "cases"
PROJECT_FILES = [
    "README.md",
    "notes.txt",
    "draft.txt",
    "docs/guide.md",
    "old/legacy.txt",
    "src/app.py",
    "src/auth/login.py",
    "tests/test_app.py",
]


class Place:
    """A project beside a scratch folder of its own, which stands in for /tmp."""

    def __init__(self, root):
        self.project, self.scratch = root / "project", root / "tmp"
        self.ledger = self.scratch / "seams-1000"
        for folder in (self.ledger, self.scratch / "origin.git"):
            folder.mkdir(parents=True)
        (self.ledger / "session.json").touch()
        for name in PROJECT_FILES:
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).touch()
        self.context = Context(
            self.project, temp=self.scratch, home="/home/dev", ledger=self.ledger
        )

    def spell(self, command):
        command = re.sub(r"(?<![\w.])/tmp(?![\w-])", str(self.scratch), command.replace("␤", "\n"))
        return command.replace("..{project}", "../project").replace("{project}", str(self.project))

    def classify(self, command, **options):
        return classify(self.spell(command), self.context, **options)

    def paths(self, command):
        return sorted(p.removeprefix(f"{self.project}/") for p in self.classify(command).paths)


@pytest.fixture
def place(tmp_path_factory):
    return Place(tmp_path_factory.mktemp("shell").resolve())


@pytest.fixture(scope="session")
def shared_place(tmp_path_factory):
    """For tests that leave the disk alone."""
    return Place(tmp_path_factory.mktemp("shell").resolve())


@pytest.fixture(scope="session")
def corpus():
    def read(name):
        return [json.loads(line) for line in (CASES / name).read_bytes().splitlines()]

    return read


def families(*names):
    found = []
    for name in names:
        for section in (
            (CASES / name).read_text(encoding="utf-8").removeprefix("## ").split("\n## ")
        ):
            heading, *commands = section.strip().split("\n")
            found.append(pytest.param((heading.partition(":")[0], commands), id=heading))
    return found


def pytest_generate_tests(metafunc):
    if "family" in metafunc.fixturenames:
        metafunc.parametrize("family", families("changes.txt", "harmless.txt"))
    if "read_only_family" in metafunc.fixturenames:
        metafunc.parametrize("read_only_family", families("read_only.txt"))
    if "loss_family" in metafunc.fixturenames:
        metafunc.parametrize("loss_family", families("losses.txt"))
