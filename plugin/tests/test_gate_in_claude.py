"""The gate and its declarations, in the real Claude Code."""

import json
import threading

import pytest

from seams_testing.host import Call, Pause, agent, bash, claude_command, skill, write
from seams_testing.repos import commit, write_files

VERIFY = bash("seams verify -- python3 -B src/app.py")
ASKED = "this turn needs evidence"


def refusals(result):
    return [r.is_error and "Seams refused" in r.text for r in result.tool_results]


def personal_skill(home, name, extra=""):
    body = f"---\nname: {name}\ndescription: A stand-in.\n{extra}---\nDo {name}.\n"
    write_files(home, {f".claude/skills/{name}/SKILL.md": body})


def test_refused_then_declared_then_asked_for_verification(claude, project):
    target = project / "src/new.py"
    existed = []

    def declare(_):
        existed.append(target.exists())
        return [skill("seams:trivial"), write(target, "X = 1\n")]

    result = claude(
        turns=["add a constant"],
        steps=[write(target), declare, "Done.", VERIFY, "Done, and checked."],
    )
    assert existed == [False]
    assert target.read_text() == "X = 1\n"
    assert refusals(result) == [True, False, False, False]
    assert "src/new.py" in result.tool_results[0].text
    assert "seams:trivial" in result.tool_results[0].text
    assert result.seen().count(ASKED) == 1
    assert result.told_user[0].startswith("Seams: 1 file changed.")
    assert "Unverified" not in result.told_user[0]
    assert result.events[-1]["result"] == "Done, and checked."


def test_shell_writes_are_refused_and_reads_and_scratch_are_not(claude, project, home):
    result = claude(
        turns=["look around"],
        steps=[
            bash("ls && echo more >> src/app.py"),
            Call("Monitor", {"description": "w", "timeout_ms": 1000, "command": "rm README.md"}),
            bash("git status && cat src/app.py 2>&1 | wc -l"),
            write(home / "tmp/notes.py"),
            "Seen.",
        ],
    )
    assert refusals(result) == [True, True, False, False]
    assert "echo more >> src/app.py" in result.tool_results[0].text
    assert (project / "src/app.py").read_text() == "GREETING = 'helo'\n"
    assert (home / "tmp/notes.py").exists()
    assert ASKED not in result.seen()


@pytest.mark.parametrize(
    ("typed", "opens"),
    [("/seams:trivial go", True), ("/trivial go", True), ("/tdd go", True), ("/routing", False)],
)
def test_a_typed_skill(claude, project, home, typed, opens):
    personal_skill(home, "tdd")
    claude(turns=[typed], steps=[write(project / "NOTES.md"), "Done."])
    assert (project / "NOTES.md").exists() is opens


def test_a_skill_that_fails_to_load_declares_nothing(claude, project, home):
    personal_skill(home, "implement", "disable-model-invocation: true\n")
    result = claude(turns=["build"], steps=[skill("implement"), write(project / "a.md"), "No."])
    assert result.tool_results[0].is_error
    assert refusals(result)[1]


def test_another_plugins_skill_of_the_same_name_declares_nothing(claude, bundle, project, tmp_path):
    other = tmp_path / "other"
    write_files(
        other,
        {
            ".claude-plugin/plugin.json": json.dumps({"name": "superpowers"}),
            "skills/tdd/SKILL.md": "---\nname: tdd\ndescription: A stand-in.\n---\nTest first.\n",
        },
    )
    edit = write(project / "a.md")
    result = claude(
        plugin_dirs=[bundle, other],
        turns=["build", "/tdd now"],
        steps=[skill("superpowers:tdd"), edit, "No.", edit, "No."],
    )
    assert refusals(result) == [False, True, True]


def test_when_strict_a_go_ahead_keeps_the_route_and_a_new_request_lapses_it(claude, project):
    commit(project, {".claude/seams.toml": "[gate]\nstrict = true\n"})
    result = claude(
        turns=["/seams:grill a change", "OK, go ahead!", "yes, and also drop the users table"],
        steps=[
            "Shall I?",
            write(project / "one.md"),
            "Done.",
            write(project / "two.md"),
            skill("seams:same-work"),
            write(project / "two.md"),
            "Done.",
        ],
    )
    assert refusals(result) == [False, True, False, False]
    assert result.seen().count("seams:grill has lapsed") == 1
    assert "declared again, with the same limits: seams:grill" in result.seen()


def test_subagents_are_covered_by_the_main_route_and_their_own_covers_them_alone(claude, project):
    result = claude(
        turns=["delegate"],
        steps=[
            agent("First errand."),
            write(project / "main.md"),
            skill("seams:trivial"),
            agent("Second errand."),
            "Done.",
        ],
        subagents={
            "First errand": [
                write(project / "early.md"),
                skill("seams:implement"),
                write(project / "own.md"),
                "Back.",
            ],
            "Second errand": [write(project / "covered.md"), "Back."],
        },
    )
    written = {path.stem for path in project.glob("*.md")}
    assert written == {"README", "own", "covered"}
    assert sum(refusals(result)) == 2


def test_a_background_subagent_keeps_its_route_while_the_user_types_on(claude, project):

    typed_on = threading.Event()

    def after_the_new_request(_):
        assert typed_on.wait(60)
        return [Pause(1), write(project / "src/late.py", "LATE = 1\n")]

    def answer_the_new_request(_):
        typed_on.set()
        return "It greets."

    result = claude(
        turns=["/seams:implement it", "what does app.py do?", None],
        steps=[
            agent("Slow errand.", background=True),
            "Started.",
            answer_the_new_request,
            "It is built.",
            VERIFY,
            "It is built and checked.",
        ],
        subagents={"Slow errand": [after_the_new_request, "Built."]},
    )
    assert (project / "src/late.py").exists()
    assert result.seen().count(ASKED) == 1


def test_the_done_check_asks_once_and_never_traps_a_turn(claude, project):
    result = claude(
        turns=["/seams:implement it", "thanks, what did you do?"],
        steps=[
            bash("echo 'X = 1' > src/a.py; exit 3"),
            "Done.",
            write(project / "src/b.py"),
            "Still done.",
            "Two files.",
        ],
    )
    assert result.seen().count(ASKED) == 1
    assert "1 file (src/a.py)" in result.seen()
    assert "full final answer again" in result.seen()
    assert [line for line in result.told_user if "Unverified" in line and "2 files" in line]
    assert not [out for out in result.hook_outputs("Stop") if "decision" in out]


def test_resume_and_compaction_keep_the_route_and_clear_does_not(claude, project):
    first = claude(turns=["/seams:grill it"], steps=["Shall I?"])
    result = claude(
        args=["--resume", first.session_id],
        turns=["yes", "/compact", "continue", "/clear", "continue"],
        steps=[
            *[write(project / "resumed.md"), "Done."],
            *[write(project / "compacted.md"), "Done."],
            *[write(project / "cleared.md"), "Refused."],
        ],
    )
    assert {path.stem for path in project.glob("*.md")} == {"README", "resumed", "compacted"}
    starts = result.hook_outputs("SessionStart")
    assert len(starts) == 3
    assert all("seams:trivial" in out["hookSpecificOutput"]["additionalContext"] for out in starts)


def test_references_are_read_without_a_prompt_and_nothing_else_is(claude, bundle, tmp_path):
    write_files(tmp_path, {"elsewhere/skills/routing/references/policy.md": "Not ours."})
    paths = [
        bundle / "skills/routing/references/policy.md",
        bundle / "hooks/hooks.json",
        tmp_path / "elsewhere/skills/routing/references/policy.md",
    ]
    result = claude(
        allowed_tools=["Skill"],
        turns=["read"],
        steps=[*(Call("Read", {"file_path": str(path)}) for path in paths), "Read."],
    )
    assert [r.is_error for r in result.tool_results] == [False, True, True]


def test_a_reviewer_is_held_to_reads_under_a_declaration(claude, project):
    result = claude(
        turns=["/seams:implement it"],
        steps=[agent("Review the diff.", "seams:reviewer"), "Reviewed."],
        subagents={
            "Review the diff": [
                bash("git diff"),
                bash("python3 src/app.py"),
                "Verdict: clean (spec)",
            ]
        },
    )
    read, run = (r for r in result.tool_results if r.name == "Bash")
    assert not read.is_error
    assert run.is_error
    assert "main conversation" in run.text


@pytest.mark.parametrize("part", ["", ".."])
def test_the_plugin_and_the_marketplace_validate(bundle, home, part):
    done = claude_command(home, "plugin", "validate", "--strict", (bundle / part).resolve())
    assert done.returncode == 0, done.stdout + done.stderr
