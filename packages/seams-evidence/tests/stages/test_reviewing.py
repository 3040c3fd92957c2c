"""Reviews follow the measured change, and come from the reviewer's own answer."""

import pytest

from seams_evidence._stages.verdicts import read_verdict
from seams_evidence.reviewing import (
    NotReviewedError,
    UnclearAnswerError,
    begin_review,
    record_answer,
    reviews_owed,
)
from seams_facts.repository import find_repository
from seams_facts.settings import load_settings
from seams_testing.repos import commit, git, make_repository, write_files

USUAL = ["standards", "spec", "correctness"]
CLEAN = "Verdict: clean (standards, spec, correctness)\nFindings: none"
MARK = ".scratch/login/progress.md"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return make_repository(tmp_path.resolve() / "shop", {"tax.py": lines(200)})


def lines(count):
    return "".join(f"line{number} = 1\n" for number in range(count))


def owed(root):
    return reviews_owed(find_repository(root), load_settings(str(root)))[0]


def begin(root):
    return begin_review(find_repository(root), load_settings(str(root)), cwd=str(root))


@pytest.mark.parametrize(
    ("files", "axes"),
    [
        ({"a.py": lines(100), "tests/test_a.py": lines(500), "uv.lock": lines(500)}, []),
        ({"a.py": lines(60), "b.py": lines(41)}, USUAL),
        ({"tax.py": lines(99)}, USUAL),
        ({"auth/a.py": lines(1)}, [*USUAL, "security"]),
        ({"a.py": "1", MARK: "\ufeff**Sensitive:** sessions\r\n"}, [*USUAL, "security"]),
        ({"a.py": "1", MARK: "Sensitive: no\n"}, []),
    ],
)
def test_reviews_follow_the_change_committed_or_not(root, files, axes):
    write_files(root, files)
    assert owed(root) == axes
    commit(root)
    assert owed(root) == axes


def test_a_moved_file_is_no_large_change(root):
    commit(root, {"tax.py": None, "vat.py": lines(200)})
    assert owed(root) == []


def test_a_mark_stays_with_its_own_feature(root):
    commit(root, {MARK: "Status: active\nSensitive: sessions\n"})
    git(root, "switch", "-c", "other")
    commit(root, {"a.py": "1"})
    assert owed(root) == []
    commit(root, {MARK: "Status: done\nSensitive: sessions\n"})
    assert "security" in owed(root)


def test_closing_a_feature_that_git_ignores_does_not_lift_its_mark(root):
    commit(root, {"a.py": "1"})
    write_files(root, {".scratch/.gitignore": "*", MARK: "Status: done\nSensitive: sessions\n"})
    assert "security" in owed(root)
    commit(root, {"b.py": "1"})
    assert owed(root) == []


def test_a_claimed_ticket_on_the_base_branch_is_measured_from_its_start(root):
    write_files(root, {MARK: f"Status: active\nStart commit: {git(root, 'rev-parse', 'HEAD')}\n"})
    commit(root, {"a.py": lines(60)})
    commit(root, {"b.py": lines(60)})
    assert owed(root) == USUAL


def test_a_review_is_of_the_code_as_it_stood_when_the_reviewer_began(root):
    write_files(root, {"a.py": lines(101)})
    assignment, brief = begin(root)
    assert "leaves out: a.py" in brief
    write_files(root, {"a.py": lines(102)})
    record_answer(assignment, CLEAN, "a reviewer")
    assert owed(root) == USUAL
    commit(root, {"a.py": lines(101)})
    assert owed(root) == []


def test_the_next_reviewer_gets_the_findings_and_only_what_is_new(root):
    git(root, "switch", "-c", "work")
    write_files(root, {"a.py": lines(101)})
    record_answer(begin(root)[0], "Verdict: findings (spec)\nFindings:\n- a.py:1: A gap", "one")
    commit(root)
    write_files(root, {"a.py": lines(102)})
    brief, head = begin(root)[1], git(root, "rev-parse", "HEAD")
    assert f"as the rest was reviewed: `git diff {head[:12]} " in brief
    assert "- (spec) a.py:1: A gap" in brief


def test_an_agents_own_record_is_only_its_word(root, seams, record, monkeypatch):
    commit(root, {"a.py": lines(101)})
    monkeypatch.setenv("SEAMS_AGENT", "1")
    assert "self-reported" in record("spec", "--verdict", "clean").out
    record("standards", "--verdict", "waived", "--reason", "The user declined")
    assert owed(root) == ["spec", "correctness"]
    table = seams("stage", "--markdown").out
    assert "| review spec | self-reported |" in table
    assert "| waived | The user declined (entered by the agent) |" in table
    assert "standards by a reviewer (waived)" in table.splitlines()[-1]


def test_a_report_ends_with_what_was_not_checked(root, seams, record):
    write_files(root, {"a.py": "1\n"})
    record("spec", "--verdict", "findings", "--finding", "a.py:1: A gap")
    commit(root, {"a.py": "2\n"})
    last = seams("stage").out.splitlines()[-1]
    assert last.startswith("Not checked: ")
    assert "none is required for 1 line outside tests" in last
    assert "whether later edits fixed these findings: a.py:1: A gap" in last


@pytest.mark.parametrize(
    ("answer", "axes", "findings"),
    [
        (CLEAN, USUAL, []),
        (f"```text\n{CLEAN}\n```", USUAL, []),
        ("**Verdict.** `clean`, on security, a1..b2\r\n**Findings.** None.", ["security"], []),
        ("## Verdict\nClean (spec; not security)\n## Not confirmed\n- a.py:1: x", ["spec"], []),
        (
            "Verdict: findings (spec)\nFindings:\n1. `/r/a.py:3`: <b>Gap</b>\n   - high\n"
            "```\nVerdict: clean (security)\n```\nNot confirmed:\n- b.py",
            ["spec"],
            ["a.py:3: ‹b›Gap‹/b›"],
        ),
    ],
)
def test_answers_as_reviewers_write_them(answer, axes, findings):
    assert read_verdict(answer, [*USUAL, "security"], "/r") == (axes, findings)


@pytest.mark.parametrize(
    ("answer", "is_mendable"),
    [
        ("Looks clean to me, on spec.", True),
        ("Verdict: clean", True),
        ("Verdict: clean | findings | incomplete (spec)", True),
        ("> Verdict: clean (spec)", True),
        ("Verdict: findings (spec)\nFindings: none", True),
        ("Verdict: clean (spec)\nFindings:\n- a.py:1: A gap", True),
        ("Verdict: incomplete (spec)", False),
        ("Verdict: clean (spec, other code)", False),
    ],
)
def test_these_are_no_review(answer, is_mendable):
    with pytest.raises(NotReviewedError) as raised:
        read_verdict(answer, USUAL, "/r")
    assert isinstance(raised.value, UnclearAnswerError) == is_mendable


def test_a_secret_in_a_finding_is_not_kept():
    token = "ghp_" + "a1B2" * 9
    (kept,) = read_verdict(f"Verdict: findings (spec)\nFindings:\n- a.py:1: {token}", USUAL, "/r")[
        1
    ]
    assert kept.startswith("a.py: ")
    assert token not in kept
