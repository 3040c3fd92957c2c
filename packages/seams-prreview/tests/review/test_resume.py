import json
from pathlib import Path

import pytest

from seams_ledger.batches import unfinished_reviews
from seams_prreview._evidence.review import reviews_folder
from seams_testing.repos import git, write_files
from seams_testing.reviews import counted, runs_in, settings

pytestmark = pytest.mark.usefixtures("quick_reads")

GOOD = {"state": "good\n"}
BAD = {"state": "bad\n"}
IS_GOOD = "grep -q good state"


@pytest.fixture
def draft(pr, tmp_path):
    def run(number, *findings):
        content = {"version": 1, "summary": "Read it.", "findings": findings}
        (tmp_path / "findings.json").write_text(json.dumps(content))
        done = pr("draft", number, "--findings", tmp_path / "findings.json", "--json")
        assert done.status == 0, done.err
        return done.json

    return run


def test_same_command_continues_then_reuses_and_afresh_starts_over(hub, shop, pr, draft, tally):
    repository = shop(hub, {**GOOD, **settings(test=counted(tally, IS_GOOD))})
    repository.pull({"a": ""})
    clone = str(repository.local / ".git")
    folder = Path(pr("prepare", 1, "--json").pull["folder"])
    write_files(folder, {"probes/mine.sh": "true"})
    pr("checks", 1)
    assert "review unfinished" in pr("summary").out
    assert "acme/shop#1" in unfinished_reviews(clone, 0)
    assert unfinished_reviews("/another/.git", 0) == []

    repository.advance({"later": ""})
    assert "unfinished (done: checks)" in pr("prepare", 1).out
    assert pr("checks", 1, "--json").verdicts == {"test": "ok"}
    draft(1)
    assert pr("summary", "--json").pull["ready"] == "yes"
    assert unfinished_reviews(clone, 0) == []
    assert pr("prepare", 1, "--json").pull["progress"] == "finished"
    assert not list(reviews_folder().rglob("state"))
    assert (folder / "draft.md").exists()
    assert len(list(reviews_folder().rglob("test-*.log"))) == len(runs_in(tally)) == 2

    again = pr("prepare", 1, "afresh", "--json").pull
    assert (again["progress"], again["done"]) == ("started-over", [])
    pr("checks", 1)
    assert len(runs_in(tally)) == 4
    assert (folder / "probes/mine.sh").exists()


def test_moved_head_or_baseline_starts_over(hub, shop, pr, draft):
    repository = shop(hub, {**GOOD, **settings(test=IS_GOOD)})
    pull = repository.pull({"a": ""})
    first = pull.head
    old_folder = Path(pr("prepare", 1, "--json").pull["folder"])
    draft(1)
    pull.push(BAD)
    moved = pr("prepare", 1, "--json").pull
    assert (moved["progress"], moved["head"], moved["done"]) == ("started-over", pull.head, [])
    assert (old_folder / "draft.md").exists()
    assert not (old_folder / "head").exists()

    draft(1)
    git(repository.bare, "update-ref", "refs/heads/main", first)
    rebased = pr("prepare", 1, "--json").pull
    assert (rebased["progress"], rebased["baseline"], rebased["done"]) == (
        "started-over",
        first,
        [],
    )


def test_baseline_that_lacked_a_tool_is_not_handed_on(hub, shop, pr, tmp_path):
    tool = tmp_path / "linter"
    repository = shop(hub, settings(lint=str(tool)))
    repository.pull({"a": ""})
    repository.pull({"b": ""})
    pr("prepare", 1)
    assert pr("checks", 1, "--json").verdicts == {"lint": "could-not-run"}
    tool.write_text("#!/bin/sh\n")
    tool.chmod(0o755)
    pr("prepare", 2)
    assert pr("checks", 2, "--json").verdicts == {"lint": "ok"}


def test_cleaned_baseline_is_built_again_before_its_second_run(hub, shop, pr, draft):
    repository = shop(hub, {**GOOD, **settings(build="cp state built", test="grep -q good built")})
    repository.pull({"a": ""})
    repository.pull(BAD)
    pr("prepare", 1)
    pr("checks", 1)
    draft(1)
    pr("summary")
    pr("prepare", 2)
    assert pr("checks", 2, "--json").verdicts == {"build": "ok", "test": "broken"}


def test_summary_of_a_batch(lab, shop, pr, draft):
    repository = shop(lab, {**GOOD, "shared": "one\n", **settings(test=IS_GOOD)})
    repository.rights["sam"] = "write"
    repository.pull({"a": ""}, author="me")
    repository.pull({"b": "import os\n"}, author="kim", fork=True)
    repository.pull({"shared": "two\n"}, author="sam")
    broken = repository.pull(BAD)
    repository.advance({"shared": "three\n"})
    pr("prepare", "open")
    assert "acme/shop#2 is not trusted" in pr("checks", 1, 2, 3, 4).err
    finding = {"severity": "blocking", "title": "Ask @all | <b>", "proof": {"check": "test"}}
    for number in (1, 2, 3):
        draft(number)
    assert draft(4, finding)["blocking"] == 0
    assert "a broken check awaits --alone" in pr("summary", 4).out
    pr("checks", 1, 3, 4, "--alone")
    pick = pr("draft", 4, "--json").json["pick"]
    assert pr("post", pick).status == 0

    table, *notes = pr("summary").out.split("\nFor ")
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]
    assert [(row[0], *row[3:]) for row in rows] == [
        ("acme/shop#4", "no: broken checks, blocking findings", "1", "`test`"),
        ("acme/shop#3", "no: conflicts", "0", "none"),
        ("acme/shop#2", "unknown: checks did not run", "0", "not run"),
        ("acme/shop#1", "yes", "0", "none"),
    ]
    assert rows[0][1:3] == ["`dana`", broken.head[:12]]
    assert [note.partition(":")[0] for note in notes] == ["dana", "sam"]
    assert "- Must fix: `Ask @all | <b>`" in notes[0]
    assert f"- The review: {broken.url}" in notes[0]
    assert "- Resolve the conflicts in `shared`." in notes[1]


def test_nameless_or_missing_results_are_not_ready(hub, shop, pr, draft):
    checks = settings(test="false", lint="no-such-linter", build="test -f state")
    shop(hub, {**GOOD, **checks}).pull(BAD)
    pr("prepare", 1)
    pr("checks", 1)
    draft(1)
    report = pr("summary", "--json").pull
    assert report["ready"] == "unknown"
    assert report["reasons"] == ["a check could not run", "a failing check cannot be compared"]


def test_abandoned_review_leaves_no_checkout_and_no_reminder(hub, shop, pr):
    repository = shop(hub, GOOD)
    repository.pull(BAD)
    assert pr("summary").status == 2
    folder = Path(pr("prepare", 1, "--json").pull["folder"])
    pr("summary")
    assert (folder / "head").exists()
    pr("summary", "--abandon")
    assert not (folder / "head").exists()
    assert unfinished_reviews(str(repository.local / ".git"), 0) == []
