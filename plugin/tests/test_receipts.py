"""The rules of receipts, through the built plugin and the real Claude Code."""

import json
import subprocess

import pytest

from seams_testing.host import bash, skill, write
from seams_testing.programs import program, unavailable
from seams_testing.repos import commit, git, write_files

SETTINGS = """
[paths]
generated = ["*.gen"]
[[checks]]
name = "test"
command = "sh check.sh"
"""
CHECK = 'echo >> .ran; sleep "${NAP:-0}"; grep -q hello "${1:-src/app.py}"\n'
FIXED = "GREETING = 'hello'\n"
SANDBOX = {"enabled": True, "allowUnsandboxedCommands": False, "failIfUnavailable": True}


@pytest.fixture(autouse=True)
def _a_project_with_a_check(project):
    commit(project, {".claude/seams.toml": SETTINGS, "check.sh": CHECK, ".gitignore": ".ran\n"})


@pytest.fixture
def sandboxed():
    trial = [program("bwrap"), "--ro-bind", "/", "/", "--unshare-net", program("socat"), "-V"]
    if subprocess.run(trial, capture_output=True, check=False).returncode:
        unavailable("a working bubblewrap")
    return ["--settings", json.dumps({"sandbox": SANDBOX})]


def fix(tree):
    return [skill("seams:trivial"), write(tree / "src/app.py", FIXED)]


def receipts(project, tree="main"):
    stored = project / ".git/seams/receipts" / tree / "receipts.json"
    found = json.loads(stored.read_text())["receipts"] if stored.exists() else []
    return [(each["check"], each["outcome"], bool(each["narrow"])) for each in found]


def runs(project):
    return (project / ".ran").read_text().count("\n")


def done_check_spoke(result):
    return "needs evidence" in result.seen()


def test_a_receipt_outlives_a_commit_documentation_and_an_undone_edit(claude, project):
    steps = [
        *fix(project),
        bash("seams verify"),
        bash("git commit -qam 'Mend the greeting'"),
        write(project / "README.md"),
        write(project / ".scratch/notes/probe.py"),
        write(project / "src/api.gen"),
        write(project / "src/app.py", "GREETING = 'hi'\n"),
        write(project / "src/app.py", FIXED),
        bash("seams verify"),
        "Done.",
    ]
    result = claude(turns=["mend the greeting"], steps=steps)
    assert "reused" in result.tool_results[-1].text and runs(project) == 1
    assert not done_check_spoke(result)


def test_a_failure_fresh_and_an_untracked_file_each_run_the_check_again(claude, project):
    steps = [
        skill("seams:trivial"),
        bash("seams verify"),
        write(project / "src/app.py", FIXED),
        bash("seams verify test"),
        bash("seams verify --fresh"),
        write(project / "src/new.py"),
        bash("seams verify"),
        "Done.",
    ]
    result = claude(turns=["mend the greeting"], steps=steps)
    failure = result.tool_results[1]
    assert failure.is_error and "Log: " in failure.text and "failed" in failure.text
    assert runs(project) == 4


def test_a_second_run_joins_the_one_under_way(claude, project):
    write_files(project, {"src/app.py": FIXED})
    both = (
        "NAP=1.5 seams verify & until [ -e .ran ]; do sleep 0.05; done; seams verify --fresh; wait"
    )
    result = claude(turns=["check it"], steps=[skill("seams:trivial"), bash(both), "Done."])
    assert "joined" in result.tool_results[-1].text and runs(project) == 1


def test_code_that_moves_under_a_check_earns_nothing_and_is_named(claude, project):
    commit(project, {"check.sh": "echo 'FORMATTED = 1' >> src/app.py\n"})
    steps = [skill("seams:trivial"), bash("seams verify"), bash("sh check.sh"), "Done.", "Done."]
    result = claude(turns=["check it"], steps=steps)
    assert "changed while it ran: src/app.py" in result.tool_results[1].text
    assert "earned no receipt" in result.seen() and receipts(project) == []


def test_the_time_limit_ends_a_check_and_its_children(claude, project):
    commit(project, {"check.sh": "sleep 60 & echo $! > .ran; wait\n"})
    result = claude(turns=["check it"], steps=[bash("seams verify --timeout 1"), "It hangs."])
    assert "time limit" in result.tool_results[0].text
    state = subprocess.getoutput(f"ps -o stat= -p {int((project / '.ran').read_text())}")
    assert state.strip()[:1] in ("", "Z")


def test_red_then_green_beside_a_test_that_was_already_failing(claude, project):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self): assert {}\n"
    suite = "python3 -B -m unittest discover -s tests"
    commit(project, {"check.sh": suite, "tests/test_old.py": case.format("False")})
    steps = [
        *fix(project),
        write(project / "tests/test_new.py", case.format("'hello' in open('src/app.py').read()")),
        bash(f"seams verify --red main -- {suite} -p test_new.py"),
        bash("seams verify --baseline"),
        "Done.",
    ]
    result = claude(turns=["mend the greeting"], steps=steps)
    red, baseline = result.tool_results[-2:]
    assert "green here" in red.text and not red.is_error
    assert "already-failing" in baseline.text and not baseline.is_error
    assert not done_check_spoke(result)


def test_the_gate_judges_a_narrow_command_and_an_empty_one_earns_nothing(claude, project):
    steps = [
        bash("seams verify -- rm src/app.py"),
        bash("seams verify -- 'echo x > src/app.py'"),
        bash("seams verify -- true"),
        bash("seams verify -- grep -q helo src/app.py"),
        "Done.",
    ]
    result = claude(turns=["look"], steps=steps)
    assert [each.is_error for each in result.tool_results] == [True, True, True, False]
    assert git(project, "status", "--short") == ""
    assert receipts(project) == [("grep", "passed", True)]


def test_no_skill_approves_a_narrow_command_for_the_user(claude):
    steps = [bash("seams verify -- sh check.sh"), "Done."]
    turns = ["/seams:verification-before-completion"]
    result = claude(turns=turns, steps=steps, allowed_tools=(), answer_prompts=True)
    assert [asked["tool_name"] for asked in result.asked] == ["Bash"]


def test_a_check_run_directly_earns_a_receipt(claude, project):
    steps = [bash("sh check.sh"), *fix(project), bash("sh check.sh src/app.py"), "Done."]
    result = claude(turns=["mend the greeting"], steps=[*steps, "Done."])
    assert receipts(project) == [("test", "failed", False), ("test", "passed", True)]
    assert "the check test failed, and has not passed since" in result.seen()


def test_a_status_that_is_not_the_checks_own_earns_nothing(claude, project):
    write_files(project, {"check.sh": "if [ -e .ran ]; then sleep 3; fi; exit 1\n"})
    steps = [
        bash("sh check.sh | tail"),
        bash("sh check.sh || true"),
        bash("sh check.sh &"),
        bash("sh check.sh", run_in_background=True),
        lambda _request: (project / ".ran").touch() or bash("sh check.sh", timeout=1000),
        "It is still running.",
    ]
    result = claude(turns=["check it"], steps=steps, strict=False)
    assert "background" in result.tool_results[4].text and not result.tool_results[4].is_error
    assert receipts(project) == [] and not result.hook_faults


@pytest.mark.parametrize("start", ["project", "linked", "project/src"])
def test_receipts_work_under_the_bash_sandbox(claude, project, home, sandboxed, start):
    git(project, "worktree", "add", project.parent / "linked")
    tree = project.parent / start.partition("/")[0]
    commit(tree, {"check.sh": "grep -q hello src/app.py"})
    steps = [*fix(tree), bash("echo $TMPDIR; seams verify"), "Done."]
    result = claude(
        turns=["mend it"], steps=steps, workspace=project.parent / start, args=sandboxed
    )
    said = result.tool_results[-1].text
    assert said.splitlines()[0] != str(home / "tmp")
    assert ("read-only here" in said) is (start == "project/src")
    assert not done_check_spoke(result)


def test_evidence_is_kept_for_each_work_tree(claude, project):
    commit(project, {"src/app.py": FIXED})
    git(project, "worktree", "add", ".claude/worktrees/other")
    steps = [bash("seams verify"), bash("seams -C .claude/worktrees/other verify"), "Done."]
    result = claude(turns=["check both"], steps=steps)
    assert "reused" not in result.tool_results[1].text
    assert receipts(project) == receipts(project, "linked-other") == [("test", "passed", False)]


def test_a_receipt_that_cannot_be_stored_is_said_aloud(claude, project):
    write_files(project, {".git/seams": "in the way", "src/app.py": FIXED})
    result = claude(turns=["check it"], steps=[bash("seams verify"), bash("sh check.sh"), "Done."])
    assert "could not be stored" in result.tool_results[0].text
    assert "could not be stored" in json.dumps(result.hook_outputs("PostToolUse"))


def test_broken_settings_are_told_once_and_leave_the_gate_on(claude, project):
    write_files(project, {".claude/seams.toml": "version = 1\nroute = ['anything']\n"})
    steps = [write(project / "a.py"), write(project / "b.py"), "Refused."]
    result = claude(turns=["add files"], steps=steps)
    assert all(each.is_error for each in result.tool_results)
    assert len([line for line in result.told_user if "seams.toml" in line]) == 1
