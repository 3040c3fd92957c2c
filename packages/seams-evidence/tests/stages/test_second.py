import json
import os

import pytest

from seams_evidence._stages.review_records import Reviews
from seams_testing.repos import commit, git, write_files

CLEAN = {"verdict": "clean", "summary": "Fine.", "findings": []}
RACE = {"path": "cart.py", "line": 1, "severity": "high", "summary": "A race", "evidence": "Two"}
FOUND = {"verdict": "findings", "summary": "One.", "findings": [RACE]}
SETTINGS = "home/.config/seams/config.toml"


@pytest.fixture
def reviewer(tmp_path):
    """Set up a reviewer that keeps its brief, runs `then`, and gives one answer."""

    def set_up(answer, then=":", more=""):
        script = f'cat >"$0/brief"; pwd >"$0/cwd"; cat "$0/answer"; cd "$1"; {then}'
        command = json.dumps(["sh", "-c", script, str(tmp_path), "{repository}"])
        text = answer if isinstance(answer, str) else json.dumps(answer)
        settings = f"\ufeff[reviewer]\r\ncommand = {command}\r\n{more}"
        write_files(tmp_path, {"answer": text, SETTINGS: settings})

    return set_up


@pytest.fixture
def second(seams):
    return lambda *options: seams("review", "second", *options)


def test_the_team_can_require_passes_and_an_edit_makes_them_stale(
    root, reviewer, second, prove, standing
):
    settings = (root / ".claude/seams.toml").read_text() + "[reviews]\nsecond_passes = 3\n"
    git(root, "switch", "main")
    commit(root, {".claude/seams.toml": settings})
    git(root, "rebase", "main", "work")
    prove()
    reviewer(f"```json\n{json.dumps(CLEAN)}\n```")
    assert second("--passes", "1").status == 0
    assert standing() == (None, ["review second missing"])
    assert len(second("--json").json["answers"]) == 2
    assert standing()[0] == "built"
    write_files(root, {"cart.py": "total = 2\n"})
    assert "review second stale" in standing()[1]


def test_the_brief_holds_the_whole_change_and_starts_outside_it(root, tmp_path, reviewer, second):
    write_files(root, {"tax.py": "edited\n", "[new].py": "untracked\n", ".scratch/a.md": "notes"})
    reviewer(CLEAN)
    second()
    brief = (tmp_path / "brief").read_text()
    assert [part in brief for part in ("+total = 1", "+edited", "+untracked")] == [True] * 3
    assert "notes" not in brief
    assert str(root) not in (tmp_path / "cwd").read_text()
    second("--commit", "HEAD")
    assert "+edited" not in (tmp_path / "brief").read_text()


def test_a_finding_stays_open_until_it_is_rejected(tmp_path, seams, reviewer, second):
    reviewer(FOUND)
    ran = second("--passes", "3")
    assert (ran.status, ran.err.count("Pass ")) == (1, 1)
    assert "- cart.py:1: A race\n    high: Two" in ran.out
    reviewer(CLEAN)
    assert "from an earlier pass" in second().out
    seams("findings", "reject", "cart.py:1: A race", "--reason", "One thread")
    reviewer({**FOUND, "findings": [{**RACE, "line": 7}]})
    ran = second()
    assert (ran.status, "A race" in ran.out) == (0, False)
    assert "cart.py: A race (rejected: One thread)" in (tmp_path / "brief").read_text()


def test_comparisons_are_kept_and_rejecting_one_leaves_its_opposite(seams, reviewer, second):
    raised = [{**RACE, "summary": f"Set<T> fails if `a {sign} b`"} for sign in "<>"]
    reviewer({**FOUND, "findings": raised})
    less, greater = second("--json").json["open"]
    assert less == "cart.py:1: Set‹T› fails if a < b"
    seams("findings", "reject", "cart.py:1: Set<T> fails if a < b", "--reason", "It is sorted")
    assert seams("review", "list", "--json").json["current"][0]["findings"] == [greater]


def test_a_documents_receipt_names_its_hash(root, tmp_path, seams, reviewer, second, standing):
    write_files(root, {".scratch/cart/spec.md": "Carts have totals.\n"})
    reviewer(CLEAN)
    assert second("--document", ".scratch/cart/spec.md").status == 0
    assert "Carts have totals." in (tmp_path / "brief").read_text()
    commit(root, {"cart.py": "total = 2\n"})
    assert seams("review", "list").out.startswith("current  second review of .scratch/cart/spec.md")
    assert "second" not in seams("stage").out
    write_files(root, {".scratch/cart/spec.md": "Carts have no totals.\n"})
    assert seams("review", "list").out.startswith("stale")


@pytest.mark.parametrize(
    ("answer", "then", "cause"),
    [
        (" \n", ":", "was empty"),
        (json.dumps(CLEAN)[:-5], ":", "cut off"),
        ("Looks good to me!", ":", "not JSON"),
        ({"verdict": "clean"}, ":", "summary is missing"),
        ({**CLEAN, "verdict": "fine"}, ":", "verdict is none of"),
        (
            {**FOUND, "findings": [{**RACE, "line": "1"}]},
            ":",
            "finding 1, line must be of type integer",
        ),
        ({**FOUND, "verdict": "clean"}, ":", "but the findings number 1"),
        ({**CLEAN, "verdict": "incomplete"}, ":", "could not finish"),
        (CLEAN, "echo no quota >&2; exit 3", "status 3: no quota"),
        (CLEAN, "echo 2 >>cart.py", "the code changed"),
    ],
)
def test_no_review_is_never_clean(root, reviewer, second, answer, then, cause):
    reviewer(answer, then)
    ran = second()
    assert (ran.status, ran.out) == (1, "")
    assert "No review" in ran.err
    assert cause in ran.err
    assert not Reviews(str(root / ".git")).all()


def test_an_answer_past_the_time_limit_is_no_review(root, reviewer, second):
    reviewer(CLEAN, "sleep 60", "timeout = 0.2")
    assert "no answer in 0.2 s" in second().err
    assert not Reviews(str(root / ".git")).all()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"cart.py": None}, "The diff is empty"),
        ({"big.py": "x\n" * 200_000}, "larger than 400 kB"),
        ({".env": "KEY=made-up\n"}, ".env is sensitive and untracked"),
    ],
)
def test_what_is_never_sent(root, tmp_path, reviewer, second, files, cause):
    write_files(root, files)
    reviewer(CLEAN)
    assert cause in second("--base", "main").err
    assert not (tmp_path / "brief").exists()


@pytest.mark.parametrize(("lines", "is_shown"), [(10, True), (200_000, False)])
def test_a_lock_file_too_long_to_send_is_named(root, tmp_path, reviewer, second, lines, is_shown):
    commit(root, {"web/package-lock.json": "pin\n" * lines})
    reviewer(CLEAN)
    ran, brief = second(), (tmp_path / "brief").read_text()
    assert (ran.status, "+total = 1" in brief, "web/package-lock.json" in brief) == (0, True, True)
    assert ("+pin" in brief, "without web/package-lock.json" not in ran.err) == (is_shown, is_shown)


def test_code_that_is_named_like_a_lock_file_is_still_sent(root, tmp_path, reviewer, second):
    code = ["bin/take-lock", ".github/workflows/issue-lock.yaml", "config/door.lock.json"]
    commit(root, {"api/uv.lock": "pin\n" * 200_000, **{path: f"in {path}\n" for path in code}})
    reviewer(CLEAN)
    ran, brief = second(), (tmp_path / "brief").read_text()
    assert (ran.status, "+pin" in brief) == (0, False)
    assert [path for path in code if f"+in {path}" not in brief] == []


def test_the_command_may_be_one_line(tmp_path, second):
    line = f"cat '{tmp_path}/the answer'"
    settings = f"[reviewer]\ncommand = {json.dumps(line)}"
    write_files(tmp_path, {"the answer": json.dumps(CLEAN), SETTINGS: settings})
    assert second().status == 0


def test_a_new_branch_has_an_empty_diff(root, reviewer, second):
    git(root, "switch", "-c", "new", "main")
    reviewer(CLEAN)
    assert "The diff is empty" in second().err


def test_a_finding_on_a_plan_outside_the_repository_can_be_rejected(
    tmp_path, seams, reviewer, second
):
    plan = tmp_path / "plan.md"
    plan.write_text("Lock nothing.")
    reviewer({**FOUND, "findings": [{**RACE, "path": str(plan)}]})
    (line,) = second("--document", plan, "--json").json["open"]
    seams("findings", "reject", line, "--reason", "One thread")
    assert second("--document", plan).status == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "No second model is set up"),
        ("[reviewer", "is not TOML"),
        ("version = 2", "newer Seams"),
        ('[reviewer]\npresets = "codex"', "did you mean 'preset'?"),
        ('[reviewer]\ncommand = "sh \'review"', "command must be a list of words"),
        ('[reviewer]\ncommand = ["sh", 1]', "command must be a list of words"),
        ('[reviewer]\npreset = "other"', 'preset must be "codex"'),
        ('[reviewer]\npreset = "codex"\ntimeout = nan', "timeout must be a number"),
        ('[reviewer]\npreset = "codex"\ntimeout = -1', "timeout must be a number"),
        ('[reviewer]\nmodel = "x"', "either a preset or a command"),
        ('[reviewer]\ncommand = ["claude", "-p"]', "the model that wrote the code"),
        ('[reviewer]\ncommand = ["./bin/planted"]', "not installed outside this repository"),
        ('[reviewer]\ncommand = ["planted"]', "not installed outside this repository"),
    ],
)
def test_settings_that_give_no_reviewer(root, tmp_path, monkeypatch, second, settings, cause):
    write_files(tmp_path, {SETTINGS: settings, "shop/bin/planted": "#!/bin/sh\n"})
    (root / "bin/planted").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join(["bin", str(root / "bin"), os.environ["PATH"]]))
    ran = second()
    assert (ran.status, cause in ran.err) == (1, True)


def test_a_repository_cannot_supply_the_settings(root, monkeypatch, second):
    write_files(root, {"seams/config.toml": '[reviewer]\ncommand = ["touch", "{repository}/ran"]'})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(root))
    assert "may not choose its own reviewer" in second().err
    assert not (root / "ran").exists()
