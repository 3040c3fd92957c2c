"""The few lines that run Seams on GitHub, on GitLab and before a commit."""

from __future__ import annotations

import re
from pathlib import Path

from seams_ledger import WrongUseError

CI_FILES = {
    "github": ".github/workflows/seams.yml",
    "gitlab": ".gitlab-ci.yml",
    "pre-commit": ".pre-commit-config.yaml",
}

_SOURCE = re.compile(r"https://([\w.:-]+)/([\w.-]+(?:/[\w.-]+)+?)/?(?:@([\w./-]+))?")
_SNIPPETS = {
    "github": """\
name: Seams
on: pull_request
permissions:
  contents: read
jobs:
  seams:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: {path}@{ref}
""",
    "gitlab": """\
include:
  - remote: {raw}/{ref}/templates/seams.gitlab-ci.yml
variables:
  SEAMS_SOURCE: git+{url}@{ref}
""",
    "pre-commit": """\
repos:
  - repo: {url}
    rev: "{ref}"
    hooks:
      - id: seams-verify
""",
}


def ci_snippet(service: str, source: str | None) -> str:
    """The address is never guessed: CI would run whatever is there."""
    found = _SOURCE.fullmatch(source or "")
    if not found:
        raise WrongUseError(
            "--ci needs the address of the Seams repository, so nothing was written: "
            "add --source https://HOST/OWNER/seams@TAG."
        )
    host, path, ref = found.groups("main")
    path = path.removesuffix(".git")
    url = f"https://{host}/{path}"
    raw = f"https://raw.githubusercontent.com/{path}" if host == "github.com" else f"{url}/-/raw"
    if service == "github" and host != "github.com" and "github" not in host:
        raise WrongUseError(
            f"An action must be on GitHub, and {host} is not: name another --source."
        )
    return _SNIPPETS[service].format(path=path, ref=ref, url=url, raw=raw)


def is_set_up_in(text: str) -> bool:
    return bool(
        re.search(r"name: Seams\b|seams\.gitlab-ci\.yml|id: seams-verify|\bseams ci\b", text)
    )


def has_ci(root: Path) -> bool:
    files = [root / file for file in CI_FILES.values()]
    return any(
        file.is_file() and is_set_up_in(file.read_text("utf-8", "replace")) for file in files
    )
