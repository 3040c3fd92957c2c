"""`--try`: a short session through the bundle's real hooks, in a throwaway repository."""

from __future__ import annotations

import itertools
import os
import shutil
import subprocess
import textwrap
from collections.abc import Callable
from pathlib import Path

import click

from seams_facts.git import run_git
from seams_install._bundle import Bundle, answer_of, send_event
from seams_ledger import SeamsError

_FILES = {
    "greet.py": 'def greet(name):\n    return "Helo, " + name\n',
    "test_greet.py": (
        "import unittest\n\nfrom greet import greet\n\n\nclass Greeting(unittest.TestCase):\n"
        '    def test_greets(self):\n        self.assertEqual(greet("you"), "Hello, you")\n'
    ),
    ".claude/seams.toml": '[[checks]]\nname = "tests"\ncommand = "python3 -m unittest"\n',
    ".gitignore": "__pycache__/\n",
}


def play_tour(bundle: Bundle, workspace: Path) -> None:
    session = _Session(bundle, workspace)
    greet = session.project / "greet.py"

    def edit() -> dict[str, str]:
        def work() -> None:
            greet.write_text(greet.read_text().replace("Helo", "Hello"))

        return session.call("Edit greet.py", "Edit", {"file_path": str(greet)}, work)

    session.event("A session starts.", "SessionStart", source="startup")
    session.event("You: The greeting has a typo.", "UserPromptSubmit", prompt="Fix the typo.")
    _expect(not session.bash("grep -n Helo greet.py"), "let a read through")
    _expect("permissionDecision" in edit(), "refuse an undeclared edit")
    by_shell = session.bash("sed -i.bak s/Helo/Hello/ greet.py")
    _expect("permissionDecision" in by_shell, "refuse an undeclared shell write")
    session.call("Skill seams:trivial", "Skill", {"skill": "seams:trivial"}, lambda: None)
    _expect(not edit(), "let a declared edit through")
    asked = session.event("Claude: Fixed, and the tests pass.", "Stop", stop_hook_active=False)
    _expect("additionalContext" in asked, "ask for evidence")
    session.bash("seams verify")
    ended = session.event("Claude: Fixed; `tests` passed on it.", "Stop", stop_hook_active=True)
    _expect(not ended, "accept a passing check")
    click.echo(
        "\nThat was the real bundle. Nothing of yours was changed: ./install.sh installs it."
    )


class _Session:
    def __init__(self, bundle: Bundle, workspace: Path) -> None:
        # A copy, since running a bundle leaves bytecode in it.
        self._plugin = Path(shutil.copytree(bundle.plugin, workspace / "plugin"))
        self._calls = itertools.count(1)
        self.project = workspace / "project"
        (workspace / "tmp").mkdir()
        git_env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self._env = {
            **git_env,
            # HOME stays, for a python3 that is a version manager's shim. Nothing is written there.
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "PATH": f"{self._plugin / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "TMPDIR": str(workspace / "tmp"),
            "CLAUDE_CONFIG_DIR": str(workspace / "config"),
            "CLAUDE_PLUGIN_DATA": str(workspace / "data"),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        for name, content in _FILES.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(content)
        identity = ("-c", "user.name=Seams", "-c", "user.email=try@example.invalid")
        for arguments in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Start")):
            run_git(self.project, *arguments, env=git_env)

    def event(self, heading: str, name: str, **fields: object) -> dict[str, str]:
        click.secho(f"\n{heading}", bold=True)
        answer = self._send(name, **fields)
        if not answer and name == "Stop":
            click.echo("  The turn ends.")
        return answer

    def bash(self, command: str) -> dict[str, str]:
        def work() -> None:
            argv = ["sh", "-c", f"{command} 2>&1"]
            done = subprocess.run(
                argv, cwd=self.project, env=self._env, capture_output=True, text=True, check=False
            )
            _show("output", done.stdout)

        return self.call(f"Bash `{command}`", "Bash", {"command": command}, work)

    def call(
        self, heading: str, tool: str, tool_input: dict[str, str], work: Callable[[], None]
    ) -> dict[str, str]:
        fields = {
            "tool_name": tool,
            "tool_input": tool_input,
            "tool_use_id": f"{next(self._calls)}",
        }
        if refusal := self.event(f"Claude calls {heading}", "PreToolUse", **fields):
            return refusal
        click.echo("  It goes through.")
        work()
        return self._send("PostToolUse", tool_response={}, **fields)

    def _send(self, name: str, **fields: object) -> dict[str, str]:
        event = {"hook_event_name": name, "session_id": "try", "cwd": str(self.project), **fields}
        answer = answer_of(send_event(self._plugin, event, self._env))
        _show("Refused. Claude is told", answer.get("permissionDecisionReason"))
        _show("Claude is told", answer.get("additionalContext"))
        _show("You are told", answer.get("systemMessage"))
        return answer


def _show(label: str, text: str | None) -> None:
    if text:
        click.echo(f"  {label}:")
        for line in text.strip().splitlines():
            for part in textwrap.wrap(line, 96, break_on_hyphens=False) or [""]:
                click.echo(f"  | {part}".rstrip())


def _expect(happened: bool, what: str) -> None:
    if not happened:
        raise SeamsError(f"The hooks did not {what}. This build is faulty: please report it.")
