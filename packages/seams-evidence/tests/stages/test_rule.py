from dataclasses import replace

import pytest

from seams_evidence._findings.history import split_location
from seams_evidence._receipts.store import Evidence, Receipt
from seams_evidence._stages.release_records import ReleaseRecord
from seams_evidence._stages.review_records import Review
from seams_evidence._stages.review_rule import Reviewing
from seams_evidence._stages.rule import Observed, assess
from seams_gate.policy import USUAL_AXES, Policy


def evidence(*outcomes, narrow="", running=()):
    receipts = [Receipt("test", "now", each, 1, 2.0, 0, narrow=narrow) for each in outcomes]
    return Evidence("now", receipts, list(running))


def review(axis, verdict="clean", *findings):
    return Review(axis, "now", verdict, list(findings), "why")


def claimed(axis, verdict="clean", *findings):
    return replace(review(axis, verdict, *findings), self_reported=True)


def changed(**changes):
    reviewing = {key: changes.pop(key) for key in vars(BUILT.reviewing) if key in changes}
    return replace(BUILT, reviewing=replace(BUILT.reviewing, **reviewing), **changes)


def record(stage, *environments, withdrawn=""):
    return ReleaseRecord(stage, "now", "abc", {}, "", list(environments), withdrawn)


CLEAN = [review(axis) for axis in USUAL_AXES]
WAIVED = [review(axis, "waived") for axis in USUAL_AXES]
READY = [record("release-ready", "staging", "live")]
DEPLOYED = [*READY, record("deployed", "staging"), record("deployed", "live")]
BUILT = Observed(
    "abc",
    evidence("passed"),
    checks=["test"],
    all_checks=["test"],
    reviewing=Reviewing(current=CLEAN, lines=101),
    base_branch="main",
)
NARROW_FAILURE = Receipt("test", "now", "failed", 1, 2.0, 1, narrow="one test")
UNBUILT = [
    ({"commit": None}, "commit is missing"),
    ({"uncommitted": list("abcde")}, "e are not committed"),
    ({"evidence": evidence()}, "check test is missing"),
    ({"evidence": evidence("passed", narrow="one test")}, "has not run in full"),
    ({"evidence": evidence(running=["test"])}, "still running"),
    ({"evidence": Evidence("later", evidence("passed").passing, [])}, "check test is stale"),
    ({"evidence": Evidence("now", [*BUILT.evidence.passing, NARROW_FAILURE], [])}, "a narrow run"),
    ({"evidence": evidence("failed")}, "check test failed: exit status 1"),
    ({"evidence": evidence("failed"), "checks": []}, "check test failed"),
    ({"evidence": evidence(), "checks": [], "all_checks": []}, "declares no check"),
    ({"current": CLEAN[1:]}, "review standards is missing"),
    ({"current": CLEAN[1:], "stale": CLEAN[:1]}, "review standards is stale"),
    ({"current": [*CLEAN, review("security", "findings", "leak")]}, "open: leak"),
    ({"current": [*CLEAN, review("spec", "findings", "gap"), *WAIVED]}, "open: gap"),
    (
        {"sensitive": "auth.py is sensitive"},
        "security is missing: none is recorded, and auth.py is sensitive",
    ),
    ({"sensitive": "a", "current": [*CLEAN, review("security", "waived")]}, "cannot be waived"),
    (
        {"policy": Policy(team_reviews=["spec"]), "current": WAIVED},
        "the team's settings require it",
    ),
    ({"current": [*CLEAN[1:], claimed("standards")]}, "101 lines outside tests"),
    ({"current": [*CLEAN, claimed("security")], "sensitive": "a"}, "security is missing"),
    ({"current": [*CLEAN, review("spec", "findings", "gap"), claimed("spec")]}, "open: gap"),
    ({"current": [*CLEAN, claimed("spec", "findings", "gap"), claimed("spec")]}, "open: gap"),
    ({"current": [review("spec", "findings", "gap")], "lines": 1}, "open: gap"),
    ({"current": CLEAN[1:], "lines": 1, "policy": Policy(strict=True)}, 'on "Axes: standards".'),
    ({"current": [], "lines": 1, "policy": Policy(team_reviews=["spec"])}, "spec is missing"),
    ({"current": [*CLEAN[1:], review("security")], "lines": 1, "sensitive": "a"}, "standards"),
    ({"policy": Policy(team_reviews=["second"])}, "seams review second"),
    ({"policy": Policy(second_passes=2), "current": [*CLEAN, review("second")]}, "1 of 2 passes"),
    ({"current": [*CLEAN, review("second", "findings", "race"), review("second")]}, "open: race"),
]


@pytest.mark.parametrize(("changes", "lack"), UNBUILT)
def test_one_gap_keeps_even_released_code_from_being_built(changes, lack):
    assessment = assess(changed(on_base="main has this code", releases=DEPLOYED, **changes))
    assert (assessment.stage, assessment.next, assessment.reached("built")) == (
        None,
        "built",
        False,
    )
    (only,) = assessment.lacks
    assert lack in str(only)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"evidence": evidence("already-failing")},
        {"evidence": evidence("passed", narrow="x"), "checks": [], "all_checks": []},
        {"evidence": evidence("already-failing", narrow="x"), "checks": [], "all_checks": []},
        {"current": WAIVED},
        {"current": [], "lines": 100},
        {"current": [claimed("spec", "findings", "gap"), *CLEAN]},
        {"current": [], "policy": Policy(team_reviews=[])},
        {"current": [review("spec", "findings", "gap"), *CLEAN]},
        {"current": [*CLEAN, review("security")], "sensitive": "auth.py"},
        {
            "current": [*CLEAN, review("second"), review("second")],
            "policy": Policy(second_passes=2),
        },
        {"all_checks": ["test", "another part's"]},
    ],
)
def test_built(changes):
    assessment = assess(changed(**changes))
    assert assessment.stage == "built"
    assert [row.kind for row in assessment.lacks] == ["base"]


@pytest.mark.parametrize(
    ("changes", "stage", "lacks"),
    [
        ({}, "integrated", ["release record"]),
        (
            {"releases": READY, "evidence": evidence("already-failing")},
            "integrated",
            ["check test"],
        ),
        ({"releases": READY, "all_checks": ["test", "docs"]}, "integrated", ["check docs"]),
        ({"releases": DEPLOYED[1:]}, "integrated", ["release record"]),
        ({"releases": DEPLOYED[:2]}, "release-ready", ["release record in live"]),
        ({"releases": DEPLOYED}, "deployed", ["release record"]),
        ({"releases": [*DEPLOYED, record("operated")]}, "operated", []),
        (
            {
                "releases": [
                    *DEPLOYED,
                    record("operated"),
                    record("deployed", "live", withdrawn="x"),
                ]
            },
            "release-ready",
            ["release record in live"],
        ),
    ],
)
def test_the_stages_of_a_release(changes, stage, lacks):
    assessment = assess(changed(on_base="main has this code", **changes))
    assert (assessment.stage, [row.title for row in assessment.lacks]) == (stage, lacks)


@pytest.mark.parametrize(
    ("text", "path", "summary"),
    [
        ("src/a.py:12: too slow", "src/a.py", "too slow"),
        ("my file.py:3-9: too slow", "my file.py", "too slow"),
        ("a.py:3 too slow", "a.py", "too slow"),
        ("Makefile:3:1: too slow", "Makefile", "too slow"),
        ("src/a.py: too slow", "src/a.py", "too slow"),
        ("- **src/a.py:4** — too slow", "src/a.py", "too slow"),
        ("`src/a.py:4`: too slow", "src/a.py", "too slow"),
        ("`src/a.py` - too slow", "src/a.py", "too slow"),
        ("`total` is too slow", None, "`total` is too slow"),
        ("Note: too slow", None, "Note: too slow"),
        ("it fails at 10:30 each day", None, "it fails at 10:30 each day"),
    ],
)
def test_a_findings_location(text, path, summary):
    assert split_location(text) == (path, summary)
