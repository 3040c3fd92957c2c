import json
import os
import xml.etree.ElementTree as ElementTree

import pytest

from seams_evidence.guards import findings
from seams_facts.repository import find_repository
from seams_prreview import ci
from seams_prreview._ci import reports
from seams_prreview._ci.base import find_base
from seams_prreview._ci.verdict import Item, Verdict
from seams_testing.repos import commit, git, make_repository
from seams_testing.reviews import SETTINGS, settings
from seams_testing.stages import run_in

TESTS = """\
import unittest
from shop import tax

class Tax(unittest.TestCase):
    def test_rate(self):
        self.assertEqual(tax(100), 20)

    def test_nothing(self):
        self.assertEqual(tax(0), 0)
"""
SHOP = {
    "shop.py": "def tax(price):\n    return price // 5\n",
    "test_shop.py": TESTS,
    "suite.sh": "python3 -S -m unittest\n",
    **settings(test="sh suite.sh"),
}
WRONG_TAX = {"shop.py": "def tax(price):\n    return price // 50\n"}


@pytest.fixture(autouse=True)
def _outside_any_service(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "CI_", "RUNNER_")):
            monkeypatch.delenv(name)


@pytest.fixture
def branch(tmp_path):
    def make(changes, base=SHOP):
        project = make_repository(tmp_path / "project", base)
        git(project, "switch", "--quiet", "--create", "work")
        commit(project, changes)
        return project

    return make


def judged(project, *flags):
    ran = run_in(project, ci, "--json", "--budget", "0", *flags)
    assert ran.json["passed"] is (ran.status == 0)
    return ran


def at(level, ran):
    return {item["name"]: item["message"] for item in ran.json["items"] if item["level"] == level}


def test_a_branch_cannot_loosen_its_judge_and_each_report_names_the_line(
    branch, tmp_path, monkeypatch
):
    own = 'base_branch = "work"\n[[checks]]\nname = "test"\ncommand = "true"\n'
    project = branch({**WRONG_TAX, SETTINGS: own})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    ran = judged(project, "--junit", "out/junit.xml", "--code-quality", "out/lines.json")
    check, test = at("failure", ran)
    assert (check, "test_rate" in test) == ("test", True)
    assert "::error file=test_shop.py,line=5," in ran.err
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("## Seams: Failed: 2 failures")
    assert "tries to loosen its judge" in summary
    assert "is sensitive" in summary
    assert len(ElementTree.parse(project / "out/junit.xml").findall(".//failure")) == 2
    first, *_ = json.loads((project / "out/lines.json").read_text())
    assert first["location"] == {"path": "test_shop.py", "lines": {"begin": 5}}


def test_what_the_base_fails_too_is_not_the_branchs_fault(branch):
    ran = judged(branch({"notes.txt": "hello\n"}, {**SHOP, **WRONG_TAX}))
    assert ran.status == 0
    assert at("warning", ran)["test"].startswith("fails on the base too")


def test_a_lost_or_skipped_test_needs_a_reason_in_a_commit_message(branch):
    fewer = TESTS.partition("\n    def test_nothing")[0]
    skipping = fewer.replace("    def", "    @unittest.skip('later')\n    def")
    other = {"test_other.py": TESTS.replace("Tax", "Other").replace("test_", "test_other_")}
    project = branch({"test_shop.py": skipping}, {**SHOP, **other})
    commit(project, message="Tidy\n\nDrops-test: test_rate --")
    names = ["test_shop.py > Tax > test_nothing", "test_shop.py > Tax > test_rate"]
    assert list(at("failure", judged(project))) == names
    reasons = "Drops-test: test_shop.py::Tax::test_nothing -- moot\nDrops-test: test_rate -- slow"
    commit(project, message=f"Say why\n\n{reasons}")
    ran = judged(project)
    assert ran.status == 0
    assert [at("warning", ran)[name] for name in names] == ["is gone: moot", "is now skipped: slow"]


def test_tests_that_a_script_filters_out_are_lost_too(branch):
    ran = judged(branch({**WRONG_TAX, "suite.sh": "python3 -S -m unittest -k nothing\n"}))
    assert at("failure", ran)["test"].startswith("ran 2 tests on the base, and 1 here")


def test_an_edited_test_does_not_excuse_a_script_that_runs_none(branch):
    edited = TESTS.replace("tax(0)", "tax(1)")
    ran = judged(branch({**WRONG_TAX, "test_shop.py": edited, "suite.sh": "ls\n"}))
    assert at("failure", ran)["test"].startswith("ran 2 tests on the base, and 0 here")


def test_a_new_test_does_not_hide_an_old_one_that_is_skipped_from_elsewhere(branch):
    more = TESTS + "\n    def test_small(self):\n        self.assertEqual(tax(1), 0)\n"
    shop = "import unittest\ndef tax(price):\n    if price > 9:\n        raise unittest.SkipTest\n"
    project = branch({"test_shop.py": more, "shop.py": shop + "    return 0\n"})
    assert at("failure", judged(project))["test"].startswith("skipped 0 tests on the base, and 1")
    marked = more.replace("    def test_small", "    @unittest.skip('later')\n    def test_small")
    commit(project, {**SHOP, "test_shop.py": marked})
    assert judged(project).status == 0


def test_a_dropped_check_still_runs_until_a_commit_message_says_why(branch):
    makefile = {"Makefile": "lint:\n\tgrep -q good a.txt\n\ntest:\n\tgrep -q . a.txt\n"}
    changes = {"Makefile": "test:\n\tgrep -q . a.txt\n"}
    project = branch(changes, {**makefile, "a.txt": "good\n"})
    assert "Drops-check: lint" in at("failure", judged(project))["lint"]
    commit(project, message="Say why\n\nDrops-check: lint -- it found nothing")
    assert judged(project).status == 0


@pytest.mark.parametrize("base", [{"a.txt": ""}, settings(test="no-such-program")])
def test_it_fails_when_no_check_could_run(branch, base):
    assert "no check could run" in at("failure", judged(branch({"b.txt": ""}, base)))["all"]


def test_a_guard_cannot_go_by_deleting_its_record(tmp_path):
    project = make_repository(tmp_path / "project", {**settings(test="ls"), "rule.txt": "no eval"})
    guard = ("--class", "logic", "--rung", "lint", "--file", "rule.txt", "--contains", "no eval")
    assert run_in(project, findings, "harden", *guard).status == 0
    commit(project)
    commit(project, {"rule.txt": "", ".claude/seams-findings.jsonl": None})
    assert "has vanished" in at("failure", judged(project, "--base", "HEAD~"))["logic"]


def test_a_line_that_no_test_holds_fails_only_where_the_base_requires_it(branch, monkeypatch):
    monkeypatch.setenv("RUNNER_ENVIRONMENT", "github-hosted")
    untested = {"shop.py": SHOP["shop.py"] + "\n\ndef tip(price):\n    return price // 10\n"}
    project = branch(untested, {**SHOP, **settings(test="python3 -S -m unittest")})
    ran = judged(project, "--budget", "60", "--html", "page.html")
    assert (ran.status, "shop.py:6" in at("warning", ran)) == (0, True)
    assert "survived" in (project / "page.html").read_text()
    git(project, "switch", "--quiet", "main")
    (project / "page.html").unlink()
    commit(project, {SETTINGS: (project / SETTINGS).read_text() + "[prove]\nrequired = true\n"})
    git(project, "switch", "--quiet", "work")
    assert list(at("failure", judged(project))) == ["changed lines"]


def test_the_base_comes_from_each_services_variables(branch, tmp_path, monkeypatch):
    project = branch({"a.txt": ""})
    first, second, head = git(project, "rev-parse", "main"), commit(project), commit(project)
    git(project, "update-ref", "refs/remotes/origin/main", first)
    git(project, "update-ref", "refs/remotes/origin/next", second)
    push = {"repository": {"default_branch": "main"}, "before": second}
    on_gitlab = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": second}
    for variables, event, expected in [
        ({}, None, first),
        ({"GITHUB_BASE_REF": "next"}, {"pull_request": {"base": {"sha": first}}}, second),
        ({"GITHUB_BASE_REF": "unfetched"}, {"pull_request": {"base": {"sha": second}}}, second),
        ({}, {"merge_group": {"base_sha": second}}, second),
        ({}, {**push, "ref": "refs/heads/main"}, second),
        ({}, {**push, "ref": "refs/heads/work"}, first),
        ({"CI_MERGE_REQUEST_DIFF_BASE_SHA": second, "CI_DEFAULT_BRANCH": "main"}, None, second),
        ({**on_gitlab, "CI_COMMIT_BRANCH": "main"}, None, second),
        ({**on_gitlab, "CI_COMMIT_BRANCH": "work"}, None, first),
    ]:
        with monkeypatch.context() as patched:
            for name, value in variables.items():
                patched.setenv(name, value)
            if event:
                (tmp_path / "event.json").write_text(json.dumps(event))
                patched.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
            assert find_base(find_repository(project), head, None).fork == expected, variables


def test_a_shallow_clone_is_told_what_to_fetch(branch, tmp_path, monkeypatch):
    git(tmp_path, "clone", "--quiet", "--depth=1", branch(WRONG_TAX).as_uri(), "shallow")
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    ran = run_in(tmp_path / "shallow", ci)
    assert (ran.status, "fetch-depth: 0" in ran.err) == (2, True)


def test_the_repositorys_text_stays_text_in_every_report():
    text = "a\n::error::b ##[error]c <img src=x> @all `x < y` \x00\uffff"
    verdict = Verdict("main", "a", "b", [Item("failure", "test", text, text, "a,b:\n.py", 1, text)])
    log = reports.for_a_runner("\n".join(reports.log_lines(verdict)))
    assert "##[" not in log
    assert not [line for line in log.splitlines() if line.lstrip().startswith("::")]
    (annotation,) = reports.line_annotations(verdict)
    assert annotation.startswith("::error file=a%2Cb%3A%0A.py,line=1,")
    assert r"\<img src=x\> @&#8203;all `x < y`" in reports.markdown(verdict)
    assert ElementTree.fromstring(reports.junit(verdict)).find(".//failure") is not None
