"""A stand-in for OpenAI's Chat Completions and Responses APIs, on loopback."""

import contextlib
import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class OpenAIModel:
    """Answers each request with the next step. A subagent or a reviewer takes its steps in turn."""

    _numbers = itertools.count()

    def __init__(self, spell):
        self._spell = spell
        self.load([])

    def load(self, steps):
        self.steps, self.requests, self.results, self.tools = list(steps), [], {}, []
        self.overruns, self.compacting = 0, False

    @contextlib.contextmanager
    def serve(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if self.path not in ("/v1/chat/completions", "/v1/responses"):
                    self.send_error(404)
                    return
                lines = model._answer(json.loads(body))
                with contextlib.suppress(ConnectionError):
                    self.send_response(200)
                    self.send_header("Content-Type", "text/event-stream")
                    self.end_headers()
                    self.wfile.write("".join(f"data: {line}\n\n" for line in lines).encode())

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _answer(self, body):
        items = body.get("messages") or body["input"]
        tools = _names([tool for each in (body, *items) for tool in each.get("tools") or ()])
        step = "A scripted summary."  # for a title or a compaction
        if tools and not self.compacting:
            self._note(items, tools)
            self.overruns += not self.steps
            step = self.steps.pop(0) if self.steps else "(no more steps)"
        said, calls = (step, []) if isinstance(step, str) else ("", step)
        spelled = {
            f"call_{next(self._numbers)}": self._spell(action, tools)
            for action in (calls if isinstance(calls, list) else [calls])
        }
        self.results.update(dict.fromkeys(spelled))
        return (_chat if "messages" in body else _responses)(said, spelled)

    def _note(self, items, tools):
        texts = []
        for item in items:
            if item.get("role") != "assistant":
                texts.append(_text(item.get("output") or item.get("content")))
            answered = item.get("tool_call_id") or ("output" in item and item.get("call_id"))
            if answered in self.results:
                self.results[answered] = texts[-1]
        self.requests.append("\n".join(texts))
        self.tools.append(tools)


def _text(content):
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    return content.get("text", "") if isinstance(content, dict) else content or ""


def _names(tools):
    return [
        name
        for tool in tools
        for name in (_names(tool.get("tools", [])) or [tool.get("function", tool).get("name")])
    ]


def _chat(said, calls):
    delta = {"role": "assistant", "content": said}
    for index, (key, (name, given)) in enumerate(calls.items()):
        function = {"name": name, "arguments": json.dumps(given)}
        entry = {"index": index, "id": key, "type": "function", "function": function}
        delta.setdefault("tool_calls", []).append(entry)
    last = {"delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    chunk = {"id": "chunk", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    choices = ({"index": 0, **choice} for choice in ({"delta": delta}, last))
    return [*(json.dumps({**chunk, "choices": [choice]}) for choice in choices), "[DONE]"]


def _responses(said, calls):
    content = [{"type": "output_text", "text": said}]
    items = [{"type": "message", "role": "assistant", "content": content}] if said else []
    for key, (name, given) in calls.items():
        call = {"type": "function_call", "arguments": json.dumps(given)}
        if isinstance(given, str):
            call = {"type": "custom_tool_call", "input": given}
        items.append({"call_id": key, "name": name, **call})
    events = [{"type": "response.output_item.done", "item": item} for item in items]
    return map(json.dumps, [*events, {"type": "response.completed", "response": {"id": "done"}}])
