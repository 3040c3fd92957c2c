"""How the adapters read what their hosts send, without the hosts."""

import json
import subprocess

import pytest

from seams_install._hosts import HOSTS, Installer
from seams_install.places import PLACES
from seams_plugin.hosts import adapter, codex, opencode, pi
from seams_plugin.hosts._own_command import with_full_path
from seams_plugin.hosts._patches import lines_by_file
from seams_plugin.session import events
from seams_plugin.session.host import Host
from seams_testing.drivers import DRIVERS
from seams_testing.programs import ROOT, newer_node
from seams_testing.repos import write_files


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for variable in ("CODEX_HOME", "PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.chdir(tmp_path)
    skills = ("b/skills/fix", ".agents/skills/tdd", "project/skills/tdd")
    write_files(tmp_path, {f"{skill}/SKILL.md": "" for skill in skills})
    (tmp_path / "b/lib/seams_plugin").mkdir(parents=True)


@pytest.mark.parametrize("name", PLACES)
def test_each_row_has_a_whole_adapter_an_installer_and_a_driver(name):
    for module, protocol in ((adapter(name), Host), (HOSTS[name], Installer)):
        members = [*protocol.__annotations__, *(m for m in vars(protocol) if m[0] != "_")]
        assert [member for member in members if not hasattr(module, member)] == []
    assert name in DRIVERS


def codex_sends(tmp_path, name, **fields):
    return codex.read_events({"hook_event_name": name, "cwd": str(tmp_path), **fields})


@pytest.mark.parametrize(
    ("command", "loaded"),
    [
        ("cat b/skills/fix/SKILL.md", ["seams:fix"]),
        ("cd b/skills && sed -n '1,200p' fix/SKILL.md", ["seams:fix"]),
        ("cat ~/.agents/skills/tdd/SKILL.md $HOME/b/skills/fix/SKILL.md", ["tdd", "seams:fix"]),
        ("cat project/skills/tdd/SKILL.md", []),
        ("cat b/skills/grill/SKILL.md", []),
        ("ls b/skills/fix/SKILL.md; grep -c x b/skills/fix/SKILL.md", []),
        ("echo cat b/skills/fix/SKILL.md", []),
    ],
)
def test_printing_an_installed_skill_loads_it(tmp_path, command, loaded):
    *skills, _ = codex_sends(
        tmp_path, "PreToolUse", tool_name="Bash", tool_input={"command": command}
    )
    assert [event.skill for event in skills] == loaded


@pytest.mark.parametrize(
    ("prompt", "skills"),
    [("use $seams:fix on it", ["seams:fix"]), ("$tdd", ["tdd"]), ("is $implement set? $5", [])],
)
def test_a_typed_skill_in_codex(tmp_path, prompt, skills):
    prompted, *typed = codex_sends(tmp_path, "UserPromptSubmit", prompt=prompt)
    assert list(prompted.skills) == [event.skill for event in typed] == skills


def test_a_patch_names_each_of_its_files_with_its_size():
    patch = (
        "*** Begin Patch\r\n*** Update File: old name.py\r\n*** Move to: new.py\r\n@@\r\n"
        "-a\r\n+b\r\n+c\r\n*** Delete File: gone.py\r\n"
        "*** Add File: x.md\r\n+*** Add File: quoted\r\n"
    )
    assert lines_by_file(patch) == {"old name.py": 1, "new.py": 2, "gone.py": 1, "x.md": 1}


def test_opencode_gates_a_patch_and_a_command_in_its_own_folder():
    call = {"type": "tool.execute.before", "session": "s", "cwd": "/project"}
    patch = {**call, "tool": "apply_patch", "args": {"patchText": "*** Delete File: a.py"}}
    assert opencode.read_events(patch)[0].call.paths == ["a.py"]
    origin = opencode.read_origin({**call, "tool": "bash", "args": {"workdir": "../other"}})
    assert (origin.cwd, origin.launch_folder) == ("/other", "/project")
    assert opencode.read_events({**call, "tool": "skill", "args": {"name": "implement"}}) == []


@pytest.mark.parametrize("path", ["~/a b.py", "file://{home}/a%20b.py"])
def test_pi_paths_are_read_as_pi_resolves_them(tmp_path, path):
    given = {"path": path.format(home=tmp_path)}
    (event,) = pi.read_events({"type": "tool_call", "cwd": "/", "toolName": "edit", "input": given})
    assert event.call.paths == [f"{tmp_path}/a b.py"]


@pytest.mark.parametrize(("call_id", "status"), [("one", 3), ("on", None), ("absent", None)])
def test_codex_exit_status_is_that_calls_own_or_unknown(tmp_path, call_id, status):
    line = {"payload": {"item": {"id": "one", "exit_code": 3}}}
    write_files(tmp_path, {"transcript": json.dumps(line) + "\n"})
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": call_id}
    (event,) = codex_sends(tmp_path, "PostToolUse", transcript_path="transcript", **call)
    assert event.exit_status == status


def test_codex_gets_no_context_at_a_turns_end_since_it_would_drop_the_answer():
    answer = events.Answer()
    answer.tell_model("A note.")
    answer.continuation = "Check it."
    written = json.loads(codex.write_answer({"hook_event_name": "Stop"}, answer))
    assert written == {"decision": "block", "reason": "A note.\n\nCheck it."}


@pytest.mark.parametrize(
    ("command", "rewritten"),
    [
        ("seams status", "@ status"),
        ("cd seams && seams verify | grep seams", "cd seams && @ verify | grep seams"),
        ("timeout 60 seams verify; echo $(seams --version)", None),
        ("git commit -m 'seams verify passes'", "git commit -m 'seams verify passes'"),
        ("cat <<EOF >a\nseams verify\nEOF", "cat <<EOF >a\nseams verify\nEOF"),
        ("seams (", "seams ("),
    ],
)
def test_only_the_program_seams_gets_its_full_path(command, rewritten):
    expected = (rewritten or command.replace("seams", "@")).replace("@", "'/my bin/seams'")
    assert with_full_path(command, "/my bin/seams") == expected


@pytest.mark.parametrize("host", [pi, codex, opencode])
def test_fields_of_the_wrong_type_are_passed_over(host):
    assert host.read_origin({"type": 1, "session": [], "session_id": {}, "cwd": None}) is None


def test_the_relay_gives_up_on_a_hook_that_hangs(tmp_path):
    relay = (ROOT / "plugin/hosts/relay.js").read_text().replace("60_000", "300")
    script = 'import { Relay } from "./relay.mjs"; console.log(await new Relay().send(() => ({})))'
    files = {"relay.mjs": relay, "main.mjs": script, "launch.py": "import time; time.sleep(60)"}
    write_files(tmp_path / "hooks", files)
    said = subprocess.check_output([newer_node(), tmp_path / "hooks/main.mjs"], text=True)
    assert "no answer in 0.3 s" in said
    assert "decision" not in said
