"""A stand-in for the Messages API, on loopback, that answers with the steps it was given."""

import contextlib
import itertools
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAIN = "main"
SIDE = "side"  # requests that the CLI makes for itself, such as a compaction


@dataclass(frozen=True)
class Call:
    name: str
    input: dict


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class ToolResult:
    lane: str
    name: str
    input: dict
    text: str
    is_error: bool


def _text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(_text_of(part.get("text") or part.get("content") or "") for part in content)


@dataclass(frozen=True)
class Request:
    lane: str
    body: dict

    @property
    def tool_names(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def text(self):
        """All that the CLI put in front of the model: prompts, hook context, tool results."""
        messages = self.body["messages"]
        return "\n".join(_text_of(m["content"]) for m in messages if m["role"] != "assistant")

    @property
    def results(self):
        """The tool result blocks so far, oldest first."""
        contents = (m["content"] for m in self.body["messages"] if isinstance(m["content"], list))
        return [part for content in contents for part in content if part["type"] == "tool_result"]

    @property
    def last_result(self):
        return _text_of(self.results[-1].get("content", ""))


class ScriptedModel:
    """Lanes are the main conversation, and one per subagent keyed by a phrase in its prompt.

    A step is text (which ends the turn), a Call, a list of those and Pauses, or a function
    that takes the Request and returns a step.
    """

    _call_numbers = itertools.count(1)  # shared, as a resumed session holds earlier ids

    def __init__(self, lanes):
        self.lanes = {lane: list(steps) for lane, steps in lanes.items()}
        self.requests = []
        self.overruns = 0
        self.compacting = False
        self.errors = []
        self._calls = {}
        self._lock = threading.Lock()

    @property
    def tool_results(self):
        answers = {}
        for request in self.requests:
            for block in request.results:
                answers.setdefault(block["tool_use_id"], block)
        return [
            ToolResult(
                lane,
                call.name,
                call.input,
                _text_of(answers[key].get("content", "")),
                bool(answers[key].get("is_error")),
            )
            for key, (lane, call) in self._calls.items()
            if key in answers
        ]

    @contextlib.contextmanager
    def serve(self):
        """Yield the base URL. As a proxy the server refuses everything."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if self.path.partition("?")[0] != "/v1/messages":
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                in_subagent = "x-claude-code-agent-id" in self.headers
                with contextlib.suppress(ConnectionError):
                    for event in model._answer(json.loads(body), in_subagent):
                        self.wfile.write(
                            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode()
                        )

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _lane_of(self, body, in_subagent):
        if self.compacting or not body.get("tools"):
            return SIDE
        if not in_subagent:
            return MAIN
        text = Request("", body).text
        phrases = [lane for lane in self.lanes if lane != MAIN and lane in text]
        return min(phrases, key=text.find, default="unscripted subagent")

    def _next_step(self, request):
        if request.lane == SIDE:
            return "<summary>Scripted summary.</summary>"
        with self._lock:
            if not self.lanes.get(request.lane):
                self.overruns += 1
                return "(no more steps)"
            step = self.lanes[request.lane].pop(0)
        try:
            return step(request) if callable(step) else step
        except Exception as error:
            self.errors.append(error)
            return "(the step raised)"

    def _answer(self, body, in_subagent):
        request = Request(self._lane_of(body, in_subagent), body)
        self.requests.append(request)
        step = self._next_step(request)
        blocks = step if isinstance(step, (list, tuple)) else [step]
        message = {
            "id": f"msg_{next(self._call_numbers):024}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
        yield {"type": "message_start", "message": message}
        positions = itertools.count()
        for block in blocks:
            if isinstance(block, Pause):
                time.sleep(block.seconds)
            else:
                yield from self._stream(request.lane, block, next(positions))
        ending = "tool_use" if any(isinstance(block, Call) for block in blocks) else "end_turn"
        usage = {"output_tokens": 1}
        yield {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage}
        yield {"type": "message_stop"}

    def _stream(self, lane, block, index):
        if isinstance(block, Call):
            key = f"toolu_{next(self._call_numbers):024}"
            self._calls[key] = (lane, block)
            opening = {"type": "tool_use", "id": key, "name": block.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block.input)}
        else:
            opening = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": block}
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
