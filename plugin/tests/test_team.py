"""Lifecycle events and `seams sync`, through the built bundle."""

import json
import subprocess

from seams_gate import Context, classify
from seams_testing.repos import commit
from seams_testing.work import PLANNED_PROJECT


def test_a_transition_logs_its_event_with_no_further_call(hooks, project):
    commit(project, PLANNED_PROJECT)
    argv = ["seams", "-C", project, "ticket", "claim", "shop/01"]
    subprocess.run(argv, env=hooks.env, check=True, capture_output=True)
    lines = (project / ".git/seams/events/log.jsonl").read_text().splitlines()
    types = [json.loads(line)["type"] for line in lines]
    assert types == ["spec.agreed", "tickets.written", "ticket.claimed"]
    assert classify("seams events list", Context(project)).effect == "read"
