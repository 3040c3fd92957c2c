import shutil

import pytest

from seams_ledger.files import FileLock
from seams_testing.repos import commit, git, write_files
from seams_testing.work import PLANNED_PROJECT, SETTINGS, progress_text, ticket_file, ticket_text
from seams_work._parallel import builder_limit


@pytest.fixture
def tree(planned):
    return lambda number: planned / f".claude/worktrees/shop-{number}"


@pytest.fixture
def build(seams, tree):
    def play_builder(number, files, outcome="built"):
        head = commit(tree(number), files)
        seams("-C", tree(number), "worktree", "report", outcome, "--summary", f"Word from {number}")
        return head

    return play_builder


@pytest.fixture
def states(seams):
    return lambda: seams("progress", "show", "shop", "--json").json["parallel"]


@pytest.mark.parametrize(("cores", "limit"), [(1, 1), (3, 1), (4, 2), (7, 3), (8, 4), (64, 4)])
def test_builders_take_half_the_cores_and_four_at_most(monkeypatch, cores, limit):
    monkeypatch.setenv("PYTHON_CPU_COUNT", str(cores))
    assert builder_limit() == limit


def test_tickets_past_the_limit_wait_their_turn(seams, planned, tree, build, states, monkeypatch):
    monkeypatch.setenv("PYTHON_CPU_COUNT", "2")
    said = seams("worktree", "add", "01", "02").out
    assert f"Ticket: {tree('01') / ticket_file('01')}\nWorktree: {tree('01')}\n" in said
    assert "Verify: sh suite.sh" in said
    assert (states(), tree("02").exists()) == ({"01": "building", "02": "waiting"}, False)
    assert git(planned, "status", "--porcelain") == "M .scratch/shop/progress.md"
    assert seams("ticket", "next", "--json").json["tickets"] == []
    assert seams("worktree", "add", "--json").json["started"] == []

    build("01", {"src/one.txt": "1\n"})
    later = commit(planned, {"src/app.txt": "newer\n"})
    assert [brief["id"] for brief in seams("worktree", "add", "--json").json["started"]] == [
        "shop/02"
    ]
    assert git(tree("02"), "rev-parse", "HEAD") == later


def test_a_ticket_dropped_while_it_waits_is_not_started(seams, planned, build, monkeypatch):
    monkeypatch.setenv("PYTHON_CPU_COUNT", "2")
    seams("worktree", "add", "01", "02")
    build("01", {"src/one.txt": "1\n"})
    write_files(planned, {ticket_file("02"): ticket_text("02", "Refunds", status="wontfix")})
    assert seams("worktree", "add").out == "No ticket is waiting.\n"
    assert "shop/02 is closed" in seams("worktree", "add", "shop/02", expect=1).err
    assert "open: 01, 03." in seams("progress", "set", "shop", "--status", "done", expect=1).err


def test_one_bad_ticket_stops_the_whole_run_before_it_starts(seams, planned, states):
    assert "blocked by 01" in seams("worktree", "add", "02", "03", expect=1).err
    write_files(planned, {ticket_file("01"): ticket_text("01", "Vouchers")})
    assert "commit the spec and the tickets" in seams("worktree", "add", "02", "01", expect=1).err
    assert states() == {}


def test_two_tickets_integrate_one_after_the_other(seams, planned, tree, build, states):
    git(planned, "config", "merge.ff", "only")
    seams("worktree", "add", "01", "02")
    assert "building, not built" in seams("worktree", "integrate", "01", expect=1).err
    first = build("01", {"src/one.txt": "1\n"})
    build("02", {"src/two.txt": "2\n"})
    assert "not integrated" in seams("ticket", "close", "01", expect=1).out

    assert seams("worktree", "integrate", "01", "--json").json["commit"] == first
    seams("worktree", "integrate", "shop/02")
    assert git(planned, "rev-parse", "HEAD") == git(tree("02"), "rev-parse", "HEAD")
    assert {file.name for file in planned.glob("src/*")} == {"app.txt", "one.txt", "two.txt"}

    assert seams("worktree", "clean", "--json").json["removed"] == ["shop-01", "shop-02"]
    assert git(planned, "branch", "--format=%(refname:short)") == "main"
    assert states() == {"01": "integrated", "02": "integrated"}
    seams("ticket", "close", "01", "02", "--override", "Reviewed elsewhere")
    assert "Parallel" not in (planned / ".scratch/shop/progress.md").read_text()


@pytest.mark.parametrize(
    ("file", "said"),
    [("src/one.txt", "conflicts in src/one.txt"), ("src/two.txt", "suite (failed)")],
)
def test_a_failed_integration_keeps_everything(seams, planned, tree, build, states, file, said):
    seams("worktree", "add", "02")
    before = commit(planned, {"src/one.txt": "LEFT\n"})
    built = build("02", {file: "RIGHT\n"})
    assert said in seams("worktree", "integrate", "02", expect=1).err
    assert (git(planned, "rev-parse", "HEAD"), states()) == (before, {"02": "failed"})
    assert git(tree("02"), "status", "--porcelain") == ""
    assert "its ticket is failed" in seams("worktree", "clean").out
    assert "not merged here" in seams("worktree", "clean", "02", expect=1).out
    assert built in git(planned, "rev-list", "seams/shop-02")
    assert "Word from 02" in (planned / ".scratch/shop/handovers/02.md").read_text()

    commit(tree("02"), {file: None})
    seams("worktree", "integrate", "02")
    assert states() == {"02": "integrated"}


def test_committed_work_integrates_without_a_report(seams, planned, tree, states):
    seams("worktree", "add", "01")
    commit(tree("01"), {"src/one.txt": "BROKEN\n"})
    write_files(tree("01"), {"src/one.txt": "half\n"})
    assert "building, not built" in seams("worktree", "integrate", "01", expect=1).err
    commit(tree("01"), {"src/one.txt": "still BROKEN\n"})
    assert "did not pass" in seams("worktree", "integrate", "01", expect=1).err
    mended = commit(tree("01"), {"src/one.txt": "1\n"})
    seams("worktree", "integrate", "01")
    assert (states(), git(planned, "rev-parse", "HEAD")) == ({"01": "integrated"}, mended)


def test_with_no_checks_a_command_must_pass_on_the_merge(seams, planned, tree, build, states):
    commit(planned, {".claude/seams.toml": None})
    seams("worktree", "add", "01")
    build("01", {"src/one.txt": "1\n"})
    prove = ("-C", tree("01"), "verify", "--", "sh", "suite.sh")
    seams(*prove)
    moved = commit(planned, {"src/app.txt": "newer\n"})
    assert "verify -- COMMAND" in seams("worktree", "integrate", "01", expect=1).err
    assert (states(), git(planned, "rev-parse", "HEAD")) == ({"01": "built"}, moved)
    seams(*prove)
    seams("worktree", "integrate", "01")
    assert (planned / "src/one.txt").exists()


def test_a_name_in_place_of_a_ticket_is_pointed_to_its_option(seams, planned):
    assert "--name" in seams("worktree", "add", "fix-login", expect=2).err


def test_a_builders_failure_is_kept_and_can_be_tried_again(seams, planned, tree, build, states):
    seams("worktree", "add", "01")
    build("01", {"src/one.txt": "half\n"}, "failed")
    assert "failed, not built" in seams("worktree", "integrate", "01", expect=1).err
    seams("worktree", "add", "01")
    assert "building, not built" in seams("worktree", "integrate", "01", expect=1).err
    write_files(tree("01"), {"notes.txt": "uncommitted\n"})
    seams("worktree", "add", "01")
    assert (states(), (tree("01") / "notes.txt").exists()) == ({"01": "building"}, True)

    shutil.rmtree(tree("01"))
    assert "shop-01 is gone" in seams("progress", "show").out
    assert "makes its worktree again" in seams("worktree", "list").out
    seams("worktree", "add", "01")
    assert (tree("01") / "src/one.txt").read_text() == "half\n"
    build("01", {"src/one.txt": "whole\n"})
    handover = (planned / ".scratch/shop/handovers/01.md").read_text()
    assert handover.index(": built at") < handover.index(": failed at")


def test_what_a_builder_may_not_report_or_change(seams, planned, tree, tmp_path):
    seams("worktree", "add", "01")
    report = ["-C", tree("01"), "worktree", "report", "built", "--summary", "Done"]
    assert "no commit of its own" in seams(*report, expect=1).err
    write_files(tree("01"), {"src/one.txt": "1\n"})
    assert "uncommitted changes (src/one.txt)" in seams(*report, expect=1).err
    write_files(tmp_path, {"handover.md": "Run it with\nglpat-" + "a1" * 12})
    assert "GitLab token" in seams(*report, "--handover", tmp_path / "handover.md", expect=2).err
    assert "not the worktree of a ticket" in seams(*report[2:], expect=2).err
    for change in (["progress", "set", "shop", "--next", "x"], ["ticket", "close", "01"]):
        assert "worktree of shop/01" in seams("-C", tree("01"), *change, expect=1).err
    assert "a builder may be at work" in seams("worktree", "clean", "01", expect=1).out


def test_integration_never_disturbs_the_checkout(seams, planned, build, states):
    seams("worktree", "add", "01")
    build("01", {"src/app.txt": "theirs\n"})
    with FileLock(planned / ".claude/worktrees/.integrating"):
        assert "Another integration" in seams("worktree", "integrate", "01", expect=1).err
    git(planned, "switch", "--quiet", "--create", "other")
    assert "left main" in seams("worktree", "integrate", "01", expect=1).err
    git(planned, "switch", "--quiet", "main")
    git(planned, "config", "merge.autoStash", "true")
    write_files(planned, {"src/app.txt": "mine, unsaved\n"})
    assert "could not be fast-forwarded" in seams("worktree", "integrate", "01", expect=1).err
    assert ((planned / "src/app.txt").read_text(), states()) == ("mine, unsaved\n", {"01": "built"})


def test_a_commit_made_while_the_suite_ran_is_not_merged_untested(seams, planned, build, states):
    commit(planned, {"suite.sh": "git -C ../../.. commit --quiet --allow-empty -m Meanwhile\n"})
    seams("worktree", "add", "01")
    build("01", {"src/one.txt": "1\n"})
    assert "HEAD moved while the suite ran" in seams("worktree", "integrate", "01", expect=1).err
    assert ((planned / "src/one.txt").exists(), states()) == (False, {"01": "built"})


def test_the_whole_suite_runs_whatever_paths_the_ticket_touched(seams, planned, build):
    commit(planned, {".claude/seams.toml": SETTINGS + 'paths = ["web/**"]\n'})
    seams("worktree", "add", "01")
    build("01", {"src/one.txt": "BROKEN\n"})
    assert "something is broken" in seams("worktree", "integrate", "01", expect=1).out


def test_setup_runs_until_it_passes_and_teardown_runs_before_removal(seams, planned, tree, states):
    steps = (
        "[worktree]\nsetup = 'cp \"$SEAMS_CHECKOUT/.env\" . && echo up >> ../log'\n"
        "teardown = 'echo \"down $SEAMS_WORKTREE\" >> ../log'\n"
    )
    commit(planned, {".claude/seams.toml": SETTINGS + steps, ".gitignore": ".env\n"})
    assert "the worktree setup exited 1" in seams("worktree", "add", "01", expect=1).out
    assert states() == {"01": "failed"}
    write_files(planned, {".env": "PORT=1\n"})
    for _ in range(2):
        seams("worktree", "add", "01")
    seams("-C", tree("01"), "worktree", "report", "failed", "--summary", "Not needed")
    seams("worktree", "clean", "01")
    assert (planned / ".claude/worktrees/log").read_text() == "up\ndown shop-01\n"
    assert states() == {}


def test_a_named_worktree_is_cleaned_only_by_name_and_when_nothing_is_lost(seams, planned):
    git(planned, "config", "status.showUntrackedFiles", "no")
    path = planned / ".claude/worktrees/fix-login"
    assert seams("worktree", "add", "--name", "fix/login", "--json").json["worktree"] == str(path)
    assert "pick another name" in seams("worktree", "add", "--name", "main", expect=2).err
    assert "cannot name a branch" in seams("worktree", "add", "--name", "a..b", expect=2).err
    assert "nothing to clean" in seams("worktree", "clean").out
    write_files(path, {"src/login.txt": "fixed\n"})
    assert "uncommitted changes" in seams("worktree", "clean", "fix/login", expect=1).out
    commit(path)
    assert "fix-login: on fix/login, 1 commit ahead" in seams("status").out
    assert "1 commit not merged" in seams("worktree", "clean", "fix/login", expect=1).out
    seams("worktree", "integrate", "fix/login")
    seams("worktree", "clean", path)
    assert (path.exists(), git(planned, "branch", "--format=%(refname:short)")) == (False, "main")


def test_a_builder_gets_its_ticket_where_git_ignores_scratch(seams, planned, tree):
    git(planned, "rm", "-r", "--quiet", "--cached", ".scratch")
    commit(planned, {".gitignore": ".scratch/\n"})
    seams("worktree", "add", "01")
    assert (tree("01") / ticket_file("01")).read_text() == PLANNED_PROJECT[ticket_file("01")]


def test_a_hosted_trackers_ticket_runs_by_its_id(seams, planned):
    write_files(planned, {".scratch/mail/progress.md": progress_text()})
    assert "Ticket: mail/WEB-12\n" in seams("worktree", "add", "mail/WEB-12").out
    path = planned / ".claude/worktrees/mail-WEB-12"
    commit(path, {"src/mail.txt": "sent\n"})
    seams("-C", path, "worktree", "report", "built", "--summary", "Sends")
    seams("worktree", "integrate", "mail/WEB-12")
    seams("worktree", "clean")
    assert seams("worktree", "list", "--json").json["worktrees"] == []
