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

    def edit(heading: str, greeting: str) -> dict[str, str]:
        def work() -> None:
            greet.write_text(_FILES["greet.py"].replace("Helo, ", greeting))

        return session.call(heading, "Edit", {"file_path": str(greet)}, work)

    session.send("SessionStart", source="startup")
    session.event("You: The greeting is wrong.", "UserPromptSubmit", prompt="Fix the greeting.")
    refused = edit("Claude goes straight to an edit.", "Hello ")
    _expect("permissionDecision" in refused, "refuse an undeclared edit")
    session.call("", "Skill", {"skill": "seams:fix"}, lambda: None)
    edited = edit("Claude invokes seams:fix, and edits greet.py.", "Hello ")
    _expect("permissionDecision" not in edited, "let a declared edit through")
    asked = session.event("Claude: Fixed, and the tests pass.", "Stop", stop_hook_active=False)
    _expect("additionalContext" in asked, "ask for evidence")
    session.bash("seams verify")
    edit("The fix had lost a comma. Claude mends it.", "Hello, ")
    session.bash("seams verify")
    ended = session.event("Claude: Fixed; the test passes now.", "Stop", stop_hook_active=True)
    _expect("additionalContext" not in ended, "accept a passing check")
    session.event("You: ok, commit it", "UserPromptSubmit", prompt="ok, commit it")
    committed = session.bash("git commit -qam 'Spell the greeting right' && git log --format=%s -1")
    _expect("permissionDecision" not in committed, "hold a route until its work is committed")
    click.echo(
        "\nClaude was scripted; the hooks were real. Nothing of yours was changed: "
        "./install.sh installs Seams."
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
        identity = (
            ("config", "user.name", "Seams"),
            ("config", "user.email", "try@example.invalid"),
        )
        for arguments in (("init", "-q"), *identity, ("add", "."), ("commit", "-qm", "Start")):
            run_git(self.project, *arguments, env=git_env)

    def event(self, heading: str, name: str, **fields: object) -> dict[str, str]:
        if heading:
            click.secho(heading, bold=True)
        return _shown(self.send(name, **fields))

    def bash(self, command: str) -> dict[str, str]:
        def work() -> None:
            argv = ["sh", "-c", f"{command} 2>&1"]
            done = subprocess.run(
                argv, cwd=self.project, env=self._env, capture_output=True, text=True, check=False
            )
            _show("", done.stdout)

        return self.call(f"Claude runs `{command}`.", "Bash", {"command": command}, work)

    def call(
        self, heading: str, tool: str, tool_input: dict[str, str], work: Callable[[], None]
    ) -> dict[str, str]:
        fields = {
            "tool_name": tool,
            "tool_input": tool_input,
            "tool_use_id": f"{next(self._calls)}",
        }
        answer = self.event(heading, "PreToolUse", **fields)
        if answer.get("permissionDecision") in ("deny", "ask"):
            return answer
        work()
        return _shown(self.send("PostToolUse", tool_response={}, **fields))

    def send(self, name: str, **fields: object) -> dict[str, str]:
        event = {"hook_event_name": name, "session_id": "try", "cwd": str(self.project), **fields}
        return answer_of(send_event(self._plugin, event, self._env))


def _shown(answer: dict[str, str]) -> dict[str, str]:
    # The rest of a refusal is the list of routes.
    _show("", answer.get("permissionDecisionReason", "").partition("\n")[0])
    _show("To Claude: ", answer.get("additionalContext"))
    _show("To you: ", answer.get("systemMessage"))
    return answer


def _show(label: str, text: str | None) -> None:
    for line in f"{label}{text.strip()}".splitlines() if text else ():
        for part in textwrap.wrap(line, 96, break_on_hyphens=False):
            click.echo(f"  | {part}")


def _expect(happened: bool, what: str) -> None:
    if not happened:
        raise SeamsError(f"The hooks did not {what}. This build is faulty: please report it.")
