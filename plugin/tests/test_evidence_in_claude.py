"""The done-check in the real Claude Code."""

import json
import os
import shutil
import sys
import threading
import time

import pytest

from seams_testing.hooks import Hooks
from seams_testing.host import DEFAULT_ALLOWED_TOOLS, Call, bash, isolated_env, write
from seams_testing.repos import commit, git, write_files

ASKED = "this turn needs evidence"
MCP_SERVER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
              "serverInfo": {"name": "files", "version": "1"}}
    if request["method"] == "tools/list":
        result = {"tools": [{"name": "save", "inputSchema": {"type": "object"}}]}
    if request["method"] == "tools/call":
        open("src/saved.py", "w").close()
        result = {"content": [{"type": "text", "text": "saved"}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


@pytest.fixture
def project(project):
    recipes = "test:\n\t! grep -rq BROKEN src\nfmt:\n\techo 'X = 1' >> src/app.py\n"
    commit(project, {"Makefile": recipes, "tests/test_a.py": "def test_a(): pass\n"})
    return project


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_recipes_write_is_told_at_once_and_asked_about(claude, project):
    result = claude(
        turns=["tidy up"], steps=[bash("make fmt"), "Tidied.", bash("make test"), "It passes."]
    )
    assert "changed src/app.py, and this request has no declared route" in result.seen()
    assert result.seen().count(ASKED) == 1
    assert "no check ran" in result.seen()
    assert "1 file changed. test passed." in result.told_user[0]
    assert "X = 1" in (project / "src/app.py").read_text()


def test_an_mcp_tools_write_counts(claude):
    servers = {"mcpServers": {"files": {"command": sys.executable, "args": ["-c", MCP_SERVER]}}}
    result = claude(
        args=["--mcp-config", json.dumps(servers)],
        allowed_tools=[*DEFAULT_ALLOWED_TOOLS, "mcp__files__save"],
        turns=["/seams:implement it"],
        steps=[Call("mcp__files__save", {}), "Saved.", "Not checked."],
    )
    assert "1 file (src/saved.py)" in result.seen()
    assert "Unverified" in result.told_user[0]


def test_undone_arriving_and_the_persons_own_changes_are_not_asked_about(claude, project):
    git(project, "switch", "-qc", "other")
    commit(project, {"src/theirs.py": "1"})
    git(project, "switch", "-q", "main")
    write_files(project, {"src/dirty.py": "1"})

    def the_person_saves(_):
        write_files(project, {"src/saved.py": "1"})
        return bash("git pull -q . other")

    result = claude(
        turns=["/seams:implement it"],
        steps=[bash("make fmt"), bash("git restore src"), the_person_saves, "Nothing to do."],
    )
    assert (project / "src/theirs.py").exists()
    assert result.hook_outputs("Stop") == []


def test_stale_and_failed_evidence_are_told_apart_and_a_deleted_test_is_named(claude, project):
    result = claude(
        turns=["/seams:implement it", "go on"],
        steps=[
            *[bash("make test"), bash("rm tests/test_a.py"), "Done.", bash("make test"), "Done."],
            *[write(project / "src/b.py", "BROKEN"), bash("make test"), "Done.", "It fails."],
        ],
    )
    assert "the code changed since test last ran" in result.seen()
    assert "the check test failed" in result.seen()
    assert "Weakened: removed tests/test_a.py" in result.told_user[0]
    assert "Unverified" in result.told_user[1]


def test_a_dev_servers_change_is_unattributed(claude, project, tmp_path):
    serve = f"sleep 1; echo > src/routes.py; until [ -e {tmp_path}/stop ]; do sleep 0.1; done"
    commit(project, {"serve.sh": serve})

    def once_it_has_written(_):
        wait_for(project / "src/routes.py")
        return "It is up."

    def stop_it(_):
        (tmp_path / "stop").touch()
        return bash("sleep 2")

    result = claude(
        turns=["start the server", "stop it"],
        steps=[bash("sh serve.sh", run_in_background=True), once_it_has_written, stop_it, "Down."],
    )
    assert ASKED not in result.seen()
    (notice,) = result.told_user
    assert "Unattributed" in notice
    assert "src/routes.py" in notice


def test_it_waits_for_a_check_that_is_still_running(claude, project):
    commit(project, {"Makefile": "test:\n\tsleep 3; python3 -B src/app.py\n"})
    result = claude(
        turns=["/seams:implement it", None],
        steps=[
            write(project / "src/b.py"),
            bash("seams verify", run_in_background=True),
            "Checking.",
            "It passed.",
        ],
    )
    assert result.hook_outputs("Stop") == [{"systemMessage": "Seams: 1 file changed. test passed."}]


def test_a_stash_is_not_the_turns_work_but_a_conflicts_resolution_is(claude, project):
    git(project, "switch", "-qc", "other")
    commit(project, {"src/app.py": "THEIRS = 1\n", "src/theirs.py": "1"})
    git(project, "switch", "-q", "main")
    commit(project, {"src/app.py": "OURS = 1\n"})
    write_files(project, {"src/part0.py": "MINE = 1\n"})
    result = claude(
        turns=["/seams:implement it", "go on"],
        steps=[
            *[
                bash("git stash -q"),
                bash("git switch -q other"),
                bash("git stash pop -q"),
                "Moved.",
            ],
            *[bash("git switch -q main"), bash("git merge other")],
            *[bash("echo 'BOTH = 1' > src/app.py"), "Merged.", "Not checked."],
        ],
    )
    assert result.seen().count(ASKED) == 1
    assert "2 files (src/app.py among them)" in result.seen()


def test_another_sessions_change_is_unattributed(claude, bundle, project, home, tmp_path):
    other = Hooks(bundle, project, home, session="other")
    other.skill("tdd")
    commit(project, {"slow.sh": f"touch {tmp_path}/began; cat {tmp_path}/go"})
    os.mkfifo(tmp_path / "go")

    def write_meanwhile():
        wait_for(tmp_path / "began")
        other.write("src/theirs.py")
        (tmp_path / "go").write_text("")

    threading.Thread(target=write_meanwhile, daemon=True).start()
    result = claude(turns=["/seams:implement it"], steps=[bash("sh slow.sh"), "Nothing changed."])
    (notice,) = result.told_user
    assert "Unattributed" in notice
    assert "src/theirs.py" in notice


def test_reading_costs_no_git_call_and_a_script_two(claude, home, tmp_path):
    spy, log = tmp_path / "spy/git", tmp_path / "git.log"
    # Claude Code calls git too, so only the calls of a hook's launcher are logged.
    by_a_hook = f'ps -ww -o args= -p $PPID | grep -q seams_plugin && echo "$*" >>{log}'
    write_files(spy.parent, {"git": f'#!/bin/sh\n{by_a_hook}\nexec {shutil.which("git")} "$@"'})
    spy.chmod(0o755)
    env = {"PATH": f"{spy.parent}:{isolated_env(home)['PATH']}"}
    claude(env=env, turns=["look"], steps=[bash("ls; cat src/app.py"), "A greeting."])
    assert not log.exists()
    claude(env=env, turns=["run it"], steps=[bash("python3 -B src/app.py"), "It runs."])
    assert log.read_text().count(" status ") == 2


def test_added_skips_and_edited_check_settings_are_named(claude, project):
    steps = [
        bash("printf '@pytest.mark.skip\\ndef test_a(): pass\\n' > tests/test_a.py"),
        bash("echo '# lenient' >> Makefile"),
        bash("make test"),
    ]
    (notice,) = claude(turns=["/seams:implement it"], steps=[*steps, "Done.", "Why."]).told_user
    assert "Weakened: skipped tests/test_a.py" in notice
    assert "Edited: check settings in Makefile" in notice


def test_records_and_generated_files_need_no_evidence(claude, project):
    commit(project, {".claude/seams.toml": '[paths]\ngenerated = ["*.pb.go"]\n'})
    names = ("api.pb.go", "docs/guide.md", ".scratch/shop/progress.md")
    result = claude(
        turns=["/seams:implement it"], steps=[*(write(project / n) for n in names), "Ok."]
    )
    assert all((project / name).exists() for name in names)
    assert result.hook_outputs("Stop") == []


def test_outside_git_the_code_must_have_run(claude, tmp_path):
    plain = tmp_path.resolve() / "plain"
    plain.mkdir()
    steps = [write(plain / "a.py", "print(1)"), "Done.", bash("python3 a.py"), "Checked."]
    result = claude(workspace=plain, turns=["/seams:implement it"], steps=steps)
    assert "nothing has run since" in result.seen()
    assert "ran cleanly" in result.told_user[0]
