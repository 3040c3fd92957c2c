"""Codex in its sandbox, through `codex app-server`. The user lets a command out when asked."""

import contextlib
import json
import shlex

from seams_testing.drivers.base import COMPACT, Driver, Load, Shell, Write, patch_of
from seams_testing.repos import write_files

_SETTINGS = """\
# The user's own.
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex(Driver):
    name, config, typed = "codex", ".codex", "$seams:{}"
    headless = ("codex", "exec", "--sandbox", "workspace-write")

    def set_up(self):
        write_files(self.home / self.config, {"config.toml": _SETTINGS.format(url=self.url)})
        # Commands run in a login shell, which on Debian starts PATH afresh.
        write_files(self.home, {".profile": f"PATH={shlex.quote(self.env['PATH'])}\n"})
        self.env["SCRIPTED_KEY"] = "made-up"

    def spell(self, action, tools):
        if isinstance(action, Load):
            (file,) = self.home.glob(f".codex/plugins/cache/*/*/*/skills/{action.skill}/SKILL.md")
            action = Shell(f"cat {shlex.quote(str(file))}")
        if isinstance(action, Shell):
            leave = {"sandbox_permissions": "require_escalated", "justification": "Scripted"}
            options = {"yield_time_ms": 30_000, **(leave if action.unsandboxed else {})}
            action = "exec_command", {"cmd": action.command, **options}
        name, given = ("apply_patch", patch_of(action)) if isinstance(action, Write) else action
        if name in tools:
            return name, given
        # Most of Codex's models reach their tools only from JavaScript.
        return "exec", f"text(await tools.{name}({json.dumps(given)}));"

    @contextlib.contextmanager
    def _server(self, folder):
        with self.started("app-server", cwd=folder) as codex:

            def ask(method, **params):
                key = f"ask-{len(codex.events)}"
                codex.send(id=key, method=method, params=params)
                answer = codex.until(lambda event: event.get("id") == key)
                assert "result" in answer, answer
                return answer["result"]

            def accept(event):
                if "id" in event and "method" in event:
                    codex.send(id=event["id"], result={"decision": "accept"})

            codex.on_event = accept
            ask("initialize", clientInfo={"name": "tests", "version": "1"})
            codex.send(method="initialized")
            yield codex, ask

    def approve(self):
        """Trust the hooks, as the user does in /hooks."""
        with self._server(self.home) as (_, ask):
            hooks = ask("hooks/list", cwds=[str(self.home)])["data"][0]["hooks"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
            ask("config/batchWrite", edits=[edit])

    def converse(self, project, prompts):
        with self._server(project) as (codex, ask):
            opened = ask("thread/start", cwd=str(project), sandbox="workspace-write")
            thread = opened["thread"]["id"]
            for prompt in prompts:
                self.model.compacting, since = prompt == COMPACT, len(codex.events)
                if prompt == COMPACT:
                    ask("thread/compact/start", threadId=thread)
                else:
                    ask("turn/start", threadId=thread, input=[{"type": "text", "text": prompt}])
                codex.until(lambda event: event.get("method") == "turn/completed", since)
        runs = [e["params"]["run"] for e in codex.events if e.get("method") == "hook/completed"]
        assert not [run for run in runs if run["status"] == "failed"]
        entries = [entry for run in runs for entry in run["entries"]]
        asked = [e["params"].get("command") for e in codex.events if "id" in e and "method" in e]
        return [entry["text"] for entry in entries if entry["kind"] == "warning"], asked
