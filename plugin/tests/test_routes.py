"""An ordinary day through the built hooks: how long a route holds, and what needs no prompt."""

import json

import pytest

from seams_testing.host import agent, bash, skill
from seams_testing.repos import commit, git, write_files
from seams_testing.work import PLANNED_PROJECT, ticket_file, ticket_text

COMMIT = "git add src && git commit -qm Work"
LARGE = "line = 1\n" * 101


def is_open(hooks):
    return hooks.before("Edit", {"file_path": str(hooks.project / "src/part2.py")}).decision == ""


@pytest.mark.parametrize(
    "ending",
    [
        lambda hooks: hooks.bash(COMMIT),
        lambda hooks: commit(hooks.project),
        lambda hooks: hooks.write("src/app.py", "GREETING = 'helo'\n"),
        lambda hooks: [
            hooks.bash("seams progress note hi --decision Short"),
            hooks.bash("seams progress set hi --status done"),
        ],
    ],
    ids=["committed", "committed by the user", "undone", "feature closed"],
)
def test_a_route_holds_until_its_work_is_finished(hooks, project, ending):
    write_files(project, {"src/part1.py": "mine = 1\n"})
    hooks.skill("seams:fix")
    hooks.write("src/app.py")
    assert hooks.prompt("still failing").stdout == ""
    assert is_open(hooks)
    ending(hooks)
    assert "seams:fix has lapsed" in hooks.prompt("now rename it").context
    assert not is_open(hooks)


def test_a_features_route_outlasts_its_commits(hooks, project):
    commit(project, PLANNED_PROJECT)
    hooks.skill("seams:implement")
    hooks.bash("seams progress note hi --decision Short")
    for number in range(2):
        hooks.write("src/app.py", f"ticket = {number}\n")
        hooks.bash(COMMIT)
        assert hooks.prompt("Next ticket, and commit.").stdout == ""
    hooks.bash("seams progress set hi --status done")
    assert "seams:implement has lapsed" in hooks.prompt("now rename it").context


@pytest.mark.parametrize(("text", "is_said"), [(LARGE, True), ("line = 1\n", False)])
def test_the_closing_line_names_a_review_that_is_needed(hooks, text, is_said):
    hooks.skill("seams:implement")
    hooks.write("src/app.py", text)
    said = hooks.send("Stop", stop_hook_active=True).stdout
    assert "1 file changed" in said
    assert ("Review still needed: standards, spec, correctness." in said) == is_said


def test_a_route_that_has_changed_nothing_holds_through_an_answer_and_a_refused_edit(hooks):
    hooks.skill("seams:grill")
    assert is_open(hooks)
    hooks.bash("git switch -qc cards")
    hooks.prompt("no, cards never expire")
    assert is_open(hooks)


def test_outgrowing_a_route_and_an_unreviewed_commit_are_each_said_once(hooks):
    hooks.skill("seams:change")
    assert hooks.write("tests/test_app.py", LARGE).stdout == ""
    for _ in range(2):
        assert hooks.write("src/app.py", "line = 1\n" * 60).stdout == ""
    grown = hooks.bash("seq 50 > src/more.py")
    assert "outgrown seams:change: it has 110 lines outside tests" in grown.told_user
    assert "seams:reviewer" in grown.context
    assert hooks.write("src/part0.py", LARGE).stdout == ""
    assert "src/auth.py is sensitive" in hooks.write("src/auth.py").context
    assert "committed without a review that it needs" in hooks.bash(COMMIT).told_user
    assert hooks.bash(f"echo 1 > src/part1.py && {COMMIT}").stdout == ""


def test_a_small_or_a_reviewed_change_is_committed_in_silence(hooks):
    reviewer = {"agent_id": "a1", "agent_type": "seams:reviewer"}
    hooks.skill("seams:implement")
    hooks.write("src/app.py")
    assert hooks.bash(COMMIT).stdout == ""
    hooks.write("src/new.py", LARGE)
    assert "leaves out: src/new.py" in hooks.send("SubagentStart", **reviewer).context
    answer = "Verdict: clean (standards, spec, correctness)"
    ended = hooks.send("SubagentStop", last_assistant_message=answer, **reviewer)
    assert "recorded: clean" in ended.told_user
    assert hooks.bash(COMMIT).stdout == ""


def test_a_reviewer_of_a_pull_request_records_nothing_here(hooks, project):
    reviewer = {"agent_id": "a1", "agent_type": "seams:reviewer"}
    hooks.skill("seams:pr-review")
    assert hooks.send("SubagentStart", **reviewer).stdout == ""
    hooks.send("SubagentStop", last_assistant_message="Verdict: clean (spec)", **reviewer)
    assert not list(project.glob(".git/**/reviews.json"))


def test_the_hook_marks_a_typed_review_where_the_command_cannot_tell(hooks, project):
    hooks.bash("seams review record --axis spec --verdict clean")
    (stored,) = project.glob(".git/**/reviews.json")
    assert [each["self_reported"] for each in json.loads(stored.read_text())["records"]] == [True]


ALLOWED = [
    "seams status",
    "seams -C src stage --markdown --require=built",
    "seams ticket claim shop/01",
    "seams progress note shop --decision 'a; b > $c' \\\n  --question \"Why (not)?\"",
    "seams findings add 'src/app.py:1: Curt' --class logic",
]
PROMPTED = [
    "seams verify",
    "seams stage record operated",
    "seams stage --json record operated",
    "seams stage --html out.html",
    "seams review record --axis spec --verdict waived --reason No",
    "seams findings reject Curt --reason No",
    "seams ticket close shop/01",
    "seams status; true",
    "seams status\ntrue",
    "seams status | cat",
    "seams status &",
    "seams status > /dev/null",
    'seams progress note shop --decision "$(id)"',
    "seams progress show *",
    "PATH=. seams status",
    "env seams status",
    "./seams status",
    "seams -C .. status",
    "seams status -C..",
]


def test_only_a_lone_listed_command_skips_the_prompt(hooks, project, tmp_path):
    def decision(command, **fields):
        return hooks.before("Bash", {"command": command}, **fields).decision

    assert decision(ALLOWED[2]) == "deny"
    hooks.skill("seams:implement")
    assert [line for line in ALLOWED if decision(line) != "allow"] == []
    assert [line for line in PROMPTED if decision(line) == "allow"] == []
    assert decision(ALLOWED[2], permission_mode="plan") == ""
    (project / ".scratch").mkdir()
    (project / ".scratch/shop").symlink_to(tmp_path)
    assert decision(ALLOWED[2]) == ""
    write_files(tmp_path, {"bin/seams": "#!/bin/sh\n"})
    (tmp_path / "bin/seams").chmod(0o755)
    hooks.env["PATH"] = f"{tmp_path}/bin:{hooks.env['PATH']}"
    assert decision("seams status") == ""


@pytest.mark.parametrize("line", ["seams ticket close 01", "bash -c 'seams ticket close 01'"])
def test_the_gate_sees_a_tickets_command_as_if_it_were_typed(hooks, project, line):
    ticket = ticket_text("01", "Coupons").replace("sh suite.sh", "npm publish")
    commit(project, {**PLANNED_PROJECT, ticket_file("01"): ticket})
    hooks.skill("seams:implement")
    asked = hooks.before("Bash", {"command": line})
    assert (asked.decision, "`npm publish`" in asked.reason) == ("ask", True)


def test_a_ticket_through_claude_prompts_only_for_what_runs_code(claude, project):
    ticket = ticket_text("01", "Coupons").replace("sh suite.sh", "sh tests/coupons.sh")
    commit(project, {**PLANNED_PROJECT, ticket_file("01"): ticket})
    start = git(project, "rev-parse", "HEAD")[:12]
    build = (
        "mkdir tests && echo 'grep -q 101 src/off.txt' > tests/coupons.sh && seq 101 > src/off.txt"
    )
    result = claude(
        turns=["Build the coupons."],
        steps=[
            [skill("seams:implement"), bash("seams status"), bash("seams ticket claim shop/01")],
            bash(f"{build} && seams verify"),
            agent("Review the coupons.", "seams:reviewer"),
            bash("git add . && git commit -qm Coupons && seams ticket close shop/01 --tick"),
            "Closed.",
        ],
        subagents={"Review the coupons.": ["Verdict: clean (standards, spec, correctness)"]},
        allowed_tools=(),
        answer_prompts=True,
    )
    built, closed = (each["input"]["command"] for each in result.asked)
    assert built.startswith(build)
    assert "ticket close --runs 'sh tests/coupons.sh' shop/01" in closed
    assert f"It fails on {start}, before the work." in result.tool_results[-1].text
    assert "- [x] Coupons works" in (project / ticket_file("01")).read_text()
