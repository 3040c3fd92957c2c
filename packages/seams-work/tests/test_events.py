import hashlib
import json
import re
import sys

import pytest

from seams_evidence.stages import ReleaseRecord, Releases
from seams_testing.programs import ROOT
from seams_testing.repos import commit, git, write_files
from seams_testing.stages import run_in
from seams_testing.work import SETTINGS, progress_text, ticket_file, ticket_text
from seams_work import event_commands

SPEC, PROGRESS = ".scratch/shop/spec.md", ".scratch/shop/progress.md"


def listed(folder):
    return run_in(folder, event_commands.events, "list", "--json").json["events"]


def types(folder):
    return [" ".join(filter(None, (e["type"], e.get("ticket")))) for e in listed(folder)]


def first_ticket(status):
    return {ticket_file("01"): ticket_text("01", "Coupons", status=status)}


def test_work_from_before_the_log_gets_its_events_once(planned):
    write_files(planned, first_ticket("done"))
    events = listed(planned)
    assert types(planned) == ["spec.agreed", "tickets.written", "ticket.closed 01"]
    assert listed(planned) == events
    assert {event["delivery"] for event in events} == {"pending"}
    digest = hashlib.sha256((planned / SPEC).read_bytes()).hexdigest()
    assert events[0]["files"] == [{"path": SPEC, "sha256": digest}]


def test_each_edit_by_hand_is_one_event(planned):
    listed(planned)
    for edit, expected in [
        (first_ticket("claimed"), ["ticket.claimed 01"]),
        (first_ticket("done"), ["ticket.closed 01"]),
        (first_ticket("closed, at last"), []),
        (first_ticket("ready-for-agent"), ["ticket.reopened 01"]),
        ({SPEC: "\ufeff# Shop\r\n"}, []),
        ({SPEC: "# Shop\n\nMore.\n"}, ["spec.changed"]),
        ({ticket_file("03"): None}, ["tickets.written"]),
        ({ticket_file("02"): b"\xff"}, []),
        ({PROGRESS: progress_text(status="done")}, ["feature.done"]),
        ({PROGRESS: progress_text()}, ["feature.reopened"]),
    ]:
        known = len(listed(planned))
        write_files(planned, edit)
        assert types(planned)[known:] == expected, edit


def test_a_draft_spec_is_not_agreed(planned):
    draft = {".scratch/mail/spec.md": "# Mail\n"}
    write_files(planned, {**draft, ".scratch/mail/progress.md": progress_text(stage="designing")})
    assert {event["feature"] for event in listed(planned)} == {"shop"}


def test_an_older_branch_or_worktree_reopens_nothing(planned, tmp_path):
    git(planned, "worktree", "add", "--quiet", "--detach", tmp_path / "other")
    write_files(planned, first_ticket("done"))
    events = listed(planned)
    assert listed(tmp_path / "other") == events
    git(planned, "switch", "--quiet", "--create", "coupons")
    commit(planned)
    for branch in ("main", "coupons"):
        git(planned, "switch", "--quiet", branch)
        assert listed(planned) == events


def test_stages_and_releases_are_logged_without_their_text(planned, seams):
    commit(planned, {".claude/seams.toml": f"{SETTINGS}[reviews]\nrequired = []\n"})
    git(planned, "switch", "--quiet", "--create", "coupons")
    head = commit(planned, {**first_ticket("claimed"), "src/app.txt": "more\n"})
    seams("verify")
    token = "ghp_" + "a1" * 18
    releases = Releases(str(planned / ".git"))
    releases.add(ReleaseRecord("deployed", "f", head, {"smoke": "fine"}, "", [token], time=1))
    releases.add(ReleaseRecord("deployed", "f", head, {}, "", ["eu"], "It broke", time=2))
    events = listed(planned)[3:]
    assert [(e["type"], e["stage"], e["commit"], e["feature"]) for e in events] == [
        ("release.recorded", "deployed", head, "shop"),
        ("release.withdrawn", "deployed", head, "shop"),
        ("stage.reached", "built", head, "shop"),
    ]
    assert not re.search(f"{token}|fine|broke", json.dumps(events))
    for text in ("edited\n", "more\n"):
        write_files(planned, {"src/app.txt": text})
        assert listed(planned)[3:] == events
    assert "Events pending: 6. Sync is off" in seams("status").out


@pytest.fixture
def receiving(planned, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))

    def set_up(command):
        table = f"[sync]\nenabled = true\ncommand = {json.dumps(command)}\n"
        write_files(planned, {".claude/seams.toml": SETTINGS + table})

    return set_up


def test_the_documented_receiver_gets_each_event_once_the_user_agrees(planned, receiving, tmp_path):
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/team.md").read_text())[1]
    write_files(planned, {"tools/receive.py": example})
    assert "Sync is off" in run_in(planned, event_commands.sync, "--yes").err
    receiving(f"{sys.executable} tools/receive.py")
    assert "has not agreed" in run_in(planned, event_commands.sync).err
    assert "spec.agreed" in run_in(planned, event_commands.sync, "--dry-run").out
    assert not (tmp_path / "tracker").exists()

    assert run_in(planned, event_commands.sync, "--yes").status == 0
    write_files(planned, first_ticket("done"))
    assert run_in(planned, event_commands.sync).status == 0
    kept = [(tmp_path / f"tracker/{event['id']}.txt").read_text() for event in listed(planned)]
    assert kept == ["spec.agreed shop ", "tickets.written shop ", "ticket.closed shop 01"]

    receiving("another command")
    assert "has not agreed" in run_in(planned, event_commands.sync).err


def test_a_receiver_that_fails_holds_that_event_and_the_later_ones(planned, receiving, tmp_path):
    write_files(planned, first_ticket("done"))
    receiving("grep -v tickets.written >> ~/got")
    ran = run_in(planned, event_commands.sync, "--yes")
    assert (ran.status, "exited 1" in ran.err) == (1, True)
    assert [event["delivery"] for event in listed(planned)] == ["delivered", "pending", "pending"]
    assert len((tmp_path / "got").read_text().splitlines()) == 1
    run_in(planned, event_commands.events, "skip", "shop")
    assert [event["delivery"] for event in listed(planned)] == ["delivered", "skipped", "skipped"]
