"""Feeds events to a built bundle's hooks, as Claude Code would, without Claude Code."""

import itertools
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from seams_testing.host import isolated_env


def hook_command(plugin, event, python=sys.executable):
    """The command line that the bundle registers for an event."""
    hooks = json.loads(Path(plugin, "hooks/hooks.json").read_bytes())["hooks"]
    arguments = hooks[event][0]["hooks"][0]["args"]
    return [python, *(a.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for a in arguments)]


@dataclass
class Answer:
    status: int
    stdout: str
    stderr: str

    def _field(self, name):
        output = json.loads(self.stdout or "{}")
        return {**output, **output.get("hookSpecificOutput", {})}.get(name, "")

    decision = property(lambda self: self._field("permissionDecision"))
    reason = property(lambda self: self._field("permissionDecisionReason"))
    context = property(lambda self: self._field("additionalContext"))
    told_user = property(lambda self: self._field("systemMessage"))


class Hooks:
    """One session. The methods below `send` play a whole step, and really do its work."""

    def __init__(self, plugin, project, home, session="session-1", python=sys.executable):
        self.plugin, self.project, self.home = plugin, project, home
        self.session, self.python = session, python
        self.env = {
            **isolated_env(home),
            "CLAUDE_PROJECT_DIR": str(project),
            "CLAUDE_PLUGIN_ROOT": str(plugin),
            "CLAUDE_PLUGIN_DATA": str(Path(home, ".claude/plugins/data/seams-seams")),
        }
        self.env["PATH"] += f":{plugin}/bin"
        self._numbers = itertools.count(1)
        self._prompt_id = "prompt-0"

    def feed(self, event, raw, cwd=None):
        done = subprocess.run(
            hook_command(self.plugin, event, self.python),
            input=raw,
            env=self.env,
            cwd=cwd or self.project,
            capture_output=True,
            check=False,
        )
        return Answer(done.returncode, done.stdout.decode(), done.stderr.decode())

    def payload(self, event, **fields):
        common = {
            "session_id": self.session,
            "cwd": str(self.project),
            "prompt_id": self._prompt_id,
        }
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def send(self, event, **fields):
        answer = self.feed(event, self.payload(event, **fields))
        assert (answer.status, answer.stderr) == (0, ""), answer.stderr
        return answer

    def prompt(self, text):
        self._prompt_id = f"prompt-{next(self._numbers)}"
        return self.send("UserPromptSubmit", prompt=text)

    def skill(self, name, **fields):
        call = {"tool_input": {"skill": name}, "tool_response": {"success": True}}
        return self.send("PostToolUse", tool_name="Skill", **call, **fields)

    def before(self, tool, tool_input, **fields):
        return self.send("PreToolUse", tool_name=tool, tool_input=tool_input, **fields)

    def call(self, tool, tool_input, work, **fields):
        """Ask, do the work unless refused, report. Returns the last hook's answer.

        `work` returns the tool's response, or None or the error when the tool failed.
        """
        fields = {"tool_use_id": f"call-{next(self._numbers)}", **fields}
        answer = self.before(tool, tool_input, **fields)
        if answer.decision in ("deny", "ask"):
            return answer
        response = work()
        call = {"tool_name": tool, "tool_input": tool_input, **fields}
        if response is None or isinstance(response, str):
            return self.send("PostToolUseFailure", error=response or "Exit code 1", **call)
        return self.send("PostToolUse", tool_response=response, **call)

    def write(self, path, content="changed\n", **fields):
        target = Path(self.project, path)

        def work():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(content)
            return {}

        return self.call("Write", {"file_path": str(target), "content": content}, work, **fields)

    def bash(self, command, **fields):
        def work():
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=self.project,
                env=self.env,
                capture_output=True,
                check=False,
            )
            self.output = (done.stdout + done.stderr).decode(errors="replace")
            if done.returncode:
                return f"Exit code {done.returncode}\n{self.output}"
            return {"stdout": self.output, "interrupted": False}

        return self.call("Bash", {"command": command}, work, **fields)

    def stop(self, active=False, **fields):
        return self.send("Stop", stop_hook_active=active, **fields)
