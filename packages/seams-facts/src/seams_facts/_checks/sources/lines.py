"""Makes steps that can run alone: outside the shell session, and the CI, that they were in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from seams_facts._checks.check import Check
from seams_gate.shell import invocations

_KEEPS_STATE = ("cd", "pushd", "popd", "source", ".", "set", "unset", "eval", "shopt")
_BRANCH = "$(git rev-parse --abbrev-ref HEAD)"
FROM_GIT = {
    **dict.fromkeys(("GITHUB_SHA", "CI_COMMIT_SHA"), "$(git rev-parse HEAD)"),
    "CI_COMMIT_SHORT_SHA": "$(git rev-parse --short=8 HEAD)",
    "GITHUB_REF": f"refs/heads/{_BRANCH}",
    **dict.fromkeys(("GITHUB_REF_NAME", "GITHUB_HEAD_REF", "CI_COMMIT_REF_NAME"), _BRANCH),
}
_ASKED = re.compile(r"\$\{?(" + "|".join(FROM_GIT) + r")\b\}?")


def with_git_values(check: Check) -> Check:
    """A step that asks git, as it runs, for the commit or the branch that CI would have given."""
    late = {name: value for name, value in check.env.items() if _ASKED.search(value)}
    names = dict.fromkeys(_ASKED.findall(" ".join([check.command, *late.values()])))
    lines = [f'export {name}="{FROM_GIT[name]}"' for name in names]
    lines += [
        f'export {name}="{value}"'
        for name, value in late.items()
        if name.isidentifier() and not re.search(r'[$`"\\]', _ASKED.sub("", value))
    ]
    env = {name: value for name, value in check.env.items() if name not in late}
    command = "\n".join([*lines, check.command]) if check.command else ""
    return replace(check, command=command, env=env)


def standalone(lines: Iterable[str]) -> Iterator[str]:
    """Each line that does work, behind the `cd`, `export` and `source` that came before it."""
    state: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        programs = [call.program for call in invocations(line)]
        assigns = re.match(r"export |\w+=(?:\$\(.*\)|\"[^\"]*\"|'[^']*'|\S*)$|\w+ ?\(\) ?\{", line)
        if line.startswith("#") and "\n" not in line:
            continue
        only_assigns = assigns and not re.search(r"&&|;|\n", line.partition("{")[0])
        if only_assigns or (programs and all(name in _KEEPS_STATE for name in programs)):
            state.append(line)
            continue
        yield "\n".join([*state, line])
        if moved := re.match(r"(cd \S+) *(?:&&|;)", line):
            state.append(moved[1])
