"""Superseded CI, an App's token and things that are gone, through the real gh and glab."""

import json
from pathlib import Path

import pytest

from seams_testing.forge_server import Answer
from seams_testing.repos import git
from seams_testing.reviews import settings

FILES = {"src/state": "good\n", **settings(test="grep -q good src/state")}
CHANGE = {"src/state": "good\nand more\n"}
TOKEN = "ghp_" + "a1B2" * 9


def ci_of(pr):
    record = json.loads(Path(pr("prepare", 1, "--json").pull["folder"], "review.json").read_text())
    return sorted((result["name"], result["state"]) for result in record["ci"])


def test_a_superseded_check_run_is_left_out_but_not_another_workflows(hub, shop, pr):
    pull = shop(hub, FILES).pull(CHANGE)
    pull.earlier_runs = [("ci", "test", "failed"), ("nightly", "lint", "failed")]
    pull.ci = {"test": "passed", "lint": "passed"}
    assert ci_of(pr) == [("lint", "failed"), ("lint", "passed"), ("test", "passed")]


def test_a_pipeline_counts_only_for_the_head_or_its_merge(lab, shop, pr):
    repository = shop(lab, FILES)
    pull = repository.pull(CHANGE)
    pull.ci, pull.pipeline_commit = {"test": "passed"}, pull.head
    pull.push({"later": "work"})
    assert ci_of(pr) == []
    merging = ("commit-tree", "-p", "main", "-p", pull.head, "-m", "Merge", f"{pull.head}^{{tree}}")
    pull.pipeline_commit = git(repository.bare, *merging)
    assert ci_of(pr) == [("pipeline", "passed")]


def test_an_apps_token_reviews_once_and_posts_no_secret(start_forge, shop, pr):
    hub = start_forge("github", viewer="github-actions[bot]")
    pull = shop(hub, FILES).pull(CHANGE)
    report = pr("prepare", 1, "--json").pull
    assert report["trusted"]
    finding = {"severity": "question", "title": f"Is {TOKEN} live?", "path": "src/state", "line": 2}
    findings = {"version": 1, "summary": "Close.", "findings": [finding]}
    Path(report["folder"], "findings.json").write_text(json.dumps(findings))
    assert pr("checks", 1).status == pr("draft", 1).status == 0
    assert [pr("post", f"1@{pull.head[:12]}:comment").status for _ in range(2)] == [0, 0]
    (review,) = pull.reviews
    for text in (review.comments[0]["body"], Path(report["folder"], "draft.md").read_text()):
        assert "a GitHub token, left out" in text
        assert "a1B2" not in text


@pytest.mark.parametrize("refused", ["ClosingIssues", "issues/1$"])
def test_an_unreadable_issue_is_left_out(hub, shop, pr, refused):
    repository = shop(hub, FILES)
    repository.issue("Private", "Not for this login.")
    repository.pull(CHANGE, description="See #1")
    forbidden = Answer(200, {"data": None, "errors": [{"type": "FORBIDDEN", "message": "No"}]})
    answer = forbidden if refused == "ClosingIssues" else Answer(451, {"message": "Blocked"})
    hub.fail("*", refused, lambda *_: answer)
    prepared = pr("prepare", 2, "--json")
    assert prepared.status == 0
    assert "issues" in prepared.err


def test_a_merged_request_whose_base_branch_is_deleted(forge, shop, pr):
    repository = shop(forge, FILES)
    start = repository.advance({"stacked": "work"}, "feature")
    pull = repository.pull(CHANGE, base="feature", state="merged")
    git(repository.bare, "branch", "-D", "feature")
    report = pr("prepare", 1, "--json").pull
    assert (report["baseline"], report["head"]) == (start, pull.head)
    assert pr("checks", 1, "--json").verdicts == {"test": "ok"}
