"""The done-check's rules, through the bundle's hooks and real git."""

import shutil
import time
from pathlib import Path

import pytest

from seams_testing.hooks import Hooks
from seams_testing.repos import commit, git, make_repository, write_files

CHECK = '[[checks]]\nname = "unit"\ncommand = "sh check.sh"\n'
FORMAT = "echo 'FORMATTED = 1' >> src/app.py"


@pytest.fixture
def project(project):
    files = {".claude/seams.toml": CHECK, "check.sh": "! grep -rq BROKEN src", "fmt.sh": FORMAT}
    commit(project, {**files, ".gitignore": "*.log\n"})
    return project


@pytest.fixture
def hooks(hooks):
    hooks.prompt("/seams:implement it")
    return hooks


def is_silent(answer):
    return answer.stdout == ""


def is_verified(answer):
    return not answer.context and " passed" in answer.told_user and "Unver" not in answer.told_user


@pytest.mark.parametrize("path", ["README.md", "docs/a.rst", ".scratch/f/progress.md", "out.log"])
def test_documentation_records_and_ignored_files_need_no_evidence(hooks, path):
    hooks.write(path)
    assert is_silent(hooks.stop())


def test_it_says_which_evidence_is_lacking(hooks):
    def asked():
        question = hooks.stop().context
        hooks.stop(active=True)
        hooks.prompt("yes")
        return question

    hooks.write("src/a.py")
    hooks.write("CLAUDE.md")
    hooks.skill("seams:verification-before-completion")
    assert "2 files (src/a.py among them), and no check ran" in asked()
    hooks.bash("seams verify")
    hooks.write("src/b.py")
    assert "the code changed since unit last ran" in asked()
    hooks.write("src/b.py", "BROKEN")
    hooks.bash("seams verify; seams verify -- python3 -B src/app.py")
    assert "the check unit failed" in asked()


def test_a_packages_pass_answers_for_its_own_unchanged_files_only(hooks, project):
    commit(project, {".claude/seams.toml": CHECK + 'inputs = ["/src/", "/check.sh"]\n'})
    hooks.write("src/a.py")
    hooks.bash("seams verify")
    write_files(project, {"web/by_the_user.js": ""})
    assert not hooks.stop().context
    hooks.prompt("go on")
    hooks.write("web/a.js")
    assert "the code changed since unit last ran" in hooks.stop().context


@pytest.mark.parametrize("command", ["seams verify", "sh check.sh"])
def test_a_check_that_writes_a_report_is_not_taken_for_no_check(hooks, project, command):
    commit(project, {"check.sh": "echo done > report.xml; ! grep -rq BROKEN src"})
    hooks.write("src/a.py")
    hooks.bash(command)
    assert "the code changed while unit ran" in hooks.stop().context
    hooks.bash(command)
    assert is_verified(hooks.stop(active=True))


@pytest.mark.parametrize("command", ["seams verify", "sh check.sh"])
def test_a_narrow_pass_does_not_hide_a_failure_that_wrote_a_report(hooks, project, command):
    commit(project, {"check.sh": "echo done > report.xml; test -e mended.log"})
    hooks.write("src/a.py")
    hooks.bash(command)
    hooks.bash("seams verify -- python3 -B src/app.py")
    assert "the check unit failed" in hooks.stop().context
    hooks.write("mended.log")
    hooks.bash(command)
    assert is_verified(hooks.stop(active=True))


@pytest.mark.parametrize(
    "command", ["seams verify", "sh check.sh", "seams verify -- python3 -B src/app.py"]
)
def test_a_passing_receipt_satisfies_it_and_a_commit_does_not_undo_that(hooks, command):
    hooks.write("src/a.py")
    hooks.bash(command)
    hooks.write("README.md")
    hooks.bash("git add -A && git commit -qm Change")
    assert is_verified(hooks.stop())


@pytest.mark.parametrize("command", ["sh fmt.sh", "sh fmt.sh && git commit -qam Format"])
def test_a_scripts_write_counts(hooks, command):
    hooks.bash(command)
    assert "1 file (src/app.py)" in hooks.stop().context


def test_an_mcp_tools_write_counts(hooks, project):
    hooks.call("mcp__files__write", {}, lambda: write_files(project, {"src/m.py": "1"}) or [])
    assert "src/m.py" in hooks.stop().context


@pytest.mark.parametrize("change", ["editor", "script"])
@pytest.mark.parametrize("undo", ["editor", "git"])
def test_a_change_that_was_undone_does_not_count(hooks, project, change, undo):
    original = (project / "src/app.py").read_text()
    hooks.write("src/app.py") if change == "editor" else hooks.bash("sh fmt.sh")
    hooks.write("src/app.py", original) if undo == "editor" else hooks.bash("git checkout src")
    hooks.write("src/probe.py")
    hooks.bash("rm src/probe.py")
    assert is_silent(hooks.stop())


def test_the_persons_own_changes_are_not_blamed_on_the_turn(hooks, project):
    write_files(project, {"src/before.py": "1"})
    hooks.bash("python3 -B src/app.py")
    write_files(project, {"src/between.py": "1"})
    hooks.bash("python3 -B src/app.py")
    write_files(project, {"src/after.py": "1"})
    assert is_silent(hooks.stop())
    hooks.prompt("go on")
    hooks.bash("sh fmt.sh")
    assert "1 file (src/app.py)" in hooks.stop().context


@pytest.fixture
def other_branch(project):
    git(project, "switch", "-qc", "other")
    commit(project, {"src/app.py": "THEIRS = 1\n", "src/theirs.py": "1"})
    git(project, "switch", "-q", "main")


@pytest.mark.usefixtures("other_branch")
@pytest.mark.parametrize(
    "command",
    ["git pull -q . other", "git switch -q other", "git pull -q . other && sh check.sh | cat"],
)
def test_content_that_arrives_is_not_blamed(hooks, project, command):
    hooks.bash(command)
    assert (project / "src/theirs.py").exists()
    assert is_silent(hooks.stop())


def test_nor_is_a_stash(hooks, project):
    write_files(project, {"src/app.py": "MINE = 1\n"})
    hooks.bash("git stash -q")
    hooks.bash("git stash pop -q && python3 -B src/app.py")
    assert is_silent(hooks.stop())


@pytest.mark.usefixtures("other_branch")
def test_a_script_beside_a_pull_is_still_seen(hooks):
    hooks.bash("git pull -q . other && sh fmt.sh")
    assert "1 file (src/app.py)" in hooks.stop().context


@pytest.mark.usefixtures("other_branch")
@pytest.mark.parametrize("resolve", ["editor", "git checkout --theirs src/app.py", None])
def test_a_conflicts_resolution_is_blamed(hooks, project, resolve):
    commit(project, {"src/app.py": "OURS = 1\n"})
    hooks.bash("git merge other")
    if resolve is None:
        hooks.bash("git merge --abort")
        assert is_silent(hooks.stop())
        return
    hooks.write("src/app.py") if resolve == "editor" else hooks.bash(resolve)
    hooks.bash("git commit -qam Merge")
    assert "2 files (src/app.py among them)" in hooks.stop().context


def test_a_dev_servers_change_is_mentioned_once_as_unattributed(hooks, project):
    server = [{"id": "b1", "type": "shell", "status": "running"}]
    hooks.call("Bash", {"command": "npm run dev"}, lambda: {"backgroundTaskId": "b1"})
    write_files(project, {"src/routes.py": "1"})
    answer = hooks.stop(background_tasks=server)
    assert answer.context == ""
    assert "Unattributed" in answer.told_user
    assert "src/routes.py" in answer.told_user
    hooks.prompt("yes")
    hooks.bash("python3 -B src/app.py")
    write_files(project, {"src/routes.py": "2"})
    assert is_silent(hooks.stop(background_tasks=server))


def test_a_finished_background_command_casts_no_doubt(hooks):
    hooks.call("Bash", {"command": "npm run build"}, lambda: {"backgroundTaskId": "b1"})
    hooks.prompt("<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>")
    hooks.bash("sh fmt.sh")
    assert "src/app.py" in hooks.stop().context


def test_a_write_that_lands_after_its_launch_counts(hooks, project):
    hooks.call("Bash", {"command": "sleep 1; echo 1 > src/a.py"}, lambda: {"backgroundTaskId": "b"})
    write_files(project, {"src/a.py": "1"})
    assert "1 file (src/a.py)" in hooks.stop().context


def test_another_sessions_change_is_unattributed(hooks, bundle, project, home):
    other = Hooks(bundle, project, home, session="other")
    other.skill("tdd")
    hooks.call("Bash", {"command": "make slow"}, lambda: other.write("src/theirs.py") and {})
    answer = hooks.stop()
    assert answer.context == ""
    assert "src/theirs.py" in answer.told_user


def test_a_turn_that_only_reads_runs_no_git(hooks, tmp_path):
    spy = tmp_path / "spy/git"
    write_files(
        spy.parent, {"git": f'#!/bin/sh\necho "$*" >>{spy}.log\n{shutil.which("git")} "$@"'}
    )
    spy.chmod(0o755)
    hooks.env["PATH"] = f"{spy.parent}:{hooks.env['PATH']}"
    hooks.prompt("what is here?")
    hooks.bash("ls; cat src/app.py")
    assert is_silent(hooks.stop())
    assert not Path(f"{spy}.log").exists()
    hooks.bash("sh check.sh")
    assert Path(f"{spy}.log").read_text().count(" status ") == 2


@pytest.mark.parametrize(
    ("task", "waits"),
    [
        ({"type": "subagent", "agent_type": "seams:builder"}, True),
        ({"type": "shell", "command": "seams verify"}, True),
        ({"type": "subagent", "agent_type": "seams:scout"}, False),
        ({"type": "shell", "command": "npm run dev"}, False),
    ],
)
def test_it_waits_for_builders_and_checks(hooks, task, waits):
    hooks.write("src/a.py")
    assert is_silent(hooks.stop(background_tasks=[{"status": "running", **task}])) is waits
    hooks.prompt("<task-notification>ended</task-notification>")
    assert ("src/a.py" in hooks.stop().context) is waits


def test_an_interrupted_turn_is_not_the_next_ones_to_answer_for(hooks):
    hooks.write("src/a.py")
    hooks.prompt("wait, what is this file?")
    assert is_silent(hooks.stop())


def test_text_typed_into_a_turn_does_not_end_it(hooks):
    hooks.write("src/a.py")
    hooks.send("UserPromptSubmit", prompt="use tabs")
    assert "src/a.py" in hooks.stop().context


def test_weakened_checks_are_named_to_the_user_even_when_they_pass(hooks, project):
    two = "def test_a(): pass\ndef test_b(): pass\n"
    commit(project, {"tests/test_a.py": two, "tests/test_b.py": two, "tox.ini": "[tox]\n"})
    hooks.bash("rm tests/test_a.py")
    hooks.write("tests/test_b.py", "@pytest.mark.skip\n" + two)
    hooks.write("tox.ini", "[tox]\nskip = 1\n")
    hooks.bash("seams verify")
    assert "skipped tests/test_b.py › test_a" in hooks.stop().context
    assert hooks.stop(active=True).told_user == (
        "Seams: 3 files changed. unit passed. Weakened: removed tests/test_a.py › test_a; "
        "removed tests/test_a.py › test_b; skipped tests/test_b.py › test_a. "
        "Edited: check settings in tox.ini."
    )


def test_an_undeclared_scripts_change_is_told_at_once_and_kept(hooks, project):
    hooks.send("SessionStart", source="clear")
    hooks.prompt("just look")
    assert is_silent(hooks.bash("sh check.sh"))
    told = hooks.bash("sh fmt.sh").context
    assert "changed src/app.py" in told
    assert "Route the request" in told
    assert "FORMATTED" in (project / "src/app.py").read_text()


def test_evidence_is_per_work_tree(hooks, project):
    linked = project / ".claude/worktrees/one"
    git(project, "worktree", "add", "-q", linked)
    hooks.bash(f"cd {linked} && sh fmt.sh")
    hooks.bash("seams verify")
    assert f"src/app.py, in the work tree {linked}" in hooks.stop().context
    hooks.bash(f"seams -C {linked} verify")
    assert is_verified(hooks.stop(active=True))


@pytest.mark.parametrize("settings", [{}, {".claude/seams.toml": CHECK}])
def test_a_repository_of_prose_is_asked_only_if_it_has_a_check(bundle, home, tmp_path, settings):
    chapters = {f"chapter-{n}.md": "Text." for n in range(9)}
    hooks = Hooks(bundle, make_repository(tmp_path / "book", {**chapters, **settings}), home)
    hooks.skill("seams:trivial")
    hooks.write("chapter-1.md")
    assert ("chapter-1.md" in hooks.stop().context) is bool(settings)


def test_outside_git_something_must_have_run_since_the_change(bundle, home, tmp_path):
    (tmp_path / "plain").mkdir()
    hooks = Hooks(bundle, tmp_path.resolve() / "plain", home)
    hooks.prompt("/seams:implement it")
    hooks.write("a.py", "print(1)")
    hooks.skill("seams:verification-before-completion")
    assert "nothing has run since" in hooks.stop().context
    hooks.bash("python3 a.py")
    assert "ran cleanly" in hooks.stop(active=True).told_user
    hooks.prompt("yes")
    hooks.bash("mkdir .scratch; echo 1 > .scratch/a.py")
    assert is_silent(hooks.stop())
    hooks.prompt("yes")
    hooks.bash("echo 1 > b.py; exit 3")
    assert "1 file (b.py)" in hooks.stop().context


def test_a_great_many_changes_keep_the_ledger_small(hooks, project):
    commit(project, {"many.sh": "for n in $(seq 3000); do echo > src/file-$n.py; done"})
    hooks.bash("sh many.sh")
    (ledger,) = Path(hooks.env["TMPDIR"]).glob("seams-*/session-1.json")
    assert ledger.stat().st_size < 20_000
    assert "3000 files" in hooks.stop().context


@pytest.mark.parametrize("command", ["git clean -fdq", "rm -f .git/index.lock"])
def test_gits_own_folder_is_not_code(hooks, command):
    hooks.bash(command)
    assert is_silent(hooks.stop())


def test_a_go_ahead_after_an_interruption_continues_the_turn(hooks):
    hooks.write("src/a.py")
    hooks.prompt("continue")
    assert "src/a.py" in hooks.stop().context


def test_a_notice_after_the_question_does_not_hide_an_unverified_end(hooks):
    hooks.write("src/a.py")
    hooks.stop()
    hooks.send("UserPromptSubmit", prompt="<task-notification>ended</task-notification>")
    assert "Unverified: no check ran" in hooks.stop(active=True).told_user


def test_moving_tests_deletes_none(hooks, project):
    commit(project, {f"test/test_{n}.py": f"def test_{n}(): pass" for n in range(70)})
    hooks.bash("git mv test tests")
    hooks.bash("sh check.sh")
    assert is_verified(hooks.stop())


@pytest.mark.parametrize("ending", ["git commit -qam Merge; seams verify", "git merge --abort"])
def test_a_conflict_inside_a_test_deletes_none(hooks, project, ending):
    test = "def test_a(): assert {}\n".format
    commit(project, {"tests/test_a.py": test(0)})
    git(project, "switch", "-qc", "other")
    commit(project, {"tests/test_a.py": test(1)})
    git(project, "switch", "-q", "main")
    commit(project, {"tests/test_a.py": test(2)})
    hooks.bash("git merge other")
    hooks.write("tests/test_a.py", test(3))
    hooks.bash(ending)
    answer = hooks.stop()
    assert not answer.context and "Weakened" not in answer.told_user


@pytest.mark.parametrize("check", ["seams verify", "seams -C lib verify", None])
def test_a_submodules_code_takes_either_repositorys_receipt(hooks, project, tmp_path, check):
    files = {".claude/seams.toml": CHECK, "check.sh": "test -f a.py", "a.py": "", "README": ""}
    library = make_repository(tmp_path / "lib", files)
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib")
    commit(project)
    hooks.bash("echo more >> lib/README")
    hooks.write("lib/a.py")
    if check:
        hooks.bash(check)
    assert ("1 file (a.py" in hooks.stop().context) is (check is None)


@pytest.mark.parametrize(
    "command",
    ["git checkout -qb fix && sh fmt.sh && git commit -qam x", "git stash list; sh fmt.sh"],
)
def test_a_script_beside_git_that_brings_nothing_is_seen(hooks, command):
    hooks.bash(command)
    assert "src/app.py" in hooks.stop().context


def test_work_merged_from_a_removed_worktree_still_needs_evidence(hooks, project, tmp_path):
    linked = tmp_path / "linked"
    git(project, "worktree", "add", "-q", linked)
    hooks.write(linked / "src/app.py")
    hooks.bash(f"git -C {linked} commit -qam x; git merge linked; git worktree remove {linked}")
    assert "1 file (src/app.py)" in hooks.stop().context


@pytest.mark.parametrize("event", ["Interrupt", "SessionEnd"])
def test_a_command_that_never_ended_casts_no_doubt(hooks, bundle, project, home, event):
    other = Hooks(bundle, project, home, session="other")
    other.before("Bash", {"command": "sh check.sh"}, tool_use_id="cut-short")
    other.send(event)
    hooks.bash("sh fmt.sh")
    assert "src/app.py" in hooks.stop().context


def test_a_file_saved_while_a_permission_prompt_is_open_is_the_persons(hooks, project):
    def wait_for_the_user():
        hooks.send("PermissionRequest", tool_name="Bash")
        write_files(project, {"src/mine.py": "1"})
        time.sleep(1.1)  # the hook allows a second for its own start
        return {}

    assert is_silent(hooks.call("Bash", {"command": "make"}, wait_for_the_user, duration_ms=5))
    assert is_silent(hooks.stop())


def test_an_undone_change_with_converted_line_endings(hooks, project):
    git(project, "config", "core.autocrlf", "true")
    (project / "src/app.py").unlink()
    git(project, "checkout", "src")
    original = (project / "src/app.py").read_bytes().decode()
    hooks.bash("sh fmt.sh")
    hooks.write("src/app.py", original)
    assert is_silent(hooks.stop())


@pytest.mark.parametrize("had_written", [False, True])
def test_an_interrupted_commands_write_counts_after_a_go_ahead(hooks, project, had_written):
    hooks.before("Bash", {"command": "echo 1 > src/a.py; sleep 99"}, tool_use_id="cut-short")
    write_files(project, {"src/a.py": "1"} if had_written else {})
    hooks.send("Interrupt")
    hooks.prompt("continue")
    assert ("src/a.py" in hooks.stop().context) is had_written


def test_a_tools_leftovers_are_no_change_even_where_git_does_not_ignore_them(hooks, project):
    hooks.prompt("does it import?")
    assert is_silent(hooks.bash("python3 -c 'import src.app'"))
    assert (project / "src/__pycache__").exists()
    assert is_silent(hooks.stop())
