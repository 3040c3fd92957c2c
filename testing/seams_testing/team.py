"""A team that syncs one feature, and the run of it with a fault at one request."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import click

from seams_evidence.verification import verify
from seams_forge import _client as client
from seams_forge import _hosts as hosts
from seams_testing.forge_repos import Pull, Repository
from seams_testing.repos import commit, write_files
from seams_testing.stages import run_in
from seams_testing.work import PLANNED_PROJECT, SETTINGS, ticket_file, ticket_text
from seams_work import commands, event_commands

SYNCED_PROJECT = {
    **PLANNED_PROJECT,
    ".claude/seams.toml": f"{SETTINGS}\n[reviews]\nrequired = []\n\n[sync]\nenabled = true\n",
    ".scratch/shop/spec.md": "# The shop\n\nIt sells things.\n",
}
FAULTS = "drop drop-after 502-after 502-late timeout retry-after 403 kill kill-late".split()
_TIMEOUT_SECONDS = 2
_COMMANDS = click.Group("", [event_commands.events, event_commands.sync, commands.status, verify])


@dataclass
class Team:
    repository: Repository
    pull: Pull
    clone: Path

    @classmethod
    def start(cls, forge, folder, name="acme/shop"):
        repository = forge.repository(name, SYNCED_PROJECT)
        pull = repository.pull({"src/app.txt": "better\n"}, author="me")
        team = cls(repository, pull, repository.clone(folder, "--branch", pull.branch))
        team.set_status("02", "Refunds", "claimed")
        return team

    def seams(self, *arguments, expect=0):
        hosts.connect.cache_clear()
        ran = run_in(self.clone, _COMMANDS, *arguments)
        assert expect in (None, ran.status), ran
        return ran

    def sync(self, expect=0):
        return self.seams("sync", "--yes", expect=expect)

    def events(self):
        return self.seams("events", "list", "--json").json["events"]

    def set_status(self, number, title, status):
        write_files(self.clone, {ticket_file(number): ticket_text(number, title, status=status)})

    @property
    def issue(self):
        (only,) = (each for each in self.repository.issues.values() if each.title == "The shop")
        return only

    @property
    def comments(self):
        return [*self.pull.comments, *(thread.notes[0] for thread in self.pull.threads)]


def _sync_with_fault(team, kind, at):
    """Spoil request number `at`, while a person adds to the issue. False when there are fewer."""
    forge = team.repository.forge
    child, added = [], []

    def spoil(request, serve):
        for post in (*team.repository.issues.values(), *team.comments):
            # No forge can protect an edit from a write that is already on its way.
            if request.method == "GET" or kind in ("drop", "retry-after", "403"):
                post.body += f"\r\n\r\nDana, at request {at} of {len(forge.requests)}."
                added.append((post, post.body.rpartition("\n")[2]))
        if kind.startswith("kill"):
            serve() if kind == "kill" else forge.serve_late(request)
            return os.kill(child[0], signal.SIGKILL)
        if kind == "timeout":
            serve()
            return time.sleep(_TIMEOUT_SECONDS)
        forge.fail("*", "", kind)
        return forge._spoil(forge.faults.pop(), request)

    forge.fail("*", "", spoil, skip=at)
    with forge.lock:
        child.append(os.fork())
    if not child[0]:
        try:
            if kind == "timeout":
                client._TIMEOUT_SECONDS = _TIMEOUT_SECONDS
            team.sync(expect=None)
        finally:
            os._exit(0)
    os.waitpid(child[0], 0)
    was_reached = forge.faults.pop().times == 0
    team.sync()
    forge.clock.sleep(120)
    forge.catch_up()
    assert all(text in post.body for post, text in added), f"{kind} at {at} lost a person's text"
    return was_reached


def survives_fault(forge, folder, kind, phase, at):
    """Asserts what delivery promises. `phase` is create or update. False past the last request."""
    team = Team.start(forge, folder, f"acme/{folder.name}")
    if phase == "update":
        team.sync()
        commit(team.clone, {"src/app.txt": "best\n"})
    team.set_status("01", "Coupons", "done")
    team.seams("verify")
    before = [event["id"] for event in team.events()]
    was_reached = _sync_with_fault(team, kind, at)
    where = f"{kind} at request {at} of the {phase}"
    assert len(team.repository.issues) == len(team.comments) == 1, where
    for text in ("- [x] 01 — Coupons", "- [ ] 02 — Refunds", "It sells things.", "code is built"):
        assert team.issue.body.count(text) == 1, where
    assert team.comments[0].body.count("**Stage: built**") == 1, where
    assert [(e["id"], e["delivery"]) for e in team.events()] == [(i, "delivered") for i in before]
    return was_reached
