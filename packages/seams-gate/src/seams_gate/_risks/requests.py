"""Requests sent with curl and its kin that merge or delete on another machine."""

from __future__ import annotations

import re

from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued
from seams_gate._risks.targets import names_remote_host
from seams_gate._shell.verdict import Invocation

_BODIES = "-d --data --data-raw --data-binary --json -F --form --post-data --body-data"
_KNOWN = valued(f"{_BODIES} -X --request --method -H --header -u --user -o --output -e -A -w")
_MERGE = r"/(?:pulls|merge_requests|pullrequests|pull-requests)/[^/]+/merge/?(?:\?|$)"
_ON_A_FORGE = r"/repos/|/api/v4/"


def merges(invocation: Invocation) -> bool:
    method, addresses, body = _request(invocation)
    by_rest = method in ("PUT", "POST") and any(re.search(_MERGE, url) for url in addresses)
    return by_rest or bool(re.search(r"\b(?:mergePullRequest|mergeRequestAccept) ?\(", body))


def deletes(invocation: Invocation) -> bool:
    method, addresses, _ = _request(invocation)
    return method == "DELETE" and any(
        names_remote_host(url if "://" in url else f"//{url}")
        or (url.startswith("$") and re.search(_ON_A_FORGE, url))
        for url in addresses
    )


def _request(invocation: Invocation) -> tuple[str, list[str], str]:
    options = Options(invocation.argv[1:], f"{_KNOWN} --url=")
    bodies = options.values(_BODIES)
    first = "".join(options.operands[:1])  # HTTPie takes the method first
    usual = first if first.isalpha() and first.isupper() else "POST" if bodies else "GET"
    method = options.value("-X --request --method", usual).upper()
    body = " ".join([*bodies, invocation._stdin or ""])
    return method, options.operands + options.values("--url"), body
