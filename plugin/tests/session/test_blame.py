from types import SimpleNamespace

import pytest

from seams_gate import Context
from seams_gate.actions import Action, ToolCall
from seams_gate.decision import Standing
from seams_plugin.session.blame import abandoned, attribute, moved, surprise
from seams_plugin.session.builders import Builders


def run(command):
    return Action(ToolCall("shell", command=command), Context("/srv/shop"))


def change(relative="src/a.py", before="1", after="2", **flags):
    usual = {"uncommitted": True, "was_conflicted": False, "is_conflicted": False}
    return SimpleNamespace(relative=relative, before=before, after=after, **{**usual, **flags})


@pytest.mark.parametrize(
    ("command", "seen", "edited", "others_at_work", "whose"),
    [
        ("make", change(), [], False, "own"),
        ("make", change(), [], True, "doubtful"),
        ("rm -r src", change(), ["src"], True, "own"),
        ("rm -r sr", change(), ["sr"], True, "doubtful"),
        ("git pull", change(uncommitted=False), [], False, "arrived"),
        ("git pull && make", change(uncommitted=False), [], False, "arrived"),
        ("git pull && make", change(), [], False, "own"),
        ("git stash pop && make", change(), [], False, "arrived"),
        ("git pull; make", change(is_conflicted=True), [], False, "arrived"),
        ("git checkout --theirs .", change(was_conflicted=True), [], True, "own"),
        ("git merge --abort", change(was_conflicted=True), [], False, "arrived"),
    ],
)
def test_whose_change_it_is(command, seen, edited, others_at_work, whose):
    expected = {"own": ([seen], []), "doubtful": ([], [seen]), "arrived": ([], [])}[whose]
    assert attribute(run(command), [seen], edited, others_at_work) == expected


def test_an_aborted_merge_throws_away_only_its_conflicts():
    changes = [change(was_conflicted=True), change("b.py")]
    assert abandoned(run("git merge --abort"), changes) == changes
    assert abandoned(run("git merge --continue"), changes) == []


def test_a_move_keeps_its_content():
    assert moved([change("a", "1", None), change("b", None, "1"), change("c")]) == {"a", "b"}
    assert moved([change("a", "?", None), change("b", None, "?")]) == set()


@pytest.mark.parametrize(
    ("command", "declared", "file", "words"),
    [
        ("make", [], "a.py", "no declared route"),
        ("make", ["seams:trivial"], "auth.py", "sensitive"),
        ("make", ["seams:trivial"], "a.py", None),
        ("make", ["seams:fix"], "auth.py", None),
        ("touch a.py", [], "a.py", None),
    ],
)
def test_what_the_model_is_told_at_once(command, declared, file, words):
    told = surprise(run(command), "/srv/shop", [file], Standing(declared, None))
    assert words in told if words else told is None


def test_a_builder_claims_the_first_briefed_worktree_that_it_writes_in():
    builders = Builders({})
    builders.briefed("/one")
    builders.briefed("/two")
    assert builders.worktree_of("a", "/elsewhere") is None
    assert builders.worktree_of("a", "/one") == builders.worktree_of("a", "/two") == "/one"
    assert builders.worktree_of("b", "/one") is None
