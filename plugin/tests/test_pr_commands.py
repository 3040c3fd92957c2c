"""The hard cases of pull request review, through the built command and the real gh."""

import json
import subprocess

import pytest

from seams_testing.forge import github
from seams_testing.host import isolated_env
from seams_testing.repos import write_files
from seams_testing.reviews import counted, files_of, runs_in, settings

IS_GOOD = "grep -q good state"
FILES = {"state": "good\n", **settings(test=IS_GOOD)}
BAD = {"state": "bad\n"}

pytestmark = pytest.mark.usefixtures("pygit2_installed")


@pytest.fixture
def forge(request, tmp_path):
    with github(tmp_path / "forge", getattr(request, "param", "github.com")) as running:
        yield running


@pytest.fixture
def pr(bundle, forge, home):
    def run(folder, *arguments, stdin=None):
        done = subprocess.run(
            [bundle / "bin/seams", "pr", *map(str, arguments), "--json"],
            cwd=folder,
            env={**isolated_env(home), **forge.env},
            input=json.dumps(stdin),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return run


def verdicts(report):
    return [check["verdict"] for pull in report["pulls"] for check in pull["checks"]]


def draft(pr, clone, pull, *findings):
    content = {"summary": "Tried it.", "findings": findings}
    pr(clone, "draft", pull.number, "--findings", "-", stdin=content)
    return f"{pull.label}@{pull.head[:12]}:comment"


def test_a_batch_of_15_shares_its_baseline_and_is_posted_once_each(forge, pr, tmp_path):
    tally = tmp_path / "tally"
    repository = forge.repository("acme/shop", {**FILES, **settings(test=counted(tally, IS_GOOD))})
    pulls = [repository.pull({f"{number}.py": "1\n"}) for number in range(15)]
    clone = repository.clone(tmp_path / "clone")
    pr(clone, "prepare", "open")
    assert verdicts(pr(clone, "checks", *(pull.number for pull in pulls))) == ["ok"] * 15
    assert len(runs_in(tally)) == 16

    picks = [draft(pr, clone, pull) for pull in pulls]
    # Only the faults that clear within seconds, since the built command waits by the real clock.
    for number, kind in enumerate(["502-after", "drop-after", "retry-after", "primary"], 3):
        forge.fail("POST", f"/{number}/reviews", kind, lasting=2 * (number > 4))
    assert [post["status"] for post in pr(clone, "post", *picks)["posts"]] == ["posted"] * 15
    assert pr(clone, "post", picks[2])["posts"][0]["status"] == "already-posted"
    assert [len(pull.reviews) for pull in pulls] == [1] * 15
    assert not any(fault.times for fault in forge.faults)


def test_a_diff_of_301_files_is_anchored(forge, pr, tmp_path):
    repository = forge.repository("acme/shop", FILES)
    pull = repository.pull({f"{number:03}.py": "1\n2\n" for number in range(301)})
    clone = repository.clone(tmp_path / "clone")
    pr(clone, "prepare", 1)
    pr(clone, "checks", 1)
    question = {"severity": "question", "title": "Why?", "line": 1}
    findings = [{**question, "path": "300.py"}, {**question, "path": "state"}]
    pr(clone, "post", draft(pr, clone, pull, *findings))
    assert [(thread.path, thread.line) for thread in pull.threads] == [("300.py", 1)]
    assert f"/blob/{pull.head}/state?plain=1#L1" in pull.reviews[0].body


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--sparse"])
def test_a_thin_clone_is_left_as_it_was_and_nothing_planted_runs(forge, pr, tmp_path, flag):
    repository = forge.repository("acme/shop", FILES)
    repository.pull({**BAD, ".gitattributes": "* filter=own\n"})
    repository.advance({"later": "work"})
    clone = repository.clone(tmp_path / "clone", flag)
    alarm, ring = tmp_path / "alarm", tmp_path / "hooks/post-checkout"
    write_files(ring.parent, {ring.name: f"#!/bin/sh\ntouch {alarm}\n"})
    ring.chmod(0o755)
    with forge.git_config.open("a") as config:
        config.write(f"[core]\nhooksPath = {ring.parent}\nfsmonitor = {ring}\n")
        config.write(f'[filter "own"]\nsmudge = {ring}\nclean = {ring}\n')
    before = files_of(clone)
    pr(clone, "prepare", 1)
    assert verdicts(pr(clone, "checks", 1)) == ["broken"]
    assert (alarm.exists(), files_of(clone)) == (False, before)


@pytest.mark.parametrize("forge", ["ghe.example.test"], indirect=True)
def test_a_deleted_fork_on_enterprise_is_pinned_and_not_trusted(forge, pr, home):
    pull = forge.repository("acme/shop", FILES).pull(BAD, fork="deleted")
    (report,) = pr(home, "prepare", pull.url)["pulls"]
    assert (report["head"], report["trusted"]) == (pull.head, False)


def test_a_review_continues_is_reused_and_starts_over(forge, pr, tmp_path):
    tally = tmp_path / "tally"
    repository = forge.repository("acme/shop", {**FILES, **settings(test=counted(tally, IS_GOOD))})
    pull = repository.pull({"a.py": "1\n"})
    clone = repository.clone(tmp_path / "clone")

    def progress(*words):
        return pr(clone, "prepare", 1, *words)["pulls"][0]["progress"]

    progress()
    pr(clone, "checks", 1)
    assert progress() == "unfinished"
    assert (verdicts(pr(clone, "checks", 1)), len(runs_in(tally))) == (["ok"], 2)
    draft(pr, clone, pull)
    assert (progress(), progress("afresh")) == ("finished", "started-over")
    pr(clone, "checks", 1)
    pull.push(BAD)
    assert progress() == "started-over"
    assert verdicts(pr(clone, "checks", 1)) == ["broken"]
