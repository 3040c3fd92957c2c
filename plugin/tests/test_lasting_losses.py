"""What cannot be undone is asked about, through the bundle's hooks."""

import json

import pytest

from seams_testing.repos import commit, git, write_files


@pytest.fixture
def mixed(hooks, project):
    """The user has uncommitted work of each kind, and so has the session."""
    commit(project, {".gitignore": ".env*\ndist/\n.claude/worktrees/\n"})
    theirs = ("src/app.py", "src/part0.py", "notes/idea.txt", ".env", "dist/app.js")
    write_files(project, dict.fromkeys(theirs, "the user's\n"))
    hooks.skill("seams:implement")
    for name in ("src/part0.py", "src/part1.py", "src/new.py"):
        hooks.write(name)
    hooks.bash("echo 1 > src/part2.py; mkdir out; echo 2 > out/a.txt; echo A=1 > .env.ci")
    hooks.stop(active=True)
    return hooks


def named_by(hooks, command):
    answer = hooks.before("Bash", {"command": command})
    assert answer.decision in ("", "ask")
    files = answer.reason.partition("did not make: ")[2].partition(". With nobody")[0]
    return " ".join(sorted(files.split(", ")))


def test_the_question_names_the_work_that_the_session_did_not_make(mixed):
    tracked = "src/app.py src/part0.py"
    expected = {
        "git reset --hard": tracked,
        "git checkout -- .": tracked,
        "git checkout -f main": tracked,
        "cd src && git restore app.py part1.py": "src/app.py",
        "git clean -fd": "notes/idea.txt",
        "git clean -fdx": ".env notes/idea.txt",
        "git clean -fd -e notes": "",
        "rm -rf notes src/*.py": f"notes/idea.txt {tracked}",
        "rm -rf *": f"notes/idea.txt {tracked}",
        "find . -name '*.txt' -delete": "notes/idea.txt",
        "rm .env": ".env",
        "rm -rf .git": ".git",
        "git stash && git stash drop": tracked,
        "git checkout -- src/part1.py src/part2.py": "",
        "rm -rf out dist src/new.py README.md .env.ci": "",
        "git stash && git reset --hard": "",
        "git add -A && git commit -m x && git reset --hard HEAD~1": "",
        "git restore --staged . && git clean -nd && git checkout -b other": "",
    }
    assert {command: named_by(mixed, command) for command in expected} == expected


def test_work_changes_hands(mixed, project):
    write_files(project, {"src/new.py": "the user went on\n"})
    mixed.bash("mv notes/idea.txt moved.txt; mv out/a.txt b.txt")
    assert named_by(mixed, "rm src/new.py moved.txt b.txt") == "moved.txt src/new.py"
    mixed.bash("git stash -q")
    assert named_by(mixed, "git stash drop") == "src/app.py src/part0.py"
    mixed.bash("git stash pop -q")
    assert named_by(mixed, "git reset --hard") == "src/app.py src/part0.py"
    mixed.bash("git commit -qam Save")
    mixed.write("src/app.py", "now the session's\n")
    assert named_by(mixed, "git reset --hard") == ""


def test_removing_a_worktree_asks_about_what_exists_only_there(mixed, project):
    tree = project / ".claude/worktrees/one"
    git(project, "worktree", "add", "-q", tree)
    mixed.write(tree / "own.py")
    write_files(tree, {".env": "the user's\n"})

    def leaving(action):
        return mixed.before("ExitWorktree", {"action": action}, cwd=str(tree))

    assert leaving("remove").decision == ""
    write_files(tree, {".env": "another\n", "draft.py": ""})
    assert leaving("keep").decision == ""
    lost = ".claude/worktrees/one/.env .claude/worktrees/one/draft.py"
    assert all(name in leaving("remove").reason for name in lost.split())
    assert named_by(mixed, "git worktree remove --force one") == lost
    assert named_by(mixed, "rm -rf .claude") == lost


def test_data_remotes_and_hooks_ask_with_or_without_a_route(hooks, project):
    def reason(command):
        answer = hooks.before("Bash", {"command": command})
        return answer.reason if answer.decision == "ask" else ""

    assert "wipes or rolls back a database, which cannot" in reason("npx prisma migrate reset -f")
    assert "merge" in reason("curl -X PUT https://forge.example/repos/a/b/pulls/1/merge")
    hooks.skill("seams:implement")
    both = reason("docker compose down -v; git push origin :release")
    assert "deletes volumes" in both
    assert "deletes on a remote" in both
    write_files(project, {".git/hooks/pre-commit": "exit 1\n"})
    assert "hooks off" in reason("mv .git/hooks/pre-commit /tmp/aside")
    write_files(project, {".claude/seams.toml": '[ask]\nexempt = ["supabase db reset"]\n'})
    assert reason("supabase db reset") == ""


def test_plans_and_memory_are_free_where_the_settings_put_them(hooks, project, home):
    def decision(path):
        return hooks.before("Write", {"file_path": str(project / path)}).decision

    moved = {"plansDirectory": "./docs/plans", "autoMemoryDirectory": "~/notes"}
    write_files(project, {".claude/settings.local.json": json.dumps(moved)})
    expected = {"docs/plans/a.md": "", home / "notes/MEMORY.md": ""}
    expected |= dict.fromkeys(("docs/plans/a.py", "docs/a.md"), "deny")
    assert {path: decision(path) for path in expected} == expected
    for root in (".", ".."):
        write_files(project, {".claude/settings.local.json": json.dumps({"plansDirectory": root})})
        assert decision("README.md") == "deny"
