"""Drives the project's own pinned Claude Code CLI against a scripted model."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from seams_testing.programs import node_program
from seams_testing.repos import GIT_ENV
from seams_testing.scripted_model import MAIN, Call, Pause, ScriptedModel

__all__ = ["MAIN", "Call", "Pause"]

DEFAULT_ALLOWED_TOOLS = ("Bash", "Read", "Edit", "Write", "NotebookEdit", "Skill", "Agent")


def bash(command, **options):
    return Call("Bash", {"command": command, **options})


def skill(name, args=None):
    return Call("Skill", {"skill": name, **({"args": args} if args else {})})


def write(path, content="changed\n"):
    return Call("Write", {"file_path": str(path), "content": content})


def agent(prompt, subagent_type="general-purpose", background=False):
    brief = {"description": "Delegated work", "prompt": prompt, "subagent_type": subagent_type}
    return Call("Agent", {**brief, "run_in_background": background})


def isolated_env(home):
    """A whole environment, built from nothing, whose state lives under `home`."""
    config, temp = Path(home, ".claude"), Path(home, "tmp")
    for folder in (config, temp):
        folder.mkdir(parents=True, exist_ok=True)
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"]),
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(config),
        "TMPDIR": str(temp),
        "CLAUDE_CODE_TMPDIR": str(temp),
        "XDG_RUNTIME_DIR": str(temp),
        "ANTHROPIC_API_KEY": "made-up-key-for-a-scripted-model",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "DISABLE_AUTOUPDATER": "1",
        **GIT_ENV,
    }


def loopback_only(url):
    """Send the model's traffic to the scripted server, and any other to be refused by it."""
    proxies = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1,localhost"}
    return {"ANTHROPIC_BASE_URL": url, **proxies}


def claude_command(home, *arguments, env=None, cwd=None, timeout=120):
    """Run a subcommand of the CLI, such as `plugin validate`."""
    with ScriptedModel({}).serve() as url:
        return subprocess.run(
            [node_program("claude"), *map(str, arguments)],
            env={**isolated_env(home), **loopback_only(url), **(env or {})},
            cwd=cwd or home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )


@dataclass
class Result:
    events: list
    requests: list
    tool_results: list

    @property
    def session_id(self):
        return next(e["session_id"] for e in reversed(self.events) if "session_id" in e)

    @property
    def asked(self):
        """The permission prompts that reached the user."""
        return [e["request"] for e in self.events if e["type"] == "control_request"]

    @property
    def told_user(self):
        return [out["systemMessage"] for out in self.hook_outputs() if "systemMessage" in out]

    def hook_outputs(self, event=None):
        """What the hooks of one event, or of all, printed. Silent ones are left out."""
        return [
            json.loads(e["stdout"])
            for e in self._hook_responses()
            if event in (None, e["hook_event"]) and e["stdout"].strip()
        ]

    def seen(self, lane=MAIN):
        """The conversation in a lane's last request, as text."""
        return next((r.text for r in reversed(self.requests) if r.lane == lane), "")

    @property
    def hook_faults(self):
        responses = self._hook_responses()
        return [e["stderr"] for e in responses if e.get("exit_code") or "Traceback" in e["stderr"]]

    def _hook_responses(self):
        return [e for e in self.events if e.get("subtype") == "hook_response"]


def run(
    *,
    workspace,
    home,
    turns,
    steps,
    plugin_dirs=(),
    subagents=None,
    permission_mode="default",
    allowed_tools=DEFAULT_ALLOWED_TOOLS,
    answer_prompts=False,
    args=(),
    env=None,
    timeout=180,
    strict=True,
):
    """Run one headless CLI process, and return what the model and the user saw.

    turns: the user's messages, each sent once the turn before has ended. None waits for a turn
        that the CLI starts itself, as when a background task ends.
    answer_prompts: be the permission host, allowing every prompt and taking each first option.
    strict: fail when the script was not played exactly, or a hook failed.
    """
    argv = [node_program("claude"), "--print", "--verbose", "--include-hook-events"]
    argv += ["--input-format=stream-json", "--output-format=stream-json"]
    argv += ["--permission-mode", permission_mode]
    for plugin in plugin_dirs:
        argv += ["--plugin-dir", str(plugin)]
    if allowed_tools:
        argv += ["--allowedTools", ",".join(allowed_tools)]
    if answer_prompts:
        argv += ["--permission-prompt-tool", "stdio"]
    model = ScriptedModel({MAIN: steps, **(subagents or {})})
    with model.serve() as url, tempfile.TemporaryFile("w+") as stderr:
        with subprocess.Popen(
            [*argv, *args],
            cwd=workspace,
            env={**isolated_env(home), **loopback_only(url), **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            start_new_session=True,
        ) as cli:
            watchdog = threading.Timer(timeout, os.killpg, (cli.pid, signal.SIGKILL))
            watchdog.start()
            try:
                events = _converse(cli, model, turns)
                cli.wait()
            finally:
                watchdog.cancel()
                cli.kill()
        stderr.seek(0)
        complaint = stderr.read()
    if model.errors:
        raise model.errors[0]
    result = Result(events, model.requests, model.tool_results)
    assert cli.returncode == 0, f"the CLI exited {cli.returncode}: {complaint} {events[-2:]}"
    if strict:
        assert not result.hook_faults, result.hook_faults[0]
        left = {lane: len(rest) for lane, rest in model.lanes.items() if rest}
        assert not left, f"steps never asked for: {left}\n{result.seen()[-1500:]}"
        assert not model.overruns, f"the script ran out of steps\n{result.seen()[-1500:]}"
    return result


def _converse(cli, model, turns):
    events = []

    def send(message):
        with contextlib.suppress(BrokenPipeError, ValueError):
            print(json.dumps(message), file=cli.stdin, flush=True)

    def read_turn():
        for line in cli.stdout:
            if not line.startswith("{"):
                continue
            event = json.loads(line)
            events.append(event)
            if event["type"] == "control_request":
                send(_approval(event))
            elif event.get("subtype") == "status":
                model.compacting = event.get("status") == "compacting"
            elif event["type"] == "result":
                return True
        return False

    for turn in turns:
        if turn is not None:
            model.compacting = turn.startswith("/compact")
            send({"type": "user", "message": {"role": "user", "content": turn}})
        read_turn()
    with contextlib.suppress(BrokenPipeError):
        cli.stdin.close()
    while read_turn():
        pass
    return events


def _approval(event):
    tool_input = dict(event["request"].get("input", {}))
    if event["request"].get("tool_name") == "AskUserQuestion":
        questions = tool_input["questions"]
        tool_input["answers"] = {q["question"]: q["options"][0]["label"] for q in questions}
    answer = {"behavior": "allow", "updatedInput": tool_input}
    response = {"subtype": "success", "request_id": event["request_id"], "response": answer}
    return {"type": "control_response", "response": response}
