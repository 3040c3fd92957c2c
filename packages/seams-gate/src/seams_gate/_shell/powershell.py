"""PowerShell is not classified. Without a declaration it may run a few plain reads."""

from __future__ import annotations

import re

_READS = "Get-Content, Get-ChildItem, Select-String, git status, git diff and git log"
_COMMAND = r"(?i)(get-content|get-childitem|select-string|git +(?:status|diff|log))(?= |$)"
# PowerShell also takes typographic quotes for quotes, and expands $ and ` inside double ones.
_ARGUMENT = r"""(?: +(?:[\w./\\:*?=,~^%+\[\]-]|'[^'\u2018-\u201f]*'|"[^"$`\u2018-\u201f]*")+)*"""
_GIT_WRITES_OR_RUNS = r"--(?:ou(?!tput-indicator)|ext(?!ended)|textc)"
_MAX_CHARACTERS = 4000


def check_powershell(command: str) -> str | None:
    """Why a PowerShell command needs a declaration, or None if it is one of the plain reads."""
    line = command.strip()
    read = re.match(_COMMAND, line)
    if read and len(line) <= _MAX_CHARACTERS and line.isprintable():
        arguments = line[read.end() :]
        unquoted = arguments.replace("'", "").replace('"', "")
        is_more = read[1][:3].lower() == "git" and re.search(_GIT_WRITES_OR_RUNS, unquoted)
        if re.fullmatch(_ARGUMENT, arguments) and "--%" not in arguments and not is_more:
            return None
    return (
        f"PowerShell is not classified, so it may only run {_READS}, each alone and with plain "
        "arguments"
    )
