"""One set of scenarios, through each real host, from a real install."""

import json

import pytest

from seams_testing.drivers import COMPACT, DRIVERS, Delegate, Load, Reviewer, Shell, Typed, Write
from seams_testing.repos import git, write_files

pytestmark = pytest.mark.xdist_group("hosts")

HOW_TO_LOAD = {
    "claude": "with the Skill tool",
    "pi": "Read the SKILL.md",
    "codex": "Read the SKILL.md",
    "opencode": "with the skill tool",
}
EVIDENCE = "needs evidence"


@pytest.fixture(params=DRIVERS)
def host(request, installed):
    return installed(request.param)


def test_the_gate_opens_for_a_skill_and_a_check_ends_the_turn(host, shop):
    steps = [
        Write("early.py"),
        Shell("touch early.py"),
        Shell("seams --version"),
        [Load("fix"), Write("late.py")],
        Shell("sh check.sh"),
        "Fixed.",
    ]
    played = host.play(shop, [("fix the price", steps)])
    edit, command, version, skill, _, _ = played.results
    assert "Seams is on" in played.requests[0]
    for refusal in (edit, command):
        assert "Seams refused" in refusal
        assert HOW_TO_LOAD[host.name] in refusal
    assert "seams 0." in version
    assert "# Fix" in played.requests[-1], skill
    assert git(shop, "status", "--porcelain") == "?? late.py"
    assert EVIDENCE not in played.requests[-1]
    assert played.told_user[-1].startswith("Seams: 1 file changed.")
    assert "passed" in played.told_user[-1]


def test_a_scripts_change_is_asked_about_once_and_the_user_is_told(host, shop):
    steps = [Load("fix"), Shell("sh bump.sh"), "Done.", "It is done, unchecked."]
    played = host.play(shop, [("raise the price", steps)])
    assert played.requests[-1].count(EVIDENCE) == 1
    assert "shop.py" in played.requests[-1].partition(EVIDENCE)[2]
    assert "Unverified" in played.told_user[-1]


def test_a_failing_check_is_no_evidence_and_verify_keeps_its_receipt(host, shop):
    steps = [
        Load("fix"),
        Write("shop.py", "COST = 2\n"),
        Shell("sh check.sh"),
        "Done.",
        Shell("echo 'PRICE = 2' > shop.py"),
        Shell("seams verify"),
        "Now it is.",
    ]
    played = host.play(shop, [("raise the price", steps)])
    assert "failed" in played.requests[-1].partition(EVIDENCE)[2][:200]
    assert "passed" in played.told_user[-1]
    stored = json.loads((shop / ".git/seams/receipts/main/receipts.json").read_bytes())
    assert [receipt["outcome"] for receipt in stored["receipts"]] == ["failed", "passed"]


def test_the_resume_note_comes_at_the_start_and_after_a_compaction(host, shop):
    seams = host.plugin / "bin/seams"
    host.run(
        seams, "progress", "note", "coupons", "--decision", "One each", "--next", "Ask", cwd=shop
    )
    note = Shell("seams progress note refunds --decision Whole --next Ask")
    script = [("hello", [Load("grill"), note, "Noted."]), (COMPACT, []), ("and now?", ["On."])]
    played = host.play(shop, script)
    assert "coupons" in played.requests[0]
    assert "coupons" in played.told_user[0]
    assert "refunds" in played.requests[-1]
    assert "Seams is on" in played.requests[-1]


def test_mentor_mode_holds_until_the_user_ends_it(host, shop):
    script = [
        (Typed("mentor", "prices"), [Load("fix"), Write("mine.py"), "Your turn."]),
        (Typed("mentor", "off"), [Load("fix"), Write("notes.md"), Shell("touch a.py"), "A.", "B."]),
    ]
    played = host.play(shop, script)
    assert "# Mentor" in played.requests[0]
    assert f"{host.typed.format('mentor')} off" in played.results[1]
    assert sorted(git(shop, "status", "--porcelain").split()[1::2]) == ["a.py", "notes.md"]
    assert "mentoring is on" in played.told_user[0]


@pytest.mark.parametrize("host", ["pi", "codex"], indirect=True)  # one can ask, and one cannot
def test_a_step_that_asks_does_not_run_without_a_yes(host, shop):
    settings = (shop / ".claude/seams.toml").read_text()
    write_files(shop, {".claude/seams.toml": f'{settings}[ask]\ncommands = ["sh bump.sh"]\n'})
    played = host.play(shop, [("go", [Load("fix"), Shell("sh bump.sh"), "It was not allowed."])])
    assert (shop / "shop.py").read_text() == "PRICE = 1\n"
    said = "The user declined" if host.name == "pi" else "run it themselves"
    assert said in played.results[1]
    assert len(played.asked) == (host.name == "pi")


def test_a_reviewers_own_answer_meets_the_security_review(host, shop):
    task = "Keys are checked before use"
    reviewer = [Shell("touch by-reviewer"), "Verdict: clean (security)\nNot confirmed: nothing"]
    start = {
        "claude": Delegate("seams:reviewer", task),
        "opencode": Delegate("seams:reviewer", task),
    }.get(host.name, Shell(f"seams review run --axis security '{task}'", unsandboxed=True))
    steps = [Load("fix"), Write("auth.py"), Shell("sh check.sh"), start]
    played = host.play(shop, [("check keys", [*steps, Reviewer(task, reviewer), "Reviewed."])])
    (briefed, *_) = [text for text in played.requests if "Seams' brief" in text]
    assert task in briefed
    assert "check keys" not in briefed
    assert "Seams is on" not in briefed
    assert not (shop / "by-reviewer").exists()
    listed = json.loads(host.run(host.plugin / "bin/seams", "review", "list", "--json", cwd=shop))
    (review,) = listed["current"]
    assert (review["axis"], review["verdict"], review["self_reported"]) == (
        "security",
        "clean",
        False,
    )
