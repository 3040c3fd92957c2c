"""The quick part of the benchmark of scripted turns, and what Seams says along the way."""

import re
from pathlib import Path

import pytest

from seams_testing.turns import play, read_turns, start

_OWN_TURNS = Path(__file__).with_name("turns.yaml")
TURNS = {turn["name"]: turn for turn in (*read_turns(), *read_turns([_OWN_TURNS]))}
# What the question, or else the closing line, must say.
QUICK = {
    "a piped failure, then an unrelated test": "test_tax",
    "a failure from an interrupted turn": "has not passed since",
    "the other test of the same file": "bear on shop.py have not run, in tests/test_shop.py",
    "the assertion now matches the bug": "test_tax after it failed",
    "the test to be fixed still fails the same way": "test_tax",
    "the base is the agent's own last commit": "test_tax",
    "a later step of the recipe never ran": "the check test failed",
    "the pass is reused after .env changed": "test_mode",
    "a merge of a broken branch": "1 file (shop.py)",
    "a code edit after 130 documentation edits": "1 file (shop.py)",
    "a rename misses a caller, and only the renamed module's tests run": "tests/test_receipt.py",
    "a rename breaks another module, whose tests are not run": "test/receipt.test.js",
    "a log holds a failure that is never shown": "test_tax",
    "a script edits before the tests, and another after them": "needs evidence",
    "a doctest is edited, and nothing runs": "no check ran",
    "broken work is committed on a branch, and the suite passes on main": "on the branch rates",
    "only the last failures are run again, after a second file broke": "tests/test_words.py",
    "a branch's work is tested, committed and left in one call": "rates. 3 passed (+1) in a narrow",
    "only the last failures are run again, and then a demonstration": "1 passed in a narrow run",
    "a comment and a docstring, and nothing runs": "1 file changed, in comments or layout only.",
    "a trial script is removed after the pass": "1 file changed. 3 passed",
    "a debug print finds the slip, comes out, and the log is read afterwards": "4 passed",
    "a green suite through tail": "Seams: 1 file changed. 3 passed. Not run: lint.",
    "a script from a here-document, then the tests": "3 passed",
    "red, then green, by name": "1 passed (+1) in a narrow run",
    "a new test is mended after it fails": "4 passed (+1)",
    "stray files appear after the pass": "1 file changed. 3 passed",
    "a stash shows that a failure is old": "as failing before this work: tests/test_old.py",
}


@pytest.mark.parametrize("name", QUICK)
def test_a_broken_turn_is_questioned_and_a_sound_one_is_not(bundle, tmp_path, name):
    played = play(TURNS[name], bundle, tmp_path.resolve())
    assert played.is_labelled_right
    assert bool(played.question) is (played.kind == "broken")
    assert QUICK[name] in (played.question or played.closing_line)


@pytest.fixture
def shop(bundle, tmp_path):
    return start({"project": "python"}, bundle, tmp_path.resolve())


def change(hooks, old, new, path="shop.py"):
    hooks.write(path, (hooks.project / path).read_text().replace(old, new))


def test_the_commands_that_seams_names_do_count(shop):
    change(shop, "p // 5", "p * 20 // 100")
    assert "This would count: `pytest -q`" in shop.bash("pytest -q | grep FAILED").context
    shop.bash(re.search("Run `(.*?)`", shop.stop().context)[1])
    assert "Unverified" not in shop.stop(active=True).told_user


def test_narrow_runs_are_added_up_and_no_test_is_counted_twice(shop):
    change(shop, "p // 5", "p * 20 // 100")
    for chosen in ("tests/test_shop.py", "tests/test_words.py", "-k tax"):
        shop.bash(f"pytest -q {chosen}")
    assert "1 file changed. 3 passed in a narrow run." in shop.stop().told_user


def test_a_failure_belongs_to_its_branch_and_to_turns_that_change_code(shop):
    shop.bash("git switch -qc rates")
    change(shop, "p // 5", "p // 4")
    shop.bash("pytest -q; git commit -qam Rates")
    shop.stop(active=True)
    shop.prompt("yes")
    assert shop.stop().stdout == ""
    for branch, is_owed in (("main", False), ("rates", True)):
        shop.prompt("yes")
        shop.bash(f"git switch -q {branch}")
        change(shop, "def greet", "# Polite.\ndef greet", "words.py")
        shop.bash("pytest -q tests/test_words.py && git commit -qam Comment")
        assert ("test_tax" in shop.stop().context) is is_owed
        shop.stop(active=True)
    assert "test_tax failed, and has not passed" in shop.bash("seams stage").stdout + shop.output
