import json
from dataclasses import dataclass

import pytest

from seams_facts.command_line import run_command_line
from seams_forge import _hosts as hosts
from seams_prreview import pr as group
from seams_testing.forge_fixtures import forge, hub, lab, quick_reads, shop, start_forge

__all__ = ["forge", "hub", "lab", "quick_reads", "shop", "start_forge"]


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def pull(self):
        (only,) = self.json["pulls"]
        return only

    @property
    def checks(self):
        report = self.json if "checks" in self.json else self.pull
        return {check["name"]: check for check in report["checks"]}

    @property
    def verdicts(self):
        return {name: check["verdict"] for name, check in self.checks.items()}


@pytest.fixture
def pr(capfd):
    """Run `seams pr` here, remembering as little of earlier runs as a new process would."""

    def run(*arguments):
        hosts.connect.cache_clear()
        capfd.readouterr()
        status = run_command_line(group, "seams pr", [str(word) for word in arguments])
        return Done(status, *capfd.readouterr())

    return run
