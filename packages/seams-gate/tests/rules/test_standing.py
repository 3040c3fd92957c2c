"""The rules that depend on a session: trivial's limits, a learner's code, a builder's worktree."""

import pytest

from seams_gate import Context
from seams_gate.actions import Action, ToolCall
from seams_gate.decision import Standing, decide_action
from seams_gate.policy import BUILDER, Policy

BRIEF = "Ticket: 01.md\nWorktree: {}\nObjective: tax\nVerify: pytest\nStop when: it is unclear"


@pytest.fixture
def context(tmp_path):
    for name in ("shop/src/auth/a.py", "shop/node_modules/x/auth/a.js", "one/.git", "two/.git"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    return Context(tmp_path / "shop", worktrees=[tmp_path / "one", tmp_path / "two"])


def refusal(context, command, standing):
    return decide_action(Action(ToolCall("shell", command=command), context), standing).reason


@pytest.mark.parametrize(
    ("command", "changed", "words"),
    [
        ("touch a.py", {"a": 10, "b": 10, "c": 10}, ""),
        ("touch a.py", {"a": 31}, "31 lines of code in 1 file,"),
        ("touch a.py", dict.fromkeys("abcd", 1), "4 files"),
        ("touch README.md .scratch/a.json", {"a": 31}, ""),
        ("git restore a.py", {"a": 31}, ""),
        ("git commit -am x", {"a": 31}, ""),
        ("touch src/auth/b.py", {}, "sensitive"),
        ("rm -r src", {}, "sensitive"),
        ("rm -r node_modules", {}, ""),
    ],
)
def test_trivial_has_limits_that_another_route_lifts(context, command, changed, words):
    standing = Standing(["seams:trivial", "seams:verification-before-completion"], None)
    standing.changed_lines = lambda: changed
    reason = refusal(context, command, standing)
    assert words in reason if words else reason == ""
    standing.declared = ["seams:trivial", "seams:fix"]
    assert refusal(context, command, standing) == ""


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [("touch a.py", True), ("git stash", True), ("touch a.md", False), ("git commit -m x", False)],
)
def test_a_learner_writes_the_code(context, command, is_refused):
    standing = Standing(["seams:fix"], None)
    standing.mentoring = True
    assert ("the user is learning" in refusal(context, command, standing)) is is_refused


@pytest.mark.parametrize(
    ("brief", "words"),
    [
        (BRIEF.format("../one"), ""),
        (BRIEF.format("`../one` (branch seams/01)").replace("Verify:", "- **Verify:**\n"), ""),
        (BRIEF.format("../one").replace("pytest", ""), "lacks Verify."),
        (BRIEF.format("."), "not a linked worktree"),
    ],
)
def test_a_builder_starts_only_with_a_whole_brief(context, brief, words):
    action = Action(ToolCall("spawn", agent=BUILDER, brief=brief), context)
    reason = decide_action(action, Standing([], None)).reason
    assert words in reason if words else reason == ""


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("touch ../one/a.py", False),
        ("cd ../one && git commit -m x", False),
        ("touch ../two/a.py", True),
        ("touch a.py", True),
        ("git commit -m x", True),
    ],
)
def test_a_builder_stays_in_its_worktree(context, command, is_refused):
    standing = Standing(["seams:implement"], BUILDER)
    standing.builder_worktree = lambda writing_in: context.worktrees[0]
    assert ("a builder writes only in" in refusal(context, command, standing)) is is_refused


def test_which_reviews_the_policy_asks_for():
    usual = ["standards", "spec", "correctness"]
    assert Policy().required_reviews(False, 100) == []
    assert Policy().required_reviews(False, 101) == usual
    assert Policy().reviewers_for(Policy().required_reviews(True, 1)) == [usual, ["security"]]
    strict = Policy(strict=True)
    assert strict.reviewers_for(strict.required_reviews(False, 1)) == [[axis] for axis in usual]
    team = Policy(team_reviews=["spec"], second_passes=1)
    assert team.required_reviews(True, 1) == ["spec", "security", "second"]
    assert team.may_waive("standards", False)
    assert not team.may_waive("spec", False)
    assert not team.may_waive("standards", True)
