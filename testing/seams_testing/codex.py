"""A scripted Responses API on loopback, for the real Codex CLI."""

import contextlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from seams_testing.programs import node_program, program
from seams_testing.repos import write_files

_CODEX_SETTINGS = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
# A user's own lax default, which the preset must override.
sandbox_mode = "danger-full-access"

[analytics]
enabled = false

[features]
apps = false
plugins = false
shell_snapshot = false
unbounded_connection_retries = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
"""
_COMPLETED = {"type": "response.completed", "response": {"id": "response"}}
HANG = "hang"


def says(text, end=_COMPLETED):
    """A reply that is one message. `end` is its last event; None drops the connection."""
    content = [{"type": "output_text", "text": text}]
    return [
        _item({"type": "message", "role": "assistant", "content": content}),
        *filter(None, [end]),
    ]


def runs(command, **options):
    arguments = json.dumps({"cmd": command, "login": False, **options})
    call = {"type": "function_call", "name": "exec_command", "arguments": arguments}
    return [_item({**call, "call_id": os.urandom(4).hex()}), _COMPLETED]


def _item(item):
    return {"type": "response.output_item.done", "item": item}


class ScriptedCodex:
    """Each request takes the next of `replies`: a list of events, an HTTP status, or HANG."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    @contextlib.contextmanager
    def serve(self, home, more_settings=""):
        """Set Codex up as the reviewer in `home`, and yield the variables that it needs."""
        script, closing = self, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if self.path != "/v1/responses":
                    return self.send_error(404)
                script.requests.append(json.loads(body))
                reply = script.replies.pop(0)
                if reply == HANG:
                    return closing.wait()
                if isinstance(reply, int):
                    return self.send_error(reply)
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                events = (f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in reply)
                return self.wfile.write("".join(events).encode())

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            reviewer = f'[reviewer]\npreset = "codex"\nmodel = "other-model"\n{more_settings}'
            codex = _CODEX_SETTINGS.format(url=url)
            write_files(home, {".codex/config.toml": codex, ".config/seams/config.toml": reviewer})
            programs = Path(home, "programs")
            programs.mkdir()
            (programs / "codex").symlink_to(node_program("codex"))
            (programs / "node").symlink_to(program("node"))
            # As a proxy the server refuses everything, so nothing leaves this machine.
            proxies = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1,localhost"}
            try:
                yield programs, {"SCRIPTED_KEY": "made-up", **proxies}
            finally:
                closing.set()
                server.shutdown()
