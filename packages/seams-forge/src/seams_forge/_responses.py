"""Reads what `gh api --include` and `glab api --include` print, and judges it."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from seams_forge import _clock as clock
from seams_forge._errors import NoAnswerError, RateLimitError, RefusedError
from seams_gate.text import as_data

_LIMIT_WORDING = re.compile(r"rate.limit|submitted too quickly|\babuse\b", re.IGNORECASE)
_REASON_FIELDS = ("message", "error", "errors", "field", "code", "type")
_CURES = {
    403: "Check your login's rights and scopes.",
    404: "Check the name, and that your login can see it.",
}


@dataclass(frozen=True)
class Response:
    """`data` is None when the body is empty or is not JSON."""

    status: int
    headers: dict[str, str]
    data: Any

    @property
    def has_next_page(self) -> bool:
        return 'rel="next"' in self.headers.get("link", "") or bool(self.headers.get("x-next-page"))


def parse_response(printed: str) -> Response | None:
    head, _, body = printed.partition("\r\n\r\n")
    status = re.match(r"HTTP/\S+ (\d{3})", head)
    if not status:
        return None
    fields = (line.partition(":") for line in head.splitlines()[1:])
    headers = {name.lower(): value.strip() for name, _, value in fields}
    try:
        data = json.loads(body)
    except ValueError:
        data = None
    return Response(int(status[1]), headers, data)


def check_response(response: Response, host: str, request: str) -> None:
    """Raise the error that a response stands for, if any."""
    status, data = response.status, response.data
    if status >= 500 or (status < 300 and data is None):
        raise NoAnswerError(f"{host} gave no usable answer to {request} (HTTP {status}).")
    # GraphQL reports its failures inside a 200.
    if status < 300 and not (isinstance(data, dict) and data.get("errors")):
        return
    reason = as_data("; ".join(dict.fromkeys(_reasons(data))), 400) or "no reason given"
    seconds = _stated_wait(response.headers)
    if (
        status == 429
        or (status == 403 and seconds is not None)
        or (status in (200, 403, 422) and _LIMIT_WORDING.search(reason))
    ):
        raise RateLimitError(f"{host} is limiting requests (HTTP {status}).", seconds)
    if status == 200 and "something went wrong" in reason.lower():
        raise NoAnswerError(f"{host} failed while answering {request}.")
    message = f"{host} refused {request} (HTTP {status}): {reason}. {_CURES.get(status, '')}"
    raise RefusedError(message.rstrip(), status, reason)


def _stated_wait(headers: dict[str, str]) -> float | None:
    if headers.get("retry-after", "").isdecimal():
        return max(1, int(headers["retry-after"]))
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        seconds = int(reset) - clock.now()
        # A reset that seems past means that our clock is ahead, and says nothing.
        return seconds + 1 if seconds >= 0 else None
    return None


def _reasons(data: Any) -> list[str]:
    """Errors come as strings, as objects, and on GitLab as lists under a field's name."""
    if isinstance(data, dict):
        known = [data[name] for name in _REASON_FIELDS if data.get(name)]
        return _reasons(known or list(data.values()))
    if isinstance(data, list):
        return [reason for item in data for reason in _reasons(item)]
    return [data.rstrip(".")] if isinstance(data, str) else []
