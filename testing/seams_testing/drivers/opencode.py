"""OpenCode, through one `opencode serve` for all projects, since it is slow to start."""

import functools
import json
import time
import urllib.parse
import urllib.request

from seams_testing.drivers.base import COMPACT, PATIENCE_SECONDS, Delegate, Driver, Load, Shell
from seams_testing.repos import write_files

_MODEL = {"providerID": "scripted", "modelID": "m"}
_LOOK_SECONDS = 0.8
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class OpenCode(Driver):
    name, config, typed = "opencode", ".config/opencode", "/seams:{}"
    headless = ("opencode", "run")

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": "made-up"},
            "models": {"m": {}},
        }
        settings = {
            "$schema": "config.json",
            "model": "scripted/m",
            "provider": {"scripted": provider},
        }
        text = f"// The user's own.\n{json.dumps(settings)}"
        write_files(self.home / self.config, {"opencode.jsonc": text})
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in ("AUTOUPDATE", "MODELS_FETCH")}
        self.env["npm_config_offline"] = "true"

    def spell(self, action, tools):
        if isinstance(action, tuple):
            return action
        if isinstance(action, Load):
            return "skill", {"name": f"seams:{action.skill}"}
        if isinstance(action, Shell):
            return "bash", {"command": action.command, "description": "Scripted"}
        if isinstance(action, Delegate):
            return "task", {
                "subagent_type": action.agent,
                "prompt": action.brief,
                "description": "d",
            }
        return "write", {"filePath": action.path, "content": action.content}

    @functools.cached_property
    def _address(self):
        serving = self.started("serve", "--hostname", "127.0.0.1", cwd=self.home, patience=1500)
        lines = self.closing.enter_context(serving).process.stdout
        return next(line[line.index("http://") :].strip() for line in lines if "http://" in line)

    def _ask(self, project, path, body=None):
        request = urllib.request.Request(
            f"{self._address}{path}?directory={urllib.parse.quote(str(project))}",
            None if body is None else json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        with _DIRECT.open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def converse(self, project, prompts):
        ask = functools.partial(self._ask, project)
        session = f"/session/{ask('/session', {'title': 'Scripted'})['id']}"
        for prompt in prompts:
            self.model.compacting = prompt == COMPACT
            name, _, arguments = prompt.partition(" ")
            if prompt == COMPACT:
                ask(f"{session}/summarize", _MODEL)
            elif name.startswith("/"):
                ask(f"{session}/command", {"command": name[1:], "arguments": arguments})
            else:
                ask(f"{session}/message", {"parts": [{"type": "text", "text": prompt}]})
            self._wait_until_quiet(ask)
        parts = [part for message in ask(f"{session}/message") for part in message["parts"]]
        return [part["text"] for part in parts if part.get("ignored")], []

    def _wait_until_quiet(self, ask):
        """Nothing marks the end of the done-check, which may start another turn."""
        quiet_looks = 0
        while quiet_looks < 2:
            time.sleep(_LOOK_SECONDS)
            is_busy = self._has_a_hook_running() or ask("/session/status")
            quiet_looks = 0 if is_busy else quiet_looks + 1

    def _has_a_hook_running(self):
        listed = self.run("ps", "-eww", "-o", "args").splitlines()
        return any(str(self.home) in line and "hooks/launch.py" in line for line in listed)
