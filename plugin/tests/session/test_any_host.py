"""The session through a made-up host, which has less than Claude Code has."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from seams_gate.actions import ToolCall, read_tool
from seams_ledger import Session
from seams_ledger.files import state_folder
from seams_plugin.hosts import claude_code
from seams_plugin.session import answer_to, events
from seams_testing.repos import write_files

PLUGIN = str(Path(__file__).parents[2])


@pytest.fixture
def host(project, home, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(home))
    return SimpleNamespace(
        NAME="Toy",
        LOAD_A_SKILL="Read the SKILL.md of the one that fits",
        TYPED_SKILL="${}",
        CAN_ASK=False,
        CAN_CONTINUE=False,
        SETTINGS=["config.toml"],
        read_origin=lambda payload: events.Origin("toy", "s1", str(project), str(project)),
        read_events=lambda payload: payload["events"],
        HOME=SimpleNamespace(
            config_folder=lambda: str(home / "toy"),
            profile_folder=lambda: str(home / "profile"),
            find_upstream=lambda folder: SimpleNamespace(invoked_as=lambda name: None),
        ),
    )


@pytest.fixture
def send(host):
    return lambda *happened: answer_to(host, {"events": happened}, PLUGIN)


def patch(*paths):
    return ToolCall("patch", paths=paths)


def test_a_patch_is_refused_for_any_of_its_files_in_the_hosts_words(send, home):
    answer = send(events.BeforeAction(patch(str(home / "notes"), "src/app.py"), "1"))
    assert answer.decision == "deny"
    assert "this patch of src/app.py" in answer.reason
    assert "Read the SKILL.md of the one that fits, follow it" in answer.reason


def test_the_hosts_settings_need_a_route(send, home):
    assert send(events.BeforeAction(patch(str(home / "toy/plan.md")), "1")).decision == "pass"
    refusal = send(events.BeforeAction(patch(str(home / "toy/config.toml")), "2"))
    assert "Toy's settings and plugins need" in refusal.reason


def test_a_host_that_cannot_continue_tells_the_user_of_every_file(send, project):
    call = patch("src/app.py", "src/new.py")
    assert send(events.SkillLoaded("seams:fix"), events.BeforeAction(call, "1")).decision == "pass"
    write_files(project, dict.fromkeys(call.paths, "changed\n"))
    answer = send(events.AfterAction(call, "1"), events.Stopping())
    assert answer.continuation is None
    assert "2 files changed. Unverified" in answer.for_user[0]


def test_each_file_of_a_patch_counts_its_own_lines(send, project):
    call = patch("src/app.py", "src/new.py")
    send(events.SkillLoaded("seams:trivial"), events.BeforeAction(call, "1"))
    write_files(project, dict.fromkeys(call.paths, "changed\n"))
    send(events.AfterAction(call, "1", lines={"src/app.py": 20, "src/new.py": 15}))
    assert "35 lines of code in 2 files" in send(events.BeforeAction(call, "2")).reason


def test_a_host_that_cannot_ask_refuses(send):
    push = ToolCall("shell", command="git push --force")
    answer = send(events.SkillLoaded("seams:fix"), events.BeforeAction(push, "1"))
    assert answer.decision == "deny"
    assert "force-push" in answer.reason
    assert "Toy cannot ask the user" in answer.reason


def test_an_unknown_tool_is_watched_like_a_script(send, project):
    call = read_tool("codemod", {})
    assert send(events.BeforeAction(call, "1")).decision == "pass"
    write_files(project, {"src/app.py": "changed\n"})
    assert "that call changed src/app.py" in send(events.AfterAction(call, "1")).for_model[0]


@pytest.mark.parametrize(("exit_status", "is_asked"), [(0, False), (None, True)])
def test_an_unknown_exit_status_earns_no_receipt(send, host, project, exit_status, is_asked):
    host.CAN_CONTINUE = True
    settings = '[[checks]]\nname = "test"\ncommand = "sh check.sh"\n'
    write_files(project, {".claude/seams.toml": settings, "check.sh": "true\n"})
    edit, check = patch("src/app.py"), ToolCall("shell", command="sh check.sh")
    send(events.SkillLoaded("seams:fix"), events.BeforeAction(edit, "1"))
    write_files(project, {"src/app.py": "changed\n"})
    send(events.AfterAction(edit, "1"), events.BeforeAction(check, "2"))
    send(events.AfterAction(check, "2", exit_status=exit_status))
    assert bool(send(events.Stopping()).continuation) is is_asked


def test_mentoring_names_the_command_as_it_is_typed_there(send):
    typed = events.Prompted("$seams:mentor", "p1", skills=["seams:mentor"])
    assert "until $seams:mentor off" in send(typed).for_user[0]
    assert "types $seams:mentor off" in send(events.BeforeAction(patch("a.py"), "1")).reason


def test_a_ledger_of_version_1_opens(send, project):
    blob = subprocess.check_output(["git", "rev-parse", ":src/app.py"], cwd=project, text=True)
    changed = {"src/app.py": ["100644" + blob.strip(), "?", None]}
    stored = {
        "version": 1,
        "declarations": {"request": {"id": "p1", "routes": ["tdd"]}, "agents": {}, "mentor": False},
        "turn": {"id": "p1", "trees": {str(project.resolve()): changed}, "open": True},
    }
    Path(Session(state_folder(), "s1").path).write_text(json.dumps(stored))
    write_files(project, {"src/app.py": "changed\n"})
    assert send(events.BeforeAction(patch("src/app.py"), "1")).decision == "pass"
    assert "1 file changed. Unverified" in send(events.Stopping()).closing_line


def test_an_agents_end_carries_its_final_answer():
    payload = {"hook_event_name": "SubagentStop", "last_assistant_message": "No findings."}
    (event,) = claude_code.read_events(payload)
    assert (type(event), event.final_answer) == (events.AgentEnded, "No findings.")
