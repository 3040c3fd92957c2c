import json
import shutil
import subprocess

from seams_testing.host import bash, skill, write
from seams_testing.repos import commit


def test_claude_writes_no_code_until_the_learner_says_so(claude, project, home):
    code, test = project / "src/new.py", project / "tests/test_new.py"
    first = claude(
        turns=["/seams:mentor", "just write it for me", "/compact", "please"],
        steps=[
            "What do you know of this?",
            *[skill("seams:implement"), write(code), bash(f"mkdir tests; touch {test}")],
            *[write(project / "NOTES.md"), "Try it yourself."],
            *[skill("seams:trivial"), write(code), "Here is a hint."],
        ],
    )
    refused = [r for r in first.tool_results if r.is_error]
    assert len(refused) == 3
    assert all("/seams:mentor off" in r.text for r in refused)
    assert (project / "NOTES.md").exists()
    assert first.hook_outputs("Stop") == []

    (ledgers,) = (home / "tmp").glob("seams-*")
    shutil.rmtree(ledgers)  # as a restart of the machine would
    resumed = claude(
        args=["--resume", first.session_id],
        turns=["/seams:implement it", "/seams:mentor off", "/seams:implement it"],
        steps=[write(code), "No.", "Mentoring is off.", write(code), "Done.", "Not checked."],
    )
    assert [r.is_error for r in resumed.tool_results] == [True, False]
    assert not test.exists()


def test_a_level_changes_only_on_the_learners_yes(claude, hooks):
    def levels():
        shown = subprocess.check_output(["seams", "mentor", "show", "--json"], env=hooks.env)
        return json.loads(shown)["levels"]

    steps = [bash("seams mentor set 'SQL joins' guided"), "Noted."]
    assert claude(turns=["/seams:mentor"], steps=steps).tool_results[0].is_error
    assert levels() == {}
    assert len(claude(turns=["/seams:mentor"], steps=steps, answer_prompts=True).asked) == 1
    assert levels() == {"sql joins": "guided"}


def test_the_done_check_stays_quiet_and_a_scripts_change_is_named(hooks, project):
    commit(project, {"fmt.sh": "echo >> src/app.py"})
    hooks.prompt("/seams:mentor")
    assert "the user is writing themselves" in hooks.bash("sh fmt.sh").context
    assert hooks.stop().stdout == ""
