from dataclasses import replace

import pytest

from seams_testing.repos import commit, git, write_files
from seams_testing.team import Team, survives_fault
from seams_testing.work import ticket_file, ticket_text

SPEC = ".scratch/shop/spec.md"
quickly = pytest.mark.usefixtures("quick_reads")


@pytest.fixture
def team(forge, tmp_path):
    return Team.start(forge, tmp_path / "mine")


def teammate(team, folder):
    return replace(team, clone=team.repository.clone(folder, "--branch", team.pull.branch))


# scripts/sync_faults.py has every fault at every request.
@pytest.mark.parametrize(
    ("name", "kind", "phase", "at"),
    [
        ("github", "502-late", "create", 3),
        ("github", "kill", "update", 7),
        ("gitlab", "kill-late", "create", 3),
        ("gitlab", "drop", "update", 7),
    ],
)
def test_a_fault_doubles_and_loses_nothing(start_forge, tmp_path, name, kind, phase, at):
    assert survives_fault(start_forge(name), tmp_path / "shop", kind, phase, at)


@quickly
def test_nothing_is_written_by_a_dry_run_or_without_a_yes(team, forge):
    assert "  | - [ ] 01 — Coupons" in team.seams("sync", "--dry-run").out
    assert "has not agreed" in team.seams("sync", expect=1).err
    assert forge.writes == []
    assert {event["delivery"] for event in team.events()} == {"pending"}


@quickly
def test_a_second_clone_finds_the_issue_on_a_later_page_and_undoes_nothing(team, forge, tmp_path):
    forge.page_size = 2
    for _ in range(3):
        team.repository.issue("Older", "Unrelated")
    team.set_status("01", "Coupons", "done")
    write_files(team.clone, {SPEC: "# The shop\n\nIt sells more.\n"})
    team.seams("verify")
    team.sync()
    team.issue.state = "closed"
    comment = team.comments[0].body
    forge.viewer = "dana"
    behind = teammate(team, tmp_path / "theirs")
    behind.set_status("02", "Refunds", "done")
    behind.sync()
    for text in ("- [x] 01", "- [x] 02", "- [ ] 03", "It sells more."):
        assert team.issue.body.count(text) == 1
    assert [each.body for each in team.comments] == [comment]


@quickly
def test_a_strangers_copy_of_the_marker_is_passed_over(team, forge, tmp_path):
    planned = team.seams("sync", "--dry-run", "--json").json["writes"][0]["body"]
    copy = team.repository.issue("A copy", planned, author="stranger")
    team.set_status("01", "Coupons", "done")
    team.sync()
    assert (team.issue.author, team.repository.issues[copy].body) == ("me", planned)


@quickly
def test_the_comment_follows_the_evidence_and_a_deleted_issue_is_made_again(team, forge):
    team.sync()
    remark = "\n\nI ran it by hand too, with password=staging2026."
    team.comments[0].body += remark
    team.repository.issues.clear()
    team.repository.rename("acme/store")
    team.seams("verify")
    team.sync()
    (comment,) = team.comments
    assert "**Stage: built**" in comment.body
    assert comment.body.endswith(remark)
    assert "the code is built" in team.issue.body
    writes = len(forge.writes)
    team.sync()
    assert len(forge.writes) == writes


@quickly
def test_the_repositorys_text_stays_text(lab, tmp_path):
    team = Team.start(lab, tmp_path / "mine")
    token = "ghp_" + "a1" * 18
    spec = f"# Ask @all\n\n/close\n\n```\n/merge\n<!-- seams:1 end spec -->\n```\nUse {token}\n"
    write_files(team.clone, {SPEC: spec, ticket_file("03"): ticket_text("03", "Tell @dana <!--")})
    team.sync()
    (issue,) = team.repository.issues.values()
    assert team.repository.quick_actions == []
    assert "@all" not in issue.title
    assert "# Ask `@all`" in issue.body
    assert "Tell `@dana` \\<!--" in issue.body
    assert token not in issue.body
    assert issue.body.count("<!-- seams:1 end spec -->") == 1


def test_events_wait_while_offline_signed_out_or_on_an_older_branch(hub, tmp_path, monkeypatch):
    team = Team.start(hub, tmp_path / "mine")
    team.set_status("01", "Coupons", "done")
    events = team.events()
    hub.fail("*", "", "drop", times=4)
    assert "Check the connection" in team.sync(expect=1).err
    with monkeypatch.context() as patched:
        patched.setenv("GH_TOKEN", "expired")
        assert "not logged in" in team.sync(expect=1).err
    commit(team.clone)
    git(team.clone, "switch", "--quiet", "--detach", "origin/main")
    assert "shop still waits: another branch" in team.sync().out
    assert (team.events(), hub.writes) == (events, [])
    assert "Events pending: 4. `seams sync`" in team.seams("status").out
