import os
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from seams_evidence._reading import log
from seams_evidence._reading.output import could_not_run, telling_lines
from seams_evidence._reading.read import read_report
from seams_evidence._running import supervisor
from seams_evidence._running.run import newest_bash, run_check
from seams_facts.checks import Check
from seams_ledger import SeamsError

CALLER = """
import sys
from seams_facts.checks import Check
from seams_evidence._running.run import run_check
run_check(Check("slow", "sleep 60 & echo $! > pid.new; mv pid.new pid; wait"), ".", "log")
"""


@pytest.fixture
def run(tmp_path):
    def run(command, *, fields=(), **options):
        check = Check("one", command, **dict(fields))
        outcome = run_check(check, tmp_path, tmp_path / "logs/one.log", **options)
        return outcome, (tmp_path / "logs/one.log").read_text(errors="replace")

    return run


def is_alive(pid):
    table = supervisor._read_proc() if sys.platform == "linux" else supervisor._ask_ps()
    return any(row[0] == int(pid) for row in table)


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_both_streams_reach_the_log_in_order_and_input_is_empty(run):
    outcome, output = run("echo a; echo b > /dev/stderr; cat; echo c; exit 3")
    assert (outcome.status, outcome.passed, output) == (3, False, "a\nb\nc\n")


@pytest.mark.parametrize(("shell", "passes"), [("bash -e", True), ("bash -eo pipefail", False)])
def test_the_declared_shell_decides_a_pipeline(run, shell, passes):
    assert run("false | cat", fields={"shell": shell})[0].passed is passes


def test_a_signal_is_reported_as_a_shell_would(run):
    assert run("kill -9 $$")[0].status == 137


def test_variables_and_folder_stay_text(run, tmp_path):
    (tmp_path / "a b'$x").mkdir()
    env = {"TEXT": "$(touch no) `x` 'q'", "AT": "${ROOT}/bin:${HOME}", "no-name": "x"}
    fields = {"directory": "a b'$x", "env": env}
    _, output = run('echo "$TEXT|$AT|${PWD##*/}|${SECRET-}"', fields=fields, env={"HOME": "/h"})
    assert output == f"$(touch no) `x` 'q'|{tmp_path}/bin:/h|a b'$x|\n"


def test_a_checks_variables_do_not_reach_the_wrapper(run):
    wrapper = ["sh", "-c", 'echo "outside:${X-}"; exec "$@"', "-"]
    _, output = run('echo "inside:$X"', fields={"env": {"X": "1"}}, wrapper=wrapper)
    assert output == "outside:\ninside:1\n"


def test_the_projects_virtual_environment_is_used_unless_one_is_active(run, tmp_path):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").symlink_to(sys.executable)
    bare = {"PATH": os.defpath}
    assert run("command -v python", env=bare)[1] == f"{tmp_path}/.venv/bin/python\n"
    assert run("echo $PATH", env={**bare, "VIRTUAL_ENV": "/x"})[1] == f"{os.defpath}\n"


@pytest.mark.parametrize("kind", ["never", "unsupported"])
def test_only_checks_and_setup_run(run, tmp_path, kind):
    with pytest.raises(SeamsError, match="one is not run: it pushes"):
        run("touch ran", fields={"kind": kind, "reason": "it pushes"})
    assert not (tmp_path / "ran").exists()


def test_the_time_limit_ends_the_check_and_says_so(run):
    outcome, output = run("sleep 60 & echo $!; wait", fields={"timeout": 1})
    assert outcome.timed_out and not outcome.passed and could_not_run(outcome) is None
    assert "time limit of 1 s" in output
    assert not is_alive(output.split()[0])


def test_a_child_that_ignores_the_request_to_stop_is_killed(run):
    outcome, output = run("trap '' TERM; sleep 60 & echo $!")
    assert outcome.passed and not is_alive(output)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_a_daemon_does_not_outlive_a_passing_check_on_any_thread(run):
    with ThreadPoolExecutor() as pool:
        outcome, output = pool.submit(run, "(setsid env -i sleep 60 & echo $!)").result()
    assert outcome.passed and not is_alive(output)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_caller(tmp_path, number):
    interruptible = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    argv = [sys.executable, "-c", interruptible + CALLER]
    with subprocess.Popen(argv, cwd=tmp_path, stderr=subprocess.DEVNULL) as caller:
        wait_for((tmp_path / "pid").exists)
        caller.send_signal(number)
    pid = (tmp_path / "pid").read_text()
    if number == signal.SIGKILL:
        wait_for(lambda: not is_alive(pid))
    assert caller.returncode != 0 and not is_alive(pid)


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="no ps")
def test_ps_lists_processes_where_there_is_no_proc():
    assert (os.getpid(), os.getppid(), os.getpgrp()) in supervisor._ask_ps()


def test_memory_and_disk_do_not_grow_with_the_output(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "HEAD_BYTES", 8 << 20)
    command = "echo FAILED a.py::b; head -c 40000000 /dev/zero | tr '\\0' x; echo; echo end; false"
    tracemalloc.start()
    outcome = run_check(Check("loud", command), tmp_path, tmp_path / "log")
    lines, failures = telling_lines(outcome.log_path), read_report(outcome.log_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20 and os.path.getsize(outcome.log_path) < 10 << 20
    assert lines[-1] == "end" and any("left out" in line for line in lines)
    assert not failures.complete


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-tool --all", "no-such-tool is not installed"),
        ("sh -c no-such-tool", "no-such-tool is not installed"),
        ("env no-such-tool", "no-such-tool is not installed"),
        ("node_modules/.bin/jest", "node_modules/.bin/jest is not installed"),
        (f"{sys.executable} -m no_such_runner", "no_such_runner is not installed"),
        (f"{sys.executable} -c 'import no_such_module'", None),
        ("./scripts/deleted.sh", None),
        ("no-such-tool || echo 'a.py:1: bad'; exit 1", None),
    ],
)
def test_a_missing_tool_is_told_from_a_fault_of_the_code(run, command, cause):
    assert could_not_run(run(command)[0]) == cause


def test_a_missing_wrapper_is_a_missing_tool(run):
    assert could_not_run(run("true", wrapper=["no-sandbox"])[0]) == "no-sandbox is not installed"


def test_the_newest_bash_is_chosen(tmp_path, monkeypatch):
    (tmp_path / "bash").write_text("#!/bin/sh\necho 'GNU bash, version 10.0.1(1)-release'\n")
    (tmp_path / "bash").chmod(0o755)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{tmp_path}")
    assert newest_bash() == (str(tmp_path.resolve() / "bash"), "10.0.1")


@pytest.mark.parametrize(
    ("ending", "passed"),
    [
        ("Tests failed: 8\nTests passed: 341\n####", False),
        ("3 passed, 1 failed", False),
        ("Tests failed: 0\nTests passed: 349", True),
        ("1 failed\nretrying\n4 passed in 0.1s", True),
    ],
)
def test_a_run_that_ends_by_counting_failures_has_not_passed(run, ending, passed):
    outcome, _ = run(f"echo '{ending}'")
    assert (outcome.status, outcome.passed) == (0, passed)
