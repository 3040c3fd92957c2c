import re
import subprocess
import sys
from pathlib import Path

import pytest

from seams_evidence.reading import UNKNOWN_CAUSE, read_output, read_report, same_cause

LOGS = Path(__file__).with_name("logs")
SHOWS_NO_CAUSE = ("ctest-shop-q", "gradle-shop-q", "pytest-shop-no")


def named(pattern):
    return sorted(path.stem for path in LOGS.glob(f"{pattern}.txt"))


def text(name):
    return (LOGS / f"{name}.txt").read_text(encoding="utf-8")


def report(name):
    return read_report(LOGS / f"{name}.txt", root="/project")


def causes(run):
    return {"tax" if "tax" in n.lower() else "text": cause for n, cause in run.failures.items()}


@pytest.mark.parametrize("name", named("*-shop*"))
def test_every_form_gives_the_same_counts_and_failures(name):
    run = report(name)
    assert [runner.replace("-", "") for runner in run.runners] == [name.partition("-")[0]]
    assert (run.passed, run.failed, run.skipped) == ((0, 2, 0) if name == "go-shop" else (1, 2, 1))
    assert run.complete and not run.green and not run.no_test_ran
    assert len(set(causes(run).values())) == 2 or name in SHOWS_NO_CAUSE
    assert run.beyond(run) == (None if name in SHOWS_NO_CAUSE else [])
    assert all("zero" in each.lower() for each in run.passed_names)
    assert all("later" in each.lower() for each in run.skipped_names)
    if not name.startswith(("cargo", "ctest")):
        assert all(re.fullmatch(r"\w[\w/.]+\.\w+", run.files[each]) for each in run.failures)


@pytest.mark.parametrize("name", named("*-shop-v"))
def test_a_verbose_run_names_the_other_tests_and_keeps_the_causes(name):
    loud = report(name)
    assert len(loud.skipped_names) == 1 and len(loud.passed_names) == (name != "rspec-shop-v")
    if (quiet := name.removesuffix("-v")) in named("*"):
        assert report(quiet).failures == loud.failures


@pytest.mark.parametrize("name", sorted(set(named("*-shop*")) - set(SHOWS_NO_CAUSE)))
def test_a_cause_outlives_a_move_but_not_another_value(name):
    moved = text(name).replace("/project", "/tmp/trial-8f3a/tree")
    moved = re.sub(r"(\.(?:py|m?js|go|rs|rb|java):|line )(\d)", r"\g<1>1\2", moved)
    moved = re.sub(r"(?m)^( +)(\d\|)", r"\g<1>1\2", moved)
    assert read_output(moved, root="/tmp/trial-8f3a/tree").beyond(report(name)) == []
    other = read_output(re.sub(r"\b25\b(?!%)", "33", text(name)), root="/project")
    assert ["tax" in each.lower() for each in other.beyond(report(name))] == [True]


def pytest_failure(message, statement="check()", root=""):
    output = (
        f"___ test_a ___\n>   {statement}\nE   {message}\nFAILED a.py::test_a\n1 failed in 0.1s"
    )
    return read_output(output, root=root).failures["a.py::test_a"]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("assert <A at 0x7f3a2c1d0e50>", "assert <A at 0x7f99aa001230>", True),
        ("Timeout after 1.02s", "Timeout after 1.31s", True),
        (
            "OSError: /tmp/pytest-of-a/pytest-1/t0/x",
            "OSError: /tmp/pytest-of-a/pytest-2/t0/x",
            True,
        ),
        ("OSError: /tmp/tmpab12cd34", "OSError: /tmp/tmpzz_9x8y7", True),
        ("OSError: /tmp/a/.env", "OSError: /tmp/a/prices.csv", False),
        ("assert '/v1/users' == ''", "assert '/v2/users' == ''", False),
        ("assert 0xFF == 1", "assert 0xFE == 1", False),
        ("KeyError: 'a'", "ValueError: 'a'", False),
    ],
)
def test_only_noise_is_left_out_of_a_cause(one, other, is_same):
    assert same_cause(pytest_failure(one), pytest_failure(other)) is is_same


def test_another_assertion_with_the_same_message_is_another_cause():
    one, other = (pytest_failure("assert False", f"assert {name}()") for name in ("paid", "sent"))
    assert same_cause(one, other) is False
    assert same_cause(UNKNOWN_CAUSE, UNKNOWN_CAUSE) is None


def test_pytests_one_line_form_matches_its_long_one():
    brief, long = causes(report("pytest-shop-no")), causes(report("pytest-shop"))
    assert same_cause(brief["tax"], long["tax"]) and brief["text"] == UNKNOWN_CAUSE


@pytest.mark.parametrize("name", named("*-green"))
def test_a_pass_shows_in_the_tail_alone(name):
    assert report(name).green
    tail = "\n".join(text(name).splitlines()[-12:])
    assert read_output(tail).green
    for error in ("make: *** [Makefile:3: test] Error 1", "Traceback (most recent call last):"):
        beside = read_output(f"{tail}\n{error}")
        assert beside.summarised and beside.error_beside and not beside.green


@pytest.mark.parametrize("name", named("*-shop*"))
def test_no_part_of_a_failed_run_is_a_pass(name):
    lines = text(name).splitlines()
    for at in range(len(lines)):
        assert not read_output("\n".join(lines[at:])).green
    cut = "\n".join([*lines[:3], "... [20012 characters truncated] ...", *lines[3:]])
    assert not read_output(cut).finished and read_output(cut).beyond(report(name)) is None


@pytest.mark.parametrize("name", named("*-skipped") + named("*-none"))
def test_a_run_in_which_no_test_ran_is_no_pass(name):
    assert report(name).no_test_ran and not report(name).green


@pytest.mark.parametrize(
    ("output", "error"),
    [
        (text("jest-floor"), "a coverage floor"),
        (text("vitest-unhandled"), "unhandled errors"),
        ("FAIL Required test coverage of 90% not reached.\n3 passed in 0.1s", "a coverage floor"),
    ],
    ids=["jest", "vitest", "pytest"],
)
def test_an_error_beside_a_passing_summary_is_named(output, error):
    run = read_output(output)
    assert run.passed and run.error_beside == error and not run.green


@pytest.mark.parametrize("name", ["go-fatal", "go-fatal-v", "go-panic"])
def test_a_dead_go_binary_did_not_finish(name):
    assert report(name).failures and not report(name).finished
    assert report(name).beyond(report(name)) is None


def test_several_runs_are_summed_and_each_must_end():
    both = read_output(text("pytest-shop") + text("jest-green") + text("pytest-green"))
    assert (both.runners, both.passed, both.failed) == (("pytest", "jest"), 3, 2)
    begun = "\n".join(text("pytest-shop").splitlines()[:4])
    assert not read_output(f"{text('pytest-green')}{begun}").finished
    assert not read_output(f"{begun}\n{text('pytest-shop')}").finished


def test_a_tail_that_names_too_few_failures_excuses_none():
    tail = read_output("\n".join(text("pytest-shop").splitlines()[-2:]))
    assert tail.finished and tail.failed == 2 and len(tail.failures) == 1
    assert tail.beyond(tail) is None


def test_djangos_own_lines_are_no_error():
    run = read_output(f"Found 1 test(s).\n{text('unittest-green')}Destroying test database...")
    assert run.green and run.passed == 1


def test_junit_gives_the_causes_that_gradle_keeps_back():
    run = read_report(LOGS / "gradle-shop-q.txt", [LOGS / "gradle-shop.xml"])
    assert run.failures == report("gradle-shop-v").failures


def test_reading_loads_neither_discovery_nor_other_runners():
    code = (
        "import sys; from seams_evidence._reading.read import read_output;"
        "read_output('1 passed in 0.1s'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "runners.pytest" in loaded
    assert not re.search(r"seams_facts\._checks|runners\.jest|junitparser", loaded)
