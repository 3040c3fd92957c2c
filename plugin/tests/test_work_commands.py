"""Progress files, tickets, worktrees and repository facts, through the built bundle."""

import subprocess

import pytest

from seams_testing.repos import commit, write_files
from seams_testing.work import PLANNED_PROJECT, SETTINGS, ticket_file, ticket_text

WORKTREE = """\
[worktree]
setup = 'echo "up $SEAMS_WORKTREE" >> "$HOME/worktrees.log"'
teardown = 'echo "down $SEAMS_WORKTREE" >> "$HOME/worktrees.log"'
"""


@pytest.fixture
def seams(hooks, project):
    commit(project, PLANNED_PROJECT)

    def run(*arguments):
        argv = ["seams", "-C", project, *arguments]
        return subprocess.run(argv, env=hooks.env, capture_output=True, text=True, check=False)

    return run


def test_a_progress_file_is_read_and_kept_as_a_person_saved_it(seams, hooks, project):
    saved = (
        "\ufeff# Shop\r\n\r\n- **STATUS:** Active\r\n- **stage:** Designed\r\n"
        "- **Next:** Ask about VAT\r\n- **Updated:** 14 March 2026\r\n\r\nMy own note.\r\n"
    )
    write_files(project, {".scratch/shop/progress.md": saved})
    note = hooks.send("SessionStart", source="startup").context
    assert all(part in note for part in ("stage: designed", "2026-03-14", "next: Ask about VAT"))
    assert seams("progress", "set", "shop", "--next", "Ship it").returncode == 0
    written = (project / ".scratch/shop/progress.md").read_bytes().decode()
    assert written.startswith("\ufeff# Shop\r\n")
    assert "- **Next:** Ship it\r\n" in written and "My own note.\r\n" in written


def test_cycles_unknown_blockers_and_unreadable_files_are_named(seams, project):
    assert seams("ticket", "list").returncode == 0
    tickets = {"01": "03", "02": "09"}
    write_files(project, {ticket_file(n): ticket_text(n, "Work", by) for n, by in tickets.items()})
    listed = seams("ticket", "list")
    assert listed.returncode == 1
    assert "Cycle: shop/01" in listed.stdout
    assert 'blocked by "09", which is no ticket' in listed.stdout
    write_files(project, {".scratch/mail/progress.md": b"Status: \xff\n"})
    assert "UTF-8" in seams("status", "--json").stdout


def test_a_worktree_is_set_up_and_torn_down_but_never_with_unmerged_work(seams, project, home):
    commit(project, {".claude/seams.toml": SETTINGS + WORKTREE})
    assert seams("worktree", "add", "--name", "fix").returncode == 0
    tree = project / ".claude/worktrees/fix"
    commit(tree, {"src/fix.txt": "fixed\n"})
    seams("worktree", "clean", "fix")
    assert (tree.exists(), (home / "worktrees.log").read_text()) == (True, "up fix\n")
    assert seams("worktree", "integrate", "fix").returncode == 0
    seams("worktree", "clean", "fix")
    assert (tree.exists(), (home / "worktrees.log").read_text()) == (False, "up fix\ndown fix\n")
    assert (project / "src/fix.txt").exists()


def test_the_repository_facts_say_that_git_hangs(hooks, tmp_path):
    write_files(tmp_path, {"bin/git": "#!/bin/sh\nexec sleep 60\n"})
    (tmp_path / "bin/git").chmod(0o755)
    hooks.env["PATH"] = f"{tmp_path}/bin:{hooks.env['PATH']}"
    assert "git gave no answer in 3 s" in hooks.skill("seams:grill").context


def test_init_writes_the_found_checks_and_ends_the_offer_to_set_up(seams, hooks, project):
    commit(project, {".claude/seams.toml": None, "Makefile": "test:\n\tgrep -q test Makefile\n"})
    assert "not set up yet" in hooks.send("SessionStart", source="startup").context
    assert "Did you mean 'init'?" in seams("inti").stderr
    assert seams("init").returncode == 0 and not (project / "CLAUDE.md").exists()
    assert 'command = "make test"' in (project / ".claude/seams.toml").read_text()
    assert "not set up yet" not in hooks.send("SessionStart", source="startup").context
    assert seams("verify").returncode == 0
    assert "passed: test" in seams("status").stdout
