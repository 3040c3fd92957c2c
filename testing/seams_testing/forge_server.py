"""What the two stand-ins share: HTTP, routing, paging, content limits and injected faults."""

import itertools
import json
import re
import threading
import time
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from seams_testing.forge_clock import Clock
from seams_testing.forge_repos import Repository

TOKEN = "made-up-token"


def timestamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class Answer(Exception):
    """A response other than a plain 200. Without a status, the connection is dropped."""

    def __init__(self, status, body=None, headers=None):
        self.status, self.body, self.headers = status, body, headers or {}


@dataclass
class Request:
    method: str
    path: str
    query: dict
    body: dict


@dataclass
class Fault:
    method: str
    pattern: str
    kind: object
    times: int
    skip: int
    lasting: int
    until: float = field(default=0, init=False)


class Forge:
    """Subclasses list `routes` as (method, pattern, method name), under `prefix`."""

    def __init__(self, folder, host, url, viewer):
        self.folder = Path(folder).resolve()
        self.host, self.url, self.viewer = host, url, viewer
        self.repositories, self.requests, self.faults, self.crashes = {}, [], [], []
        self.created = []  # (time, comments) of each write that took effect
        self.limited = 0  # writes refused for going over the documented limits
        self.page_size = 100
        self.ids = itertools.count(1001)
        self.lock = threading.RLock()
        self._late = []
        self.folder.mkdir(parents=True)
        self.clock = Clock(self.folder / "clock")
        self.git_config = self.folder / "gitconfig"
        self.git_config.write_text(f'[url "file://{self.folder}/git/"]\n\tinsteadOf = {url}/\n')
        # With files as the only protocol, no address can lead git off this machine.
        self.env = {"GIT_CONFIG_GLOBAL": str(self.git_config), "GIT_ALLOW_PROTOCOL": "file"}

    def repository(self, path, files):
        self.repositories[path.lower()] = Repository(self, path, files)
        return self.repositories[path.lower()]

    def fail(self, method, pattern, kind, times=1, skip=0, lasting=0):
        """Spoil requests whose path, with any GraphQL operation's name, matches a pattern.

        kind: "502", "drop" (nothing happens); "502-after", "drop-after" (it takes effect first);
        "502-late" (it takes effect five seconds later); "403" (a refusal); "redirect";
        "retry-after", "primary", "secondary", "too-quickly", "abuse" (rate limits, which hold for
        `lasting` seconds); or a function of the request and of a function that serves it, which
        drops the connection unless it returns an answer.
        """
        self.faults.append(Fault(method, pattern, kind, times, skip, lasting))

    @property
    def writes(self):
        reads = re.compile(r"graphql query")
        return [(m, path) for m, path in self.requests if m != "GET" and not reads.match(path)]

    def respond(self, request):
        operation = re.match(r"\s*(\w+ \w+)", request.body.get("query", ""))
        name = f"{request.path} {operation[1]}" if operation else request.path
        self.requests.append((request.method, name))
        self.catch_up()
        for fault in self.faults:
            if fault.method in (request.method, "*") and re.search(fault.pattern, name):
                if self.clock.now() < fault.until:
                    return self._spoil(fault, request)
                fault.skip -= 1
                if fault.skip < 0 and fault.times > 0:
                    fault.times -= 1
                    fault.until = self.clock.now() + fault.lasting
                    return self._spoil(fault, request)
        return self._serve(request)

    def serve_late(self, request):
        self._late.append((self.clock.now() + 5, request))

    def catch_up(self):
        for due, request in self._late[:]:
            if due <= self.clock.now():
                self._late.remove((due, request))
                self._serve(request)

    def _serve(self, request):
        for method, pattern, name in self.routes:
            if method == request.method and (found := re.fullmatch(pattern, request.path)):
                try:
                    return Answer(200, getattr(self, name)(request, *map(unquote, found.groups())))
                except Answer as answer:
                    return answer
        return Answer(404, {"message": "Not Found"})

    def _spoil(self, fault, request):
        if callable(fault.kind):
            return fault.kind(request, lambda: self._serve(request)) or Answer(None)
        kind, _, when = fault.kind.rpartition("-")
        if kind in ("502", "drop") and when == "after":
            self._serve(request)
        elif when == "late":
            self.serve_late(request)
        else:
            kind = fault.kind
        left = max(1, int(fault.until - self.clock.now()))
        spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(fault.until))}
        plenty = {
            "X-RateLimit-Remaining": "4000",
            "X-RateLimit-Reset": str(int(fault.until) + 3000),
        }
        invalid = {"message": "Validation Failed"}
        return {
            "502": Answer(502),
            "drop": Answer(None),
            "403": Answer(403, {"message": "Resource not accessible by this token"}, plenty),
            "redirect": Answer(301, {}, {"Location": f"{self.prefix}{request.path}"}),
            "retry-after": Answer(429, "Retry later", {"Retry-After": str(left)}),
            "primary": Answer(403, {"message": "API rate limit exceeded"}, spent),
            "secondary": Answer(403, {"message": "You exceeded a secondary rate limit"}, plenty),
            "too-quickly": Answer(
                422, {**invalid, "errors": ["was submitted too quickly"]}, plenty
            ),
            "abuse": Answer(422, {**invalid, "errors": [{"code": "abuse"}]}, plenty),
        }[kind]

    def count_content(self, comments=1):
        now = self.clock.now()
        for seconds, most in self.content_limits.items():
            if comments + sum(n for at, n in self.created if at > now - seconds) > most:
                self.limited += 1
                raise Answer(429, {"message": "secondary rate limit"}, {"Retry-After": "60"})
        self.created.append((now, comments))

    def page(self, request, items, wrap=lambda items: items):
        size = min(int(request.query.get("per_page", 20)), self.page_size)
        page = int(request.query.get("page", 1))
        link = f'<{self.url}/{request.path}?page={page + 1}>; rel="next"'
        headers = {"Link": link} if page * size < len(items) else {}
        raise Answer(200, wrap(items[(page - 1) * size : page * size]), headers)

    def find_repository(self, path):
        by_id = {str(repository.id): repository for repository in self.repositories.values()}
        return self.found(self.repositories.get(path.lower()) or by_id.get(path))

    def find_pull(self, path, number):
        return self.found(self.find_repository(path).pulls.get(int(number)))

    @staticmethod
    def found(thing):
        if not thing:
            raise Answer(404, {"message": "Not Found"})
        return thing


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        forge = self.server.forge
        try:
            with forge.lock:
                answer = self._answer(forge)
        except Exception:
            forge.crashes.append(traceback.format_exc())
            answer = Answer(400, {"message": "The stand-in crashed"})
        if answer.status is None:
            return
        is_json = isinstance(answer.body, (dict, list))
        content = (json.dumps(answer.body) if is_json else answer.body or "").encode()
        try:
            self.send_response(answer.status)
            self.send_header("Content-Type", "application/json" if is_json else "text/plain")
            self.send_header("Content-Length", str(len(content)))
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            pass  # a test killed the client

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def _answer(self, forge):
        content = self._content()
        path, _, query = self.path.partition("?")
        if TOKEN not in self.headers.get("Authorization", "") + self.headers.get(
            "Private-Token", ""
        ):
            return Answer(401, {"message": "Bad credentials"})
        path = "graphql" if path == forge.graphql_path else path.removeprefix(forge.prefix)
        if self.headers["Host"] != forge.api_host:
            return Answer(404, {"message": "Not Found"})
        if content and "json" not in self.headers.get("Content-Type", ""):
            return Answer(415, {"error": "The content type is not supported"})
        body = json.loads(content) if content else {}
        return forge.respond(Request(self.command, path, dict(parse_qsl(query)), body))

    def _content(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        content = b""
        while size := int(self.rfile.readline(), 16):
            content += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return content

    def log_message(self, *_):
        pass
