import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from seams_evidence._receipts.current import current_evidence
from seams_evidence._verify.commands import verify
from seams_evidence.direct import record_direct_check
from seams_facts import find_repository
from seams_facts.command_line import run_command_line
from seams_facts.settings import load_settings
from seams_facts.snapshots import take_snapshot
from seams_testing.repos import commit, git, make_repository, write_files

SETTINGS = ".claude/seams.toml"
COUNTED = "mkdir -p build; echo >> build/runs; "
UNITTEST = f"{sys.executable} -S -B -m unittest discover -s tests"
IN_A_PROCESS = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from seams_facts.command_line import run_command_line;"
    "from seams_evidence.verification import verify;"
    "sys.exit(run_command_line(verify, 'verify'))"
)


def checks(**commands):
    """A settings file. A check is its command, or a table of its keys."""
    tables = [
        {"name": name, "kind": "check", **({"command": c} if isinstance(c, str) else c)}
        for name, c in commands.items()
    ]
    lines = [["[[checks]]", *(f"{k} = {json.dumps(v)}" for k, v in t.items())] for t in tables]
    return {SETTINGS: "\n".join(line for table in lines for line in table)}


def unit_tests(**assertions):
    cases = "".join(f"    def test_{n}(self): assert {a}\n" for n, a in assertions.items())
    head = "import sys, unittest\nsys.path.append('src')\nfrom app import a\n"
    return {"tests/test_app.py": f"{head}class T(unittest.TestCase):\n{cases}"}


def evidence(root):
    return current_evidence(find_repository(root), load_settings(root))


def runs(root):
    return (root / "build/runs").read_text().count("\n")


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Answer:
    def __init__(self, status, printed):
        self.status, self.shown = status, printed.err
        self.json = json.loads(printed.out or "{}")
        self.results = {result["name"]: result for result in self.json.get("results", [])}
        self.outcomes = {name: result["outcome"] for name, result in self.results.items()}


@pytest.fixture
def seams(root, capfd, monkeypatch):
    monkeypatch.chdir(root)

    def run(*arguments):
        status = run_command_line(verify, "verify", ["--json", *arguments])
        return Answer(status, capfd.readouterr())

    return run


@pytest.fixture
def start(root):
    started = []

    def start(*arguments):
        argv = [sys.executable, "-c", IN_A_PROCESS, *arguments]
        started.append(subprocess.Popen(argv, cwd=root, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def test_it_runs_every_check_shows_the_telling_lines_and_fails_if_any_did(root, seams):
    commit(root, checks(test="seq 500; echo 'Error: wrong sum'; seq 500; exit 3", lint="ls src"))
    answer = seams()
    assert (answer.status, answer.outcomes) == (1, {"test": "failed", "lint": "passed"})
    test = answer.results["test"]
    assert "Error: wrong sum" in test["lines"] and len(test["lines"]) <= 40
    with open(test["log"]) as log:
        assert len(log.readlines()) == 1001
    assert f"Log: {test['log']}" in answer.shown
    assert [line.split()[:2] for line in answer.shown.splitlines()[-3:-1]] == [
        ["test", "failed"],
        ["lint", "passed"],
    ]
    [failing] = evidence(root).failing
    assert (failing.check, failing.exit_status) == ("test", 3)
    assert seams("lint").status == 0


def test_a_pass_is_reused_until_the_code_changes_or_fresh_is_asked(root, seams):
    write_files(root, checks(test=COUNTED + "grep -q a src/app.py"))
    seams()
    commit(root, {"README.md": "edited"})
    assert (seams().results["test"]["receipt"], runs(root)) == ("reused", 1)
    assert (seams("--fresh").status, runs(root)) == (0, 2)
    write_files(root, {"src/app.py": "b"})
    assert evidence(root).stale
    assert (seams().status, seams().status, runs(root)) == (1, 1, 4)
    git(root, "restore", ".")
    assert evidence(root).satisfied


def test_paths_choose_the_checks_that_the_branch_calls_for(root, seams):
    api, web = ({"command": "ls", "paths": [glob]} for glob in ("src/", "*.css"))
    commit(root, checks(api=api, web=web, lint="ls"))
    assert set(seams().outcomes.values()) == {"passed"}
    git(root, "switch", "-c", "work")
    commit(root, {"src/app.py": None})
    assert seams().outcomes == {"api": "passed", "web": "skipped", "lint": "passed"}
    assert seams("web").outcomes == {"web": "passed"}


def test_code_that_moves_earns_nothing_and_dates_the_checks_before_it(root, seams):
    commit(root, checks(docs="echo new > README.md", fmt="echo 'a=1' > src/app.py", test="ls"))
    answer = seams()
    assert answer.status == 1
    assert answer.outcomes == {"docs": "moved", "fmt": "moved", "test": "passed"}
    assert answer.results["fmt"]["moved"] == ["src/app.py"] and "src/app.py" in answer.shown
    assert [result["receipt"] for result in answer.results.values()] == ["stored", None, "stored"]
    assert seams().status == 0


def test_the_time_limit_fails_a_check_and_a_missing_tool_earns_nothing(root, seams):
    commit(root, checks(slow={"command": "sleep 60", "timeout": 0.2}, lint="no-such-linter ."))
    answer = seams()
    assert (answer.status, answer.outcomes) == (1, {"slow": "failed", "lint": "could-not-run"})
    assert [(r.check, r.exit_status) for r in evidence(root).failing] == [("slow", None)]


def test_a_second_run_joins_the_first_and_takes_its_failures_too(root, seams, start):
    held = COUNTED + "until [ -e build/go ]; do sleep 0.02; done"
    commit(root, checks(lint=COUNTED + "echo too wide; false", test=held))
    first = start()
    wait_for(lambda: evidence(root).running == ["test"])
    assert [receipt.check for receipt in evidence(root).failing] == ["lint"]
    second = start()
    assert "Joining the run under way, which is on test" in second.stdout.readline()
    assert seams("--", "grep", "-q", "a", "src/app.py").status == 0
    (root / "build/go").touch()
    assert "too wide" in second.stdout.read()
    assert (first.wait(), second.wait(), runs(root), evidence(root).running) == (1, 1, 2, [])


def test_ctrl_c_keeps_what_was_earned_and_leaves_no_child(root, start):
    commit(root, checks(lint="mkdir build", test="sleep 60 & echo $! > build/pid; wait"))
    process, pid = start(), root / "build/pid"
    wait_for(lambda: pid.exists() and pid.read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    state = subprocess.getoutput(f"ps -o stat= -p {int(pid.read_text())}")
    assert state.strip()[:1] in ("", "Z")
    found = evidence(root)
    assert ([r.check for r in found.passing], found.failing, found.running) == (["lint"], [], [])


def test_a_check_that_calls_verify_does_not_wait_for_itself(root, seams):
    commit(root, checks(all=f'{sys.executable} -c "{IN_A_PROCESS}"'))
    assert "would wait for itself" in seams().shown


def test_a_receipt_that_cannot_be_stored_is_said_aloud(root, seams):
    commit(root, checks(test="ls"))
    (root / ".git/seams").write_text("in the way")
    answer = seams()
    assert answer.results["test"]["receipt"] == "not stored"
    assert "The receipt for test could not be stored" in answer.shown


def test_a_narrow_check_runs_where_it_is_asked_and_its_words_stay_words(root, seams):
    write_files(root, {"src/$(odd) name": "x"})
    assert seams("-C", "src", "--", "grep", "x", "$(odd) name").status == 0
    assert evidence(root).satisfied and evidence(root).full("grep") is None
    assert "odd" not in (root / ".git/seams/receipts/main/receipts.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--", "true"], "earns nothing"),
        (["--", "echo", "ok"], "earns nothing"),
        (["--", "grep -q b src/app.py || true"], "earns nothing"),
        (["--"], "Give a command"),
        (["tets"], "did you mean 'test'?"),
        (["ship"], "ship is not run"),
        (["test", "--", "make"], "not both"),
        (["--red", "main"], "needs the test command"),
        (["--red", "nowhere", "--", "make"], "no commit 'nowhere'"),
        (["--commit", "nowhere"], "no commit 'nowhere'"),
        (["--commit", "HEAD", "--red", "main", "--", "make"], "takes no --commit"),
        (["--timeout", "0"], "--timeout"),
        (["--timeout", "nan"], "--timeout"),
    ],
)
def test_wrong_use_is_named_and_earns_nothing(root, seams, arguments, said):
    write_files(root, checks(test="ls", ship={"command": "ls", "kind": "never"}))
    answer = seams(*arguments)
    assert answer.status == 2 and said in answer.shown
    assert evidence(root).latest is None


def test_a_narrow_check_that_selects_no_test_earns_nothing(root, seams):
    write_files(root, unit_tests(sum="a == 1"))
    answer = seams("--", f"{UNITTEST} -k typo")
    assert (answer.status, [*answer.outcomes.values()]) == (1, ["could-not-run"])
    assert evidence(root).latest is None


def test_the_check_named_test_does_not_answer_for_the_shells_test(root, seams):
    write_files(root, checks(test="ls"))
    assert (seams("--", "test", "-f", "missing").status, seams().status) == (1, 0)
    assert not evidence(root).satisfied


def test_a_filter_that_node_reports_as_a_passing_file_earns_nothing(root, seams):
    said = "✔ a.test.js (40.1ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0\nℹ skipped 0\nℹ duration_ms 44"
    write_files(root, {"run.sh": f"set -e; grep -q a src/app.py; echo '{said}'"})
    assert seams("--", "sh run.sh").status == 0
    assert seams("--", "sh run.sh --test-name-pattern=typo").outcomes == {"sh": "could-not-run"}


def test_with_no_checks_or_broken_settings_it_says_so(root, seams):
    answer = seams()
    assert answer.status == 1 and "seams verify -- COMMAND" in answer.shown
    write_files(root, {SETTINGS: "[[check]]"})
    assert "seams.toml:1: unknown key 'check'" in seams().shown


@pytest.fixture
def old_failure(root):
    commit(root, {**checks(test=UNITTEST), **unit_tests(old="False", sum="a < 5")})
    git(root, "switch", "-c", "work")
    write_files(root, {"src/app.py": "a = 2\n"})


@pytest.mark.usefixtures("old_failure")
def test_a_failure_that_the_base_shares_is_already_failing_once_asked_about(root, seams, temp):
    assert seams().outcomes == {"test": "failed"}
    answer = seams("--baseline")
    assert (answer.status, answer.outcomes) == (0, {"test": "already-failing"})
    assert evidence(root).already_failing and not evidence(root).failing
    assert not list(temp.glob("*/seams-trial-*"))
    write_files(root, {"src/app.py": "a = 3\n"})
    assert seams().outcomes == {"test": "already-failing"}
    write_files(root, {"src/app.py": "a = 9\n"})
    assert seams().outcomes == {"test": "failed"}
    result = seams("--baseline").results["test"]
    assert result["outcome"] == "failed" and "test_sum" in result["detail"]
    assert "test_old" not in result["detail"]


def test_a_test_that_only_the_trial_checkout_fails_excuses_nothing_later(root, seams):
    tests = unit_tests(old="False", local="'build' in __import__('os').listdir() and a < 5")
    commit(root, {**checks(test=UNITTEST), **tests, "build/x": ""})
    assert seams("--base", "HEAD").outcomes == {"test": "already-failing"}
    write_files(root, {"src/app.py": "a = 9\n"})
    assert seams().outcomes == {"test": "failed"}


def test_a_base_that_fails_for_lack_of_an_ignored_file_excuses_nothing(root, seams):
    tests = unit_tests(local="open('build/x') and a < 5")
    commit(root, {**checks(test=UNITTEST), **tests, "build/x": ""})
    write_files(root, {"src/app.py": "a = 9\n"})
    result = seams("--base", "HEAD").results["test"]
    assert result["outcome"] == "failed" and "lacks build/x" in result["detail"]


def test_work_committed_to_the_base_branch_does_not_excuse_itself(root, seams):
    commit(root, {**checks(test=UNITTEST, lint="false"), **unit_tests(sum="a < 5")})
    commit(root, {"src/app.py": "a = 9\n"})
    answer = seams("--baseline")
    assert answer.outcomes == {"test": "failed", "lint": "failed"} and "--base." in answer.shown
    assert "it passes on" in seams("test", "--base", "HEAD~").results["test"]["detail"]


def test_red_shows_a_new_test_failing_on_the_base_and_touches_nothing(root, seams):
    write_files(root, {"src/app.py": "a = 2\n", **unit_tests(two="a == 2")})
    status, index = git(root, "status", "--short"), (root / ".git/index").read_bytes()
    answer = seams("--red", "main", "--", UNITTEST)
    assert answer.status == 0 and evidence(root).satisfied
    assert answer.json["red"]["tests"] == ["tests/test_app.py"]
    assert "test_two" in answer.json["red"]["failing_on_base"][0]
    assert (root / ".git/index").read_bytes() == index and git(root, "status", "--short") == status
    assert not (root / ".git/worktrees").exists()


@pytest.mark.parametrize(
    ("files", "command", "doubt"),
    [
        (unit_tests(any="a > 0"), UNITTEST, "passes on the base's code too"),
        (unit_tests(three="a == 3"), UNITTEST, "must pass here first"),
        ({"probe.sh": "grep -q a src/app.py"}, "sh probe.sh", "passes on the base's code too"),
        ({"build/x": "", **unit_tests(x="open('build/x')")}, UNITTEST, "lacks build/x, which"),
        ({"build/x": "", "tests/t.sh": "test -d build"}, "sh tests/t.sh", "even with all of this"),
        ({}, "grep -q 2 src/app.py", "no test file changed"),
    ],
)
def test_red_is_not_shown_by_a_failure_of_any_other_kind(root, seams, files, command, doubt):
    write_files(root, {"src/app.py": "a = 2\n", **files})
    answer = seams("--red", "main", "--", command)
    assert answer.status == 1 and doubt in answer.json["notes"][-1]


def test_the_trial_checkout_borrows_packages_but_runs_its_own_code(root, seams, tmp_path):
    library = make_repository(tmp_path / "library", {"x": "pinned"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
    commit(root, {".gitignore": "node_modules/\n", "pyproject.toml": ""})
    write_files(root, {"node_modules/tool/run": "", "node_modules/@own/.keep": ""})
    (root / "node_modules/@own/app").symlink_to("../../src")
    needs = "set -e; cat node_modules/tool/run library/x; git log -1\n"
    own = 'cat node_modules/@own/app/app.py "${PYTHONPATH:-src}/app.py" | grep 2'
    write_files(root, {"src/app.py": "a = 2\n", "ci/probe": needs + own, "ci/all": ". ci/probe"})
    answer = seams("--red", "main", "--with", "ci", "--", "bash ci/all")
    assert answer.status == 0, answer.shown
    assert (root / "node_modules/tool/run").exists()


def test_the_teams_worktree_setup_and_teardown_frame_a_trial_checkout(root, seams):
    steps = """[worktree]
        setup = 'cp -R "$SEAMS_CHECKOUT/build" .'
        teardown = 'touch "$SEAMS_CHECKOUT/build/torn-down"'"""
    commit(root, {SETTINGS: steps, "build/x": ""})
    write_files(root, {"src/app.py": "a = 2\n", **unit_tests(x="open('build/x') and a == 2")})
    assert seams("--red", "main", "--", UNITTEST).status == 0
    assert (root / "build/torn-down").exists()


def test_a_commit_is_checked_alone_and_the_work_tree_is_left_as_it_is(root, seams, temp):
    commit(root, checks(test="touch report.xml; grep -q 1 src/app.py", needs="cat new.py"))
    write_files(root, {"src/app.py": "a = 2\n", "new.py": ""})
    status = git(root, "status", "--short")
    answer = seams("--commit", "HEAD")
    assert answer.outcomes == {"test": "passed", "needs": "failed"}
    assert "a file that the commit lacks" in answer.shown
    assert git(root, "status", "--short") == status and not list(temp.glob("*/seams-trial-*"))
    assert seams("--commit", "HEAD", "-C", "src", "--", "grep", "1", "app.py").status == 0
    assert not evidence(root).passing
    git(root, "stash", "--include-untracked")
    assert evidence(root).full("test").outcome == "passed"


def test_a_check_that_rewrites_the_commit_earns_it_nothing(root, seams):
    commit(root, checks(fmt="echo a=1 > src/app.py"))
    write_files(root, {"notes.txt": ""})
    assert seams("--commit", "HEAD").results["fmt"]["moved"] == ["src/app.py"]
    assert (root / "src/app.py").read_text() == "a = 1\n" and evidence(root).latest is None


def test_bytecode_that_git_does_not_ignore_moves_nothing(root, seams, monkeypatch):
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"):
        monkeypatch.delenv(name, raising=False)
    command = UNITTEST.replace(" -B", "")
    commit(root, {**checks(test=command), **unit_tests(sum="a")})
    assert seams().status == 0 and not git(root, "status", "--short")
    assert run_directly(root, command) is None
    commit(root)
    write_files(root, {"src/app.py": "a = 22\n"})
    assert run_directly(root, command) is None
    git(root, "rm", "-rf", "*.pyc")
    write_files(root, {".gitignore": "__pycache__/\n"})
    assert seams().status == 0 and (root / "src/__pycache__").exists()


def run_directly(root, command):
    repository = find_repository(root)
    before = take_snapshot(repository)
    done = subprocess.run(["bash", "-c", command], cwd=root, capture_output=True, check=False)
    around = (repository, load_settings(root), command, str(root), before)
    output = os.fsdecode(done.stdout + done.stderr)
    return record_direct_check(
        *around, take_snapshot(repository), exit_status=done.returncode, output=output
    )


@pytest.mark.parametrize(
    ("command", "script", "earned"),
    [
        ("sh check.sh", "grep -q a src/app.py", [("passed", False)]),
        ("sh check.sh src/app.py", "grep -q a $1", [("passed", True)]),
        ("sh check.sh", "exit 1", [("failed", False)]),
        ("sh check.sh | tail", "exit 1", []),
        ("false && sh check.sh", "exit 0", []),
        ("sh check.sh", "no-such-tool", []),
        ("sh check.sh typo", "echo 'Ran 0 tests in 0.000s'; echo 'NO TESTS RAN'; exit 5", []),
        ("sh check.sh typo", "echo 'ok  \tshop\t0.002s [no tests to run]'", []),
        ("sh check.sh typo", "echo 'no tests ran in 0s'; echo ERROR: no file; exit 4", []),
    ],
)
def test_a_check_run_directly_earns_what_its_status_shows(root, command, script, earned):
    write_files(root, {**checks(test="sh check.sh"), "check.sh": script})
    said = run_directly(root, command) or ""
    assert ("earned no receipt" in said) is (not earned and "false" not in command)
    found = evidence(root)
    assert [(r.outcome, bool(r.narrow)) for r in found.passing + found.failing] == earned


def test_a_direct_check_says_when_the_code_moved_or_nothing_could_be_stored(root):
    write_files(root, {**checks(test="sh check.sh"), "check.sh": "touch report.xml"})
    assert "report.xml" in run_directly(root, "sh check.sh")
    assert evidence(root).latest is None
    shutil.rmtree(root / ".git/seams")
    (root / ".git/seams").write_text("in the way")
    assert "could not be stored" in run_directly(root, "sh check.sh")


def test_a_narrow_failure_after_a_pass_has_the_whole_check_run_again(root, seams):
    write_files(root, {**checks(test="sh check.sh"), "check.sh": 'test -z "$1"'})
    seams()
    run_directly(root, "sh check.sh flaky")
    assert not evidence(root).satisfied
    assert seams().results["test"]["receipt"] == "stored" and evidence(root).satisfied


@pytest.mark.usefixtures("old_failure")
def test_a_direct_run_knows_an_old_failure_too(root, seams):
    seams("--baseline")
    write_files(root, {"src/app.py": "a = 3\n"})
    run_directly(root, UNITTEST)
    assert evidence(root).full("test").outcome == "already-failing"
