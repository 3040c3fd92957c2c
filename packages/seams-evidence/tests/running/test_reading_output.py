import os
import sys
from pathlib import Path

import pytest

from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.output import could_not_run, telling_lines
from seams_evidence._running.run import run_check
from seams_evidence.reading import RunReport, junit_reports, read_output, read_report
from seams_facts.checks import Check
from seams_testing.programs import program

LOGS = Path(__file__).with_name("logs")
PYTEST = {
    "test_a.py::test_plain",
    "test_a.py::test_param[a - b]",
    "test_a.py::test_param[x]y]",
    "test_a.py::test_fixture",
    "test_a.py::TestSub::test_s (i=1)",
}
UNITTEST = {"test_m.T.test_e", "test_m.T.test_u", "test_m.T.test_s (i=1)"}
NESTED = {"outer > does x", "outer > inner > does y: twice", "top level"}
GO = {f"example.invalid/m/{p} {name}" for p in "ab" for name in ("TestA/sub_case", "TestB")}
NAMES = {
    "pytest": PYTEST,
    "pytest-ci": PYTEST,
    "unittest-39": UNITTEST,
    "unittest-311": UNITTEST,
    "jest": {f"a.test.js > {name}".replace(">", "›") for name in NESTED},
    "vitest": {f"a.test.js > {name}" for name in NESTED},
    "node-tap": NESTED,
    "node-spec": NESTED,
    "mocha": NESTED,
    "go": GO,
    "go-v": GO,
    "cargo-all": {"m t::a", "m t::p", "it outside", "m src/lib.rs - f"},
    "rspec": {"spec/a_spec.rb Outer does x", "spec/a_spec.rb Outer does 2"},
}


def failing_tests(*where):
    report = read_report(*where)
    return set(report.failures) if report.complete else None


def failing(names, **how):
    causes = dict.fromkeys(names, "same")
    return RunReport(failed=len(causes), failures=causes, summarised=True, **how)


@pytest.fixture
def log(tmp_path):
    def write(content):
        (tmp_path / "log").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "log"

    return write


@pytest.mark.parametrize("runner", NAMES)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_each_runners_failures_are_named(log, runner, newline):
    recorded = (LOGS / f"{runner}.txt").read_bytes()
    assert failing_tests(log(recorded.replace(b"\n", newline))) == NAMES[runner]


@pytest.mark.parametrize(
    "name", [*sorted(p.stem for p in LOGS.glob("*-load.txt")), "pytest-x", "cargo"]
)
def test_a_load_error_or_an_early_stop_leaves_the_failures_unknown(name):
    assert failing_tests(LOGS / f"{name}.txt") is None


@pytest.mark.parametrize(
    "output",
    [
        "",
        "src/a.py:1:1: F401 unused\nFound 1 error.\n",
        "FAILED a.py::one - x\n1 failed, 1 error in 0.1s\n",
        "--- FAIL: TestA (0.00s)\npanic: boom\nFAIL\tm/a\t0.1s\n",
        "".join(f"FAILED a.py::t{n}\n" for n in range(10_001)),
    ],
    ids=["nothing", "a linter", "fewer names than the total", "a panic", "too many"],
)
def test_a_log_that_does_not_name_every_failure_is_unknown(log, output):
    assert failing_tests(log(output)) is None


def test_a_second_failure_of_the_same_name_is_still_new(log):
    once = read_report(log("not ok 1 - works\n"))
    assert read_report(log("not ok 1 - works\nnot ok 2 - works\n")).beyond(once) == ["works (2)"]


def test_jests_closing_repeat_and_a_task_runners_prefix_change_nothing(log):
    text = (LOGS / "jest.txt").read_text(encoding="utf-8")
    failures = text[: text.index("Test Suites:")]
    repeated = f"{failures}Summary of all failing tests\n{text}"
    assert failing_tests(log(repeated)) == NAMES["jest"]
    assert (
        failing_tests(log("".join(f"web:test: {x}" for x in text.splitlines(True))))
        == NAMES["jest"]
    )


@pytest.mark.parametrize(
    ("base", "head", "new"),
    [
        (failing("a"), failing("a"), []),
        (failing("a"), failing("b"), ["b"]),
        (failing("a"), failing("a", broken=True), None),
        (failing("a", broken=True), failing("ab"), None),
        (RunReport(), failing("a"), None),
        (failing("a", stopped=True), failing("ab", stopped=True), ["b"]),
        (failing("a", stopped=True), failing("a", stopped=True), None),
        (failing("a", stopped=True), failing("b", stopped=True), None),
    ],
)
def test_new_failures_are_claimed_only_where_they_are_shown(base, head, new):
    assert head.beyond(base) == new


def test_a_real_junit_report_names_what_the_log_does_not(project):
    root = project(
        {"test_a.py": "def test_a(): assert 0\ndef test_b(): pass", "old.xml": "<testsuite/>"}
    )
    os.utime(root / "old.xml", (0, 0))
    command = f"{sys.executable} -m pytest -rN --junitxml out/r.xml"
    env = {"PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    outcome = run_check(Check("test", command), root, root / "log", env=env)
    reports = junit_reports(root, outcome.started)
    assert reports == [str(root / "out/r.xml")]
    assert failing_tests(outcome.log_path) is None
    assert failing_tests(outcome.log_path, reports) == {"test_a::test_a"}


def test_a_junit_report_that_is_cut_short_or_shows_a_load_error_is_unknown(log):
    assert len(failing_tests(os.devnull, [LOGS / "pytest.xml"])) == 5
    assert failing_tests(os.devnull, [LOGS / "pytest.xml", LOGS / "pytest-load.xml"]) is None
    assert failing_tests(os.devnull, [LOGS / "pytest.xml", log("<testsuite><testc")]) is None


def test_the_installed_node_is_read(project):
    test = 'require("node:test")("adds up", () => { throw new Error("no") })'
    root = project({"a.test.js": test})
    outcome = run_check(Check("test", f"{program('node')} --test"), root, root / "log")
    assert failing_tests(outcome.log_path) == {"adds up"}


def test_the_telling_lines_hold_the_first_fault_and_the_end(log):
    noise = [f"test_error_{n} PASSED" for n in range(500)]
    lines = [*noise, ">  assert f(1) == 2", "E  assert 1 == 2", *noise, "1 failed"]
    shown = telling_lines(log("\n".join(lines)))
    assert len(shown) == 40 and shown[-1] == "1 failed"
    assert shown[:4] == ["…", ">  assert f(1) == 2", "E  assert 1 == 2", "…"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("limit", [5, 40])
def test_the_telling_lines_keep_to_their_limit(name, limit):
    assert 0 < len(telling_lines(LOGS / f"{name}.txt", limit)) <= limit


def test_colour_progress_bars_and_stray_bytes_are_cleaned(log):
    raw = b"\x1b[31mred\x1b[0m\x1b]0;title\x07\n10%\r100%\r\n\xff\x00ok\n"
    assert telling_lines(log(raw)) == ["red", "100%", "\ufffdok"]


@pytest.mark.parametrize(
    ("output", "status", "cause"),
    [
        ("ci.sh: line 3: declare: -A: invalid option", 2, "bash is too old"),
        ("ci.sh: line 3: mapfile: command not found", 127, "bash is too old"),
        ("ci.sh: line 3: ${name,,}: bad substitution", 1, "bash is too old"),
        ("npm error code ENOTFOUND", 1, "the install failed"),
        ("ERROR: No matching distribution found for left", 1, "the install failed"),
        ("make: ruff: No such file or directory\nmake: *** [lint] Error 127", 2, "ruff is not"),
        ("error: no such command: `nextest`", 101, "nextest is not installed"),
        ("Cannot connect to the Docker daemon", 1, "this machine lacks"),
    ],
)
def test_what_could_not_run_says_why(log, output, status, cause):
    assert could_not_run(Outcome(status, 0, log(output))).startswith(cause)
    assert could_not_run(Outcome(status, 0, log(f"{output}\nFAILED a.py::test_it"))) is None


@pytest.mark.parametrize(
    ("output", "is_empty"),
    [
        ("ok  \tm/a\t0.002s [no tests to run]\n", True),
        ("ok  \tm/a\t0.002s [no tests to run]\nok  \tm/b\t0.002s\n", False),
        ("test result: ok. 0 passed; 0 failed; 3 filtered out\n", True),
        ("test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed\n", False),
        ("Tests:       4 skipped, 4 total\n", True),
        ("All checks passed!\n", False),
        ("ok 1 - adds # SKIP test name does not match pattern\n# pass 0\n", True),
        ("1..0\n# Subtest: a.test.js\nok 1 - a.test.js\n1..1\n# pass 1\n", True),
        ("1..0\nok 1 - a.test.js\nok 2 - adds\n1..2\n# pass 2\n", False),
        ("✔ asserts.test.js (13.2ms)\nℹ pass 1\n", False),
    ],
)
def test_a_filter_that_chose_no_test_is_noticed(output, is_empty):
    assert read_output(output).no_test_ran is is_empty


def test_a_runner_told_to_stop_early_leaves_the_failures_unknown(project, log):
    test = "import unittest\nclass T(unittest.TestCase):\n def test_a(self): self.fail()"
    root = project({"test_a.py": test})
    outcome = run_check(Check("test", f"{sys.executable} -m unittest -f"), root, root / "log")
    report = read_report(outcome.log_path)
    assert list(report.failures) == ["test_a.T.test_a"] and report.stopped
    assert failing_tests(log(b"> mocha --bail\n" + (LOGS / "mocha.txt").read_bytes())) is None


@pytest.mark.parametrize("reporter", ["tap", "spec"])
@pytest.mark.parametrize(("pattern", "is_empty"), [("nope", True), ("adds", False)])
def test_the_installed_nodes_empty_run_is_noticed(project, reporter, pattern, is_empty):
    root = project({"a.test.js": 'require("node:test")("adds", () => {})'})
    command = f"{program('node')} --test --test-reporter={reporter} --test-name-pattern={pattern}"
    assert run_check(Check("test", command), root, root / "log").passed
    assert read_report(root / "log", command=command).no_test_ran is is_empty


@pytest.mark.parametrize(
    ("total", "stopped"),
    [
        ("Test Suites: 1 failed, 1 of 3 total", True),
        ("Test Suites: 1 failed, 1 skipped, 1 of 3 total", True),
        ("Test Suites: 1 failed, 1 skipped, 1 of 2 total", False),
        (" Test Files  1 failed (3)", True),
        ("      Tests  1 failed (2)", True),
        ("      Tests  1 failed | 2 passed | 1 skipped (4)", False),
    ],
)
def test_totals_that_fall_short_show_an_early_stop(log, total, stopped):
    assert read_report(log(total)).stopped is stopped


@pytest.mark.parametrize(
    ("runner", "files", "stops"),
    [
        ("mocha", {".mocharc.json": '{"bail": true}'}, True),
        ("mocha", {".mocharc.yml": "bail: false"}, False),
        ("rspec", {".rspec": "--color --fail-fast"}, True),
        ("rspec", {"spec/spec_helper.rb": "  config.fail_fast = true"}, True),
        ("rspec", {"spec/spec_helper.rb": "  # config.fail_fast = true"}, False),
        ("rspec", {"Makefile": "test:\n\t@bin/rspec --fail-fast"}, True),
    ],
)
def test_an_early_stop_that_only_a_file_shows_is_noticed(project, runner, files, stops):
    replay = f"#!/bin/sh\ncat '{LOGS / runner}.txt'; exit 1"
    root = project({f"bin/{runner}": replay, "Makefile": f"test:\n\t@bin/{runner}", **files})
    (root / "bin" / runner).chmod(0o755)
    run_check(Check("test", f"{program('make')} test"), root, root / "log")
    assert failing_tests(root / "log") == (None if stops else NAMES[runner])
