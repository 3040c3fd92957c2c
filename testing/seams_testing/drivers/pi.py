"""Pi, through `pi --mode rpc`. The user declines whatever they are asked."""

import json

from seams_testing.drivers.base import COMPACT, Driver, Load, Shell, Write
from seams_testing.repos import write_files


class Pi(Driver):
    name, config, typed = "pi", ".pi/agent", "/skill:seams-{}"
    headless = ("pi", "--print")

    def set_up(self):
        provider = {"baseUrl": f"{self.url}/v1", "api": "openai-completions", "apiKey": "made-up"}
        files = {
            "models.json": {"providers": {"scripted": {**provider, "models": [{"id": "m"}]}}},
            "settings.json": {
                "defaultProvider": "scripted",
                "defaultModel": "m",
                "compaction": {"keepRecentTokens": 1},  # else a short session is not compacted
            },
        }
        write_files(self.home / self.config, {k: json.dumps(v) for k, v in files.items()})
        self.env["PI_OFFLINE"] = "1"

    def spell(self, action, tools):
        if isinstance(action, Load):
            return "read", {"path": f"{self.plugin}/skills/{action.skill}/SKILL.md"}
        if isinstance(action, Shell):
            return "bash", {"command": action.command}
        return ("write", vars(action)) if isinstance(action, Write) else action

    def converse(self, project, prompts):
        with self.started("--mode", "rpc", cwd=project) as pi:

            def decline(event):
                if event.get("method") == "confirm":
                    pi.send(type="extension_ui_response", id=event["id"], confirmed=False)

            pi.on_event = decline
            for prompt in prompts:
                self.model.compacting = prompt == COMPACT
                if prompt == COMPACT:
                    pi.send(type="compact")
                    done = pi.until(lambda event: event.get("command") == "compact")
                    assert done["success"], done
                else:
                    pi.send(type="prompt", message=prompt)
                    pi.until(lambda event: event["type"] == "agent_settled")
        assert not [event for event in pi.events if event["type"] == "extension_error"]
        return [
            [event["message"] for event in pi.events if event.get("method") == method]
            for method in ("notify", "confirm")
        ]
