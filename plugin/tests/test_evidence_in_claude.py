"""The done-check, trivial's limits and the questions to the user, in the real Claude Code."""

import json
import sys
import time

import pytest

from seams_testing.host import DEFAULT_ALLOWED_TOOLS, Call, bash, skill, write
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
    assert result.told_user == []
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
    assert "ended unverified" in result.told_user[0]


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
    assert "deleted 1 test from tests/test_a.py" in result.told_user[0]
    assert "ended unverified" in result.told_user[1]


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
    assert result.hook_outputs("Stop") == []


def test_trivial_is_held_to_the_real_change(claude, project):
    result = claude(
        turns=["/seams:trivial it"],
        steps=[
            write(project / "db/migrations/0002.sql"),
            write(project / "src/big.py", "x = 1\n" * 40),
            skill("seams:verification-before-completion"),
            write(project / "src/more.py"),
            bash("make test && git add -A && git commit -qm Grow"),
            bash("make test"),
            "Too large for trivial.",
        ],
    )
    assert [r.is_error for r in result.tool_results] == [True, False, False, True, False, False]
    assert "a data migration" in result.tool_results[0].text
    assert "40 lines" in result.tool_results[3].text


@pytest.mark.parametrize("someone_is_there", [False, True])
def test_the_user_is_asked_before_a_force_push(claude, project, tmp_path, someone_is_there):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    push = f"git push --force {tmp_path}/remote.git main"
    result = claude(
        answer_prompts=someone_is_there,
        turns=["/seams:release it"],
        steps=[bash(push + " --dry-run"), bash(push), "Done."],
    )
    assert len(result.asked) == someone_is_there
    assert bool(git(tmp_path / "remote.git", "branch")) is someone_is_there
    if not someone_is_there:
        assert "[ask] exempt" in result.tool_results[1].text
        assert git(project, "rev-parse", "--short=7", "HEAD") in result.tool_results[1].text


def test_bad_settings_are_told_once(claude, project):
    write_files(project, {".claude/seams.toml": "[trivial]\nmax_line = 5\n"})
    result = claude(turns=["look"], steps=[bash("ls"), write(project / "src/a.py"), "Refused."])
    (notice,) = result.told_user
    assert "seams.toml:2" in notice
    assert result.tool_results[1].is_error
