"""The hooks as processes: real input, bad input, faults, and what they import."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from seams_testing.hooks import Hooks, hook_command
from seams_testing.programs import program, python
from seams_testing.repos import git, write_files

RECORDED = Path(__file__).parent / "payloads/claude-code-2.1.358.jsonl"
EVENTS = [
    "SessionStart",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "SubagentStart",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "Interrupt",
    "SessionEnd",
    "Stop",
]


def ledger_folder(hooks):
    (folder,) = Path(hooks.env["TMPDIR"]).glob("seams-*")
    return folder


def edit(hooks, **fields):
    return hooks.before("Edit", {"file_path": str(hooks.project / "src/app.py")}, **fields)


@pytest.mark.parametrize("version", ["3.9", "3.13"])
def test_recorded_payloads(bundle, project, home, version):
    hooks = Hooks(bundle, project, home, python=python(version))
    answers = {}
    for line in RECORDED.read_text().replace("/home/dev/project", str(project)).splitlines():
        name, payload = json.loads(line).values()
        payload["session_id"] = name.replace(".", "-")
        answers[name] = hooks.feed(payload["hook_event_name"], json.dumps(payload).encode())
    assert {name: a.stderr for name, a in answers.items() if a.status or a.stderr} == {}
    refused = "Bash Bash.background Edit Monitor NotebookEdit Write Write.subagent mcp".split()
    decisions = {name: answer.decision for name, answer in answers.items() if answer.decision}
    assert decisions == {f"PreToolUse.{tool}": "deny" for tool in refused}
    assert all(a.context for name, a in answers.items() if name.startswith("SessionStart"))
    for declaring in ("PostToolUse-Skill", "UserPromptExpansion-stacked-2"):
        assert edit(hooks, session_id=declaring).decision == ""
    for other in ("PostToolUse-Skill-subagent", "UserPromptExpansion-mcp-prompt"):
        assert edit(hooks, session_id=other).decision == "deny"


@pytest.mark.parametrize("event", EVENTS)
def test_input_that_is_no_event_gets_exit_0_and_no_answer(hooks, event):
    call = {"tool_name": "Write", "tool_input": {"file_path": "a"}, "prompt": "x"}
    whole = hooks.payload(event, **call)
    inputs = [b"", whole[:-9], bytes(range(256)), b"[]", b"null", b'"Stop"', b"[" * 100_000]
    inputs += [hooks.payload(event, **{**call, field: [1]}) for field in ("cwd", "session_id")]
    if "Tool" in event:
        wrong = [None, "rm a", {"file_path": 1, "command": {}, "skill": []}]
        tools = ("Write", "Bash", "Skill")
        inputs += [hooks.payload(event, tool_name=t, tool_input=i) for t in tools for i in wrong]
    answers = [hooks.feed(event, raw) for raw in inputs]
    assert {(a.status, a.stdout, a.stderr) for a in answers} == {(0, "", "")}


def test_nothing_in_the_project_is_imported(hooks, project):
    trap = "open('imported', 'w').close()\n"
    names = ("json.py", "re.py", "sitecustomize.py", "seams_plugin/__init__.py", "click.py")
    write_files(project, dict.fromkeys(names, trap))
    hooks.env["PYTHONPATH"] = str(project)
    assert edit(hooks).decision == "deny"
    subprocess.run(["seams", "explain", "ls"], cwd=project, env=hooks.env, check=True)
    assert not (project / "imported").exists()


def test_no_command_of_the_repository_is_run(hooks, project):
    write_files(project, {"monitor": "#!/bin/sh\ntouch ran\n"})
    (project / "monitor").chmod(0o755)
    for key in ("core.fsmonitor", "filter.own.clean", "filter.a=b.process", "hook.own.command"):
        git(project, "config", key, "./monitor")
    git(project, "config", "filter.own.required", "true")
    git(project, "config", "hook.own.event", "post-index-change")
    attributes = "*.py filter=own\n*.md filter=a=b\n"
    write_files(project, {".gitattributes": attributes, "README.md": "# Bpp\n"})
    write_files(project, {"src/app.py": "GREETING = 'hola'\n"})
    hooks.send("SessionStart", source="startup")
    hooks.skill("seams:implement")
    assert "src/app.py" in hooks.before("Bash", {"command": "git reset --hard"}).reason
    hooks.bash("python3 -c 'import os; os.system(\"echo 1 > src/a.py\")'")
    assert "src/a.py" in hooks.stop().context
    assert hooks.send("SubagentStart", agent_id="r", agent_type="seams:reviewer").context
    assert not (project / "ran").exists()


@pytest.fixture
def own_copy(bundle, project, home, tmp_path):
    return Hooks(shutil.copytree(bundle, tmp_path / "copy"), project, home)


def test_a_bundle_deleted_under_a_session_blocks_nothing(own_copy):
    commands = [hook_command(own_copy.plugin, event) for event in EVENTS]
    shutil.rmtree(own_copy.plugin)
    for command in commands:
        done = subprocess.run(command, input=b"{}", capture_output=True, check=False)
        assert (done.returncode, done.stdout) == (1, b"")
        assert done.stderr.startswith(b"Seams is off")


def test_a_bug_lets_the_call_through_and_tells_the_user_once(own_copy):
    (own_copy.plugin / "lib/seams_gate/decision.py").write_text("1 / 0\n")
    raw = own_copy.payload("PreToolUse", tool_name="Bash", tool_input={"command": "rm hunter2"})
    first, second = (own_copy.feed("PreToolUse", raw) for _ in range(2))
    assert (first.status, first.decision, second.status, second.stdout) == (0, "", 0, "")
    assert "ZeroDivisionError" in first.told_user
    assert "Traceback" in first.stderr
    assert "Traceback" in second.stderr
    assert "decision.py:1" in (ledger_folder(own_copy) / "crashes.log").read_text()


def test_fifty_hooks_at_once_lose_no_update(hooks):
    agents = [f"agent-{number}" for number in range(50)]
    with ThreadPoolExecutor(50) as pool:
        list(pool.map(lambda agent: hooks.skill("tdd", agent_id=agent), agents))
    assert {edit(hooks, agent_id=agent).decision for agent in agents} == {""}
    assert edit(hooks).decision == "deny"


def test_the_ledger_holds_no_prompt_and_no_command(hooks):
    hooks.prompt("/seams:implement my password is hunter2")
    hooks.before("Bash", {"command": "make hunter2; echo hunter2 > a.py"}, tool_use_id="left")
    hooks.bash("echo hunter2 > src/a.py; python3 -V")
    hooks.write("src/b.py", "hunter2")
    stored = [path.read_text() for path in ledger_folder(hooks).rglob("*") if path.is_file()]
    assert any("src/b.py" in text for text in stored)
    assert not any("hunter2" in text for text in stored)


@pytest.mark.parametrize("how", ["damaged", "lost"])
def test_the_done_check_outlives_the_ledger(hooks, how):
    hooks.skill("tdd")
    hooks.write("src/app.py")
    ledger = ledger_folder(hooks) / "session-1.json"
    if how == "lost":
        shutil.rmtree(ledger.parent)
    else:
        ledger.write_text('{"version": 1, "decl')
    ended = hooks.stop()
    assert "lost or damaged" in ended.told_user
    assert "src/app.py" in ended.context
    assert ledger.with_suffix(".json.corrupt").exists() is (how == "damaged")
    assert (edit(hooks).decision, edit(hooks).told_user) == ("deny", "")
    hooks.skill("tdd")
    assert edit(hooks).decision == ""


@pytest.mark.parametrize("has_spare", [True, False])
def test_a_temp_folder_that_takes_no_write_locks_nobody_out(hooks, monkeypatch, has_spare):
    hooks.prompt("hello")
    if not has_spare:
        del hooks.env["CLAUDE_PLUGIN_DATA"]
    temp = hooks.env["TMPDIR"]

    def with_the_folder_read_only(*arguments):
        command = hook_command(*arguments)
        return [program("bwrap"), "--dev-bind", "/", "/", "--ro-bind", temp, temp, *command]

    monkeypatch.setattr("seams_testing.hooks.hook_command", with_the_folder_read_only)
    if has_spare:
        refused = edit(hooks)
        assert (refused.decision, "Read-only" in refused.told_user) == ("deny", True)
        hooks.skill("tdd")
        assert hooks.write("src/app.py").stdout == ""
        assert "src/app.py" in hooks.stop().context
    else:
        call = {"tool_name": "Write", "tool_input": {"file_path": "a.py"}}
        assert hooks.feed("PreToolUse", hooks.payload("PreToolUse", **call)).decision == ""
        prompt = hooks.payload("UserPromptSubmit", prompt="go on", prompt_id="next")
        assert "Read-only" in hooks.feed("UserPromptSubmit", prompt).told_user


def test_a_python_that_is_too_old_hands_over_to_a_newer_one(hooks, tmp_path):
    old = tmp_path / "bin/python3"
    # This Python poses as 3.8, since CI installs none.
    posing = "import sys; sys.version_info = (3, 8, 20); exec(sys.argv.pop(1))"
    script = f'#!/bin/sh\nshift 3\nexec {sys.executable} -I -S -c "{posing}" "$@"\n'
    write_files(tmp_path, {"bin/python3": script})
    old.chmod(0o755)
    hooks.python, hooks.env["PATH"] = str(old), f"{old.parent}:{hooks.env['PATH']}"
    assert edit(hooks).decision == "deny"
    argv = ["seams", "explain", "rm a.py"]
    assert subprocess.check_output(argv, cwd=hooks.project, env=hooks.env).startswith(b"write")


def test_a_planted_link_is_not_used_and_does_not_turn_the_gate_off(hooks, tmp_path):
    hooks.prompt("hello")
    folder, target = ledger_folder(hooks), tmp_path / "planted"
    folder.rename(target)
    folder.symlink_to(target)
    before = {path: path.read_bytes() for path in target.iterdir()}
    refused = edit(hooks)
    assert refused.decision == "deny"
    assert "is a link" in refused.told_user
    assert hooks.skill("tdd").stdout == edit(hooks).stdout == ""
    assert {path: path.read_bytes() for path in target.iterdir()} == before


def imported_by(hooks, tool, tool_input):
    command = hook_command(hooks.plugin, "PreToolUse")
    raw = hooks.payload("PreToolUse", tool_name=tool, tool_input=tool_input)

    def modules(argv):
        argv = [argv[0], "-X", "importtime", *argv[1:]]
        done = subprocess.run(argv, input=raw, env=hooks.env, capture_output=True, check=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}

    modules(command)  # fills the settings cache
    return modules(command) - modules([*command[:4], "import json, os"])


@pytest.mark.parametrize("declared", [False, True])
def test_the_hot_path_imports_only_what_it_needs(hooks, project, declared):
    write_files(project, {".claude/seams.toml": '[paths]\nsensitive = ["billing/**"]\n'})
    if declared:
        hooks.skill("seams:trivial")
    editing = imported_by(hooks, "Edit", {"file_path": str(project / "src/app.py")})
    reading = imported_by(hooks, "Bash", {"command": "git log --oneline | head -3"})
    ours = ("seams_plugin", "seams_gate", "seams_ledger", "seams_facts")
    setup = (
        "seams_install",
        "seams_install.claude_setup",
        "seams_install.places",
        "seams_install.upstream",
    )
    others = {name for name in editing | reading if not name.startswith(ours)}
    assert others <= {"__future__", "_sha1", "fcntl", "gc", *setup}
    assert not [name for name in editing if "._shell" in name]


def test_explain_judges_as_the_hook_does(hooks, project, home):
    hooks.prompt("hello")
    linked = home / "tmp/linked"
    git(project, "worktree", "add", "-q", linked)
    effects = {linked: "write", ledger_folder(hooks): "write", home / "tmp": "read"}
    for folder, effect in effects.items():
        command = f"touch {folder}/a"
        argv = ["seams", "explain", "--json", command]
        explained = json.loads(subprocess.check_output(argv, cwd=project, env=hooks.env))
        assert explained["effect"] == effect
        assert bool(hooks.before("Bash", {"command": command}).decision) is (effect == "write")


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        ("make ship", True),
        ("npm publish", False),
        ("git push -f", True),
        ("seams pr post 4", True),
        ("seams sync", True),
        ("seams mentor set sql guided", True),
        ("make test", False),
    ],
)
def test_explain_tells_of_the_hooks_questions(hooks, project, command, asks):
    settings = '[ask]\ncommands = ["make ship"]\nexempt = ["npm publish"]\n'
    write_files(project, {".claude/seams.toml": settings})
    hooks.prompt("/seams:release it")
    argv = ["seams", "explain", "--json", command]
    explained = json.loads(subprocess.check_output(argv, cwd=project, env=hooks.env))
    assert bool(explained["asks"]) is asks
    assert (hooks.before("Bash", {"command": command}).decision == "ask") is asks
