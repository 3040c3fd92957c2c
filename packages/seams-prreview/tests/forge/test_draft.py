import io
import json
from dataclasses import asdict
from pathlib import Path

import pytest

from seams_ledger import Document
from seams_prreview._draft.stored import read_draft
from seams_prreview._evidence.results import CheckResult, Results, Run, Trial, save_results

PASSED, FAILED = [Run("passed")], [Run("failed")]
OK = CheckResult("lint", "ruff", "ok", base=PASSED, head=PASSED)
NOT_RUN = CheckResult("e2e", "x", "could-not-run", None, head=[Run("could-not-run")])
NIT = {"severity": "nit", "kind": "standards", "path": "a.py", "proof": {"quote": "new 5"}}


def broken(name="test", confirmed=True, **more):
    return CheckResult(name, "pytest", "broken", confirmed=confirmed, head=FAILED, **more)


def checks_ran(review, *checks):
    save_results(review.folder, Results(list(checks), "bash", False))


@pytest.fixture
def review(hub, shop, prepared):
    return prepared(shop(hub))


def test_findings_that_no_one_hunk_shows_move_to_the_body_with_a_permalink(review, draft):
    done = draft(
        review,
        {"path": "./a.py", "start_line": 5, "line": 6},
        {"path": "a.py", "line": 18, "suggestion": "better"},
        {"path": "a.py", "start_line": 6, "line": 31},
        {"path": "kept é.md", "line": 1},
        {"path": "a.py", "line": 18, "side": "old"},
        {"path": "now.py"},
    )
    built = read_draft(review.folder)
    assert [(c.path, c.start_line, c.line) for c in built.comments] == [("a.py", 5, 6)]
    blob = "https://github.com/acme/shop/blob"
    for link in (
        "a.py?plain=1#L18",
        "a.py?plain=1#L6-L31",
        "kept%20%C3%A9.md?plain=1#L1",
        "now.py",
    ):
        assert f"({blob}/{review.head}/{link})" in built.body
    assert f"({blob}/{review.baseline}/a.py?plain=1#L18)" in built.body
    assert "Suggested:\n\n```text\nbetter\n```" in built.body
    assert sum("moved to the body" in notice for notice in done.json["notices"]) == 4
    assert "Inline at `a.py:5-6`" in Path(done.json["preview"]).read_text()


def test_suggestions(review, draft):
    at = {"path": "a.py", "line": 5}
    suggested = ["", " \n", "x = '```'\r\n"]
    old = {**at, "side": "old", "suggestion": "back"}
    done = draft(review, *({**at, "suggestion": text} for text in suggested), old)
    empty, blank, ticks, deleted = (c.body for c in read_draft(review.folder).comments)
    assert empty == blank == "**Question:** Why?"
    assert ticks.endswith("\n````suggestion\nx = '```'\n````")
    assert deleted.endswith("\n```text\nback\n```")
    assert sum("empty suggestion" in notice for notice in done.json["notices"]) == 2


def test_the_thirty_most_severe_are_inline_and_the_body_stays_within_the_limit(review, draft):
    nits = [{**NIT, "title": f"Nit {n}", "line": 5, "body": "x" * 8000} for n in range(45)]
    done = draft(review, *nits, {**NIT, "severity": "blocking", "line": 5})
    built = read_draft(review.folder)
    assert len(built.comments) == 30
    assert built.comments[0].body.startswith("**Blocking:**")
    assert all(f"Nit {n} " in built.body for n in range(29, 45))
    assert 55_000 < len(built.body) < 65_300
    assert "The body is full" in done.json["notices"][-1]


def test_the_largest_input_still_fits_and_counts_what_is_left_out(review, draft):
    names = ["`" * 500] * 50
    checks = [broken("`" * 500, new_failures=names, note="`" * 900, excerpt="`" * 9000)] * 60
    checks_ran(review, *checks)
    draft(review, *[{"title": "@a " * 66, "path": "a.py"}] * 900, summary="@a " * 2666)
    built = read_draft(review.folder)
    assert max(len(built.body), len(built.body_alone)) < 65_300
    assert "more did not fit." in built.body
    assert built.body.splitlines()[-1].startswith("_Drafted by Claude Code.")


def test_log_text_stays_text_and_names_none_of_the_reviewers_folders(review, draft):
    log = f"\x1b[31m@all <img>\n```\n{review.folder}/work/head-x/tree/a.py:5 {Path.home()}/.venv"
    checks_ran(review, OK, broken("a|b", new_failures=["t[@all `x`]"], excerpt=log, note="<b>"))
    draft(review)
    body = read_draft(review.folder).body
    assert "| `a\\|b` | **broken** | `<b>` |\n| `lint` | ok |  |" in body
    assert "`` t[@all `x`] ``" in body
    assert "````text\n@all <img>\n```\na.py:5 ~/.venv\n````" in body


def test_the_footer_and_the_suggested_event_follow_the_evidence(hub, shop, prepared, draft):
    pull = shop(hub)
    unknown = CheckResult("t", "x", "already-broken", None, base=FAILED, head=FAILED)
    blocking = {**NIT, "severity": "blocking"}
    rows = [
        (None, {}, [], "comment", "No checks were run._"),
        ([NOT_RUN], {}, [], "comment", "No checks were run._"),
        ([OK], {}, [NIT], "approve", f"and its baseline `{pull.baseline[:12]}`._"),
        ([OK, NOT_RUN], {}, [], "comment", "1 of 2 could not run._"),
        ([unknown], {}, [], "comment", ""),
        ([OK], {}, [{}], "comment", ""),
        ([OK], {"conflicts": ["a.py"]}, [], "comment", ""),
        ([OK], {"ci": [{"name": "ci", "state": "failed"}]}, [], "comment", ""),
        ([OK], {}, [blocking], "request-changes", ""),
        ([broken()], {}, [], "request-changes", ""),
        ([broken(confirmed=False)], {}, [], "comment", ""),
        ([broken()], {"author": "me"}, [blocking], "comment", ""),
    ]
    for checks, changes, findings, event, ending in rows:
        review = prepared(pull, **changes)
        if checks:
            checks_ran(review, *checks)
        assert draft(review, *findings).json["pick"] == f"acme/shop#1@{pull.head[:12]}:{event}"
        footer = read_draft(review.folder).body.splitlines()[-1]
        assert footer.startswith("_Drafted by Claude Code")
        assert footer.endswith(ending)


def test_what_is_not_proven_is_a_question(review, draft):
    checks_ran(review, broken(), broken("unsure", confirmed=False))
    log = review.folder / "trial.log"
    log.write_text("AssertionError: 1 != 2\n")
    (review.folder / "probes").mkdir()
    (review.folder / "probes/probe.py").write_text("assert total() == 2\n")
    outcomes = [("head", 1), ("base", 0), ("head", 0), ("head", 127), ("head", None), ("base", 1)]
    with Document(review.folder / "trials.json") as record:
        record["trials"] = [
            asdict(Trial(number, side, "python probe.py", status, str(log)))
            for number, (side, status) in enumerate(outcomes, 1)
        ]
    with Document(review.folder / "spec.json") as record:
        record["linked_issues"] = [{"title": "Totals", "body": ["must be", "rounded once"]}]

    def outcome(proof, kind="bug", **place):
        done = draft(review, {"severity": "blocking", "kind": kind, "proof": proof, **place})
        if done.status:
            assert read_draft(review.folder) is None
            return done.err
        return "proven" if done.json["blocking"] else done.json["notices"][0]

    assert outcome({"trial": 1}) == "proven"
    assert "AssertionError: 1 != 2" in read_draft(review.folder).body
    assert "assert total() == 2" in read_draft(review.folder).body
    assert outcome({"check": "test"}) == outcome({"trial": 2}, "tests") == "proven"
    assert outcome({"quote": "be rounded once"}, "spec") == "proven"
    assert outcome({"quote": "new  5"}, "risk", path="a.py", line=5) == "proven"
    assert "question, as it has no proof" in outcome(None)
    assert "question, as a bug" in outcome({"quote": "new 5"}, path="a.py")
    assert "--alone" in outcome({"check": "unsure"})
    assert "the quote is not" in outcome({"quote": "new 5"}, "risk", path="a.py", line=6)
    assert "has not run" in outcome({"check": "lint"})
    for number in range(2, 8):
        assert "so it proves nothing" in outcome({"trial": number})


def test_a_bad_finding_is_refused_with_its_number_and_the_cure(review, draft):
    rows = [
        ({"severity": "blocker"}, "did you mean 'blocking'?"),
        ({"sugestion": "x"}, "did you mean 'suggestion'?"),
        ({"title": " "}, "title is missing"),
        ({"body": "x" * 8001}, "keep it within 8,000"),
        ({"line": 3}, "line needs a path"),
        ({"path": "a.py", "line": "3"}, "without quotes"),
        ({"path": "a.py", "line": True}, "whole number"),
        ({"path": "a.py", "line": 3, "start_line": 4}, "start_line needs a line"),
        ({"path": "a.py", "line": 42}, "ends at line 41"),
        ({"path": "gone.py", "line": 1}, "the head has no file"),
        ({"path": "/etc/passwd"}, "the head has no file"),
        ({"path": "a.py\x00"}, "null character"),
        ({"proof": "I saw it"}, "write an object"),
        ({"proof": {"trial": 1, "check": "t"}}, "give one of"),
    ]
    for finding, cure in rows:
        done = draft(review, {}, finding)
        assert (done.status, done.err.count("\n")) == (2, 1)
        assert "finding 2" in done.err
        assert cure in done.err


def test_findings_files_as_they_are_really_saved(review, pr, tmp_path, monkeypatch):
    text = json.dumps({"summary": "Café", "findings": []}, indent=1, ensure_ascii=False)
    for content in (text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        (tmp_path / "f.json").write_bytes(content)
        assert pr("draft", review.url, "--findings", "f.json").status == 0
        assert read_draft(review.folder).body.startswith("Café\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert "suggested pick" in pr("draft", review.url, "--findings", "-").out
    refused = {
        b"{": "not JSON",
        b'{"summary": "\\ud800"}': "not JSON",
        b"[]": "write an object",
        b'{"version": 2}': "newer Seams",
        b" " * 2_000_001: "over 2,000,000 bytes",
    }
    for content, cause in refused.items():
        (tmp_path / "f.json").write_bytes(content)
        assert cause in pr("draft", review.url, "--findings", "f.json").err
    assert (review.folder / "findings.json").read_text() == text
