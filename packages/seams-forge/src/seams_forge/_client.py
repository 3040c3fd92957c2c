"""Requests through `gh api` or `glab api`, which hold the user's login so that we never do."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
from collections.abc import Container, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from seams_facts.credentials import without_secrets
from seams_forge._errors import ForgeError, NoAnswerError, RateLimitError, RefusedError
from seams_forge._responses import Response, check_response, parse_response
from seams_forge._waiting import Patience
from seams_gate.text import as_data

_TIMEOUT_SECONDS = 90
_NOT_LOGGED_IN = 4
# These would put colour into the JSON.
_TERMINAL_VARIABLES = ("GH_FORCE_TTY", "CLICOLOR_FORCE")
_QUIET = {"NO_COLOR": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GLAB_CHECK_UPDATE": "false"}


def run_program(
    argv: Sequence[str], stdin: str = "", env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run outside any repository, whose remotes would otherwise choose the host."""
    inherited = {k: v for k, v in os.environ.items() if k not in _TERMINAL_VARIABLES}
    return subprocess.run(
        argv,
        input=stdin.encode(),
        env={**inherited, **_QUIET, **(env or {})},
        cwd="/",
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )


def _fit_to_post(value: Any, key: str = "") -> Any:
    """Every write passes here, so no text that readers will see leaves with a secret in it."""
    if isinstance(value, Mapping):
        return {name: _fit_to_post(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_fit_to_post(item) for item in value]
    is_prose = key in ("body", "title", "description") and isinstance(value, str)
    return without_secrets(value) if is_prose else value


class Client:
    """One host. A read is tried again for up to `wait_limit` seconds; a write is sent once."""

    def __init__(
        self, host: str, command: Sequence[str], env: Mapping[str, str] | None = None
    ) -> None:
        self.host = host
        self.wait_limit = 200.0
        self._command = command
        self._env = env

    def get(self, path: str, **query: str) -> Any:
        return self._read("GET", f"{path}?{urlencode(query)}" if query else path).data

    def get_if_allowed(self, path: str, absent: Container[int] = (403, 404, 410)) -> Any:
        """None for what does not exist or is not the viewer's to see."""
        try:
            return self.get(path)
        except RefusedError as refusal:
            if refusal.status in absent:
                return None
            raise

    def pages(self, path: str, **query: str) -> list[Any]:
        """The body of every page of a listing."""
        bodies = []
        for page in itertools.count(1):
            paged = urlencode({**query, "per_page": 100, "page": page})
            response = self._read("GET", f"{path}?{paged}")
            bodies.append(response.data)
            if not response.has_next_page:
                break
        return bodies

    def items(self, path: str, **query: str) -> list[Any]:
        return [item for page in self.pages(path, **query) for item in page]

    def query(self, text: str, **variables: object) -> Any:
        return self._read("POST", "graphql", {"query": text, "variables": variables}).data["data"]

    def write(self, method: str, path: str, body: Mapping[str, object], proof: str = "id") -> Any:
        """`proof` is a field that only success returns: a redirected POST comes back as a GET."""
        return self.write_back(method, path, _fit_to_post(body), proof)

    def write_back(
        self, method: str, path: str, body: Mapping[str, object], proof: str = "id"
    ) -> Any:
        """For text that people wrote on the forge, which must not change. Check what you add."""
        data = self._request(method, path, body).data
        if not isinstance(data, dict) or not data.get(proof):
            raise NoAnswerError(f"{self.host} did not confirm {method} {path}.")
        return data

    def mutate(self, text: str, **variables: object) -> Any:
        return self.write("POST", "graphql", {"query": text, "variables": variables}, "data")[
            "data"
        ]

    def _read(self, method: str, path: str, body: Mapping[str, object] | None = None) -> Response:
        patience = Patience(self.wait_limit)
        while True:
            try:
                return self._request(method, path, body)
            except (RateLimitError, NoAnswerError) as error:
                patience.wait_out(error)

    def _request(self, method: str, path: str, body: Mapping[str, object] | None) -> Response:
        program = self._command[0]
        request = f"{method} {path.partition('?')[0]}"
        sending = ["--input", "-", "-H", "Content-Type: application/json"] if body else []
        argv = [*self._command, "--include", "-X", method, *sending, "--", path]
        try:
            done = run_program(argv, json.dumps(body) if body else "", self._env)
        except FileNotFoundError:
            raise ForgeError(f"{program} is not on PATH: install it and log in.") from None
        except subprocess.TimeoutExpired:
            raise NoAnswerError(f"{self.host} did not answer {request} in time.") from None
        response = parse_response(done.stdout.decode(errors="replace"))
        # GitLab also answers 401 to a write that the user may not make.
        is_rejected = response and response.status == 401 and not body
        if done.returncode == _NOT_LOGGED_IN or is_rejected:
            raise ForgeError(
                f"{program} is not logged in to {self.host}: "
                f"run '{program} auth login --hostname {self.host}'."
            )
        if response is None:
            said = as_data(done.stderr.decode(errors="replace"), 300)
            raise NoAnswerError(f"{self.host} did not answer {request} ({program}: {said}).")
        check_response(response, self.host, request)
        return response
