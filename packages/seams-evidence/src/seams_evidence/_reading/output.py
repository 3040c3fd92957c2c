"""Reads a check's log for a person: the lines that matter, and whether it could run at all."""

from __future__ import annotations

import os
import re
from collections import deque

from seams_evidence._reading.log import NOTE, log_lines
from seams_evidence._reading.outcome import Outcome
from seams_evidence._reading.read import read_report

_WIDEST_LINE = 300
_LINES_AFTER_TROUBLE = 3
_TROUBLE = re.compile(
    r"^E  |^_{3,} .* _{3,}$|^\s*(?:[●✖✕×✗] |not ok |\d+\) |\w*(?:Error|Exception)\b|panic:)"
    r"|\b(?:FAIL(?:ED|URE)?|ERROR|panicked at)\b|\berror(?:\[\w+\]| [A-Z]+\d+)?: |Failure/Error"
    r"|^\s+\d+:\d+ +error |^\S+\.\w+:\d+:\d+: (?!warning|note)"
)
_PASSING = re.compile(r"^\s*(?:[✓✔] |ok |--- PASS|PASS\b)|\bPASSED\b|\.\.\. ok$")
_FOREIGN_FRAME = re.compile(
    r"^\s.*(?:node:\w|node_modules/.*:\d+:\d+|/rustc/\w+/library)|^\s+\d+: +(?:core|std)::"
)

_SHELL_MISSED = (
    re.compile(r"(?:^|: )(?P<what>[^\s:]+): (?:command )?not found$", re.IGNORECASE),
    re.compile(
        r"^(?:\S*make\S*|\S*env|.*sh(?:: line \d+)?): ['‘]?(?P<what>[^\s:'’]+)['’]?: No such f"
    ),
    re.compile(r": (?P<what>[^\s:]+): bad interpreter"),
)
_TOOL_MISSED = tuple(
    re.compile(pattern)
    for pattern in (
        r"^\S*python[\d.]*: No module named '?(?P<what>[\w.]+)",
        r"^error: (?:no such command:|Failed to spawn:|linker|toolchain) [`'](?P<what>[^`']+)",
        r"^error: '(?P<what>[\w-]+)' is not installed for the toolchain",
        r"^bundler: command not found: (?P<what>\S+)",
        r"^Executable `(?P<what>[^`]+)` not found",
        r'(?:ERR_PNPM\w+ +|^error )Command "(?P<what>[^"]+)" not found',
        r'npx canceled due to missing packages.*\["(?P<what>[^"]+)',
        r"^error: the '(?P<what>[\w-]+)' (?:component|binary).* is not (?:available|applicable)",
        r"= note: the `(?P<what>[\w-]+)` target may not be installed",
        r"^ERROR: Missing required plugins: (?P<what>.+)",
        r"Error importing plugin .*: No module named '(?P<what>pytest_\w+|xdist)'",
        r"^pyenv: version `(?P<what>[^']+)' is not installed",
        r"Couldn't find the (?P<what>node_modules) state file",
    )
)
# The options and settings that pytest does not know without a plugin.
_PYTEST_PLUGINS = {
    "pytest-cov": r"--(?:no-)?cov\b",
    "pytest-xdist": r"-n(?:\b|\d|auto)|--numprocesses|--dist\b",
    "pytest-asyncio": r"(?:--)?asyncio[-_]",
    "pytest-timeout": r"(?:--)?timeout\b",
    "pytest-benchmark": r"--benchmark-",
    "pytest-codspeed": r"--codspeed",
    "pytest-rerunfailures": r"--reruns",
    "pytest-django": r"--ds\b|--reuse-db|DJANGO_SETTINGS_MODULE",
}
_PYTEST_REFUSED = re.compile(
    r"(?:py\.?test|__main__\.py): error: unrecognized arguments:|^ERROR: Unknown config option:"
)
_NO_INTERPRETER = re.compile(
    r"could not find python interpreter .*specs?(?:\(s\):)? (\S+)|InterpreterNotFound: (\S+)"
    r"|^nox > .*Python interpreter (\S+) not found"
)
_ENVIRONMENT_FAILED = re.compile(
    r"^\S+: exit [1-9]\d* \(|InvocationError|^nox > Command .* failed with exit code"
)
_OLD_BASH = re.compile(
    r"(?:(?:declare|local|typeset): -[Agnlu]|wait: -n): invalid option"
    r"|(?:mapfile|readarray|coproc): command not found"
    r"|shopt: (?:globstar|lastpipe|inherit_errexit): invalid shell option name"
    r"|\$\{\w+(?:,,?|\^\^?|@[QEUL])\}: bad substitution|-v: unary operator expected"
)
_FAILED_INSTALL = re.compile(
    r"^npm (?:error|ERR!) code (?:E40\d|ENOTFOUND|EAI_AGAIN|ECONN\w+|ERESOLVE|ETARGET|ENOTCACHED)"
    r"|ERR_PNPM_(?:FETCH|META_FETCH|OUTDATED_LOCKFILE|NO_MATCHING)"
    r"|^ERROR: (?:No matching distribution found|Could not install packages)"
    r"|^error: externally-managed-environment|^ERROR: Could not find an activated virtualenv"
    r"|^\s*(?:error:|×) (?:Failed to (?:download|fetch)|No solution found|No interpreter found)"
    r"|^error: failed to (?:download|get `.*` as a dependency)|^error: no matching package named"
    r"|^go: .*(?:dial tcp|module lookup disabled|toolchain not available|requires go >=)"
    r"|^\S+\.go:\d+:\d+: .*(?:dial tcp|module lookup disabled)"
    r"|Bundler::GemNotFound|^Could not find .* in locally installed gems"
    r"|Could not resolve dependencies for project"
)
_MACHINE_LACKS = re.compile(
    r"Cannot connect to the Docker daemon|failed to connect to the docker API|^bwrap: "
    r"|browserType\.launch: Executable doesn't exist|No space left on device"
)


def telling_lines(log_path: str | os.PathLike[str], limit: int = 40) -> list[str]:
    """At most `limit` lines of a log: where it first goes wrong, and how it ends."""
    last: deque[tuple[int, str]] = deque(maxlen=limit)
    trouble: dict[int, str] = {}
    through = number = 0
    lines = (line for line in log_lines(log_path) if line and not _FOREIGN_FRAME.match(line))
    for number, line in enumerate(lines, 1):
        if len(trouble) < limit and not _PASSING.search(line):
            if _TROUBLE.search(line):
                through = number + _LINES_AFTER_TROUBLE
                trouble.update([last[-1]] if last and not _PASSING.search(last[-1][1]) else [])
            if number <= through:
                trouble[number] = line
        last.append((number, line))
    if number <= limit:
        return [_clipped(line) for _, line in last]
    early = sorted(trouble.items())[: limit * 5 // 8]
    ending = list(last)
    while len(shown := _with_gaps(dict(early + ending))) > limit:
        if len(ending) > limit // 3 or not early:
            del ending[0]
        else:
            del early[-1]
    return shown


def first_trouble(log_path: str | os.PathLike[str]) -> str:
    """The first line that looks like an error, or else the last line."""
    last = ""
    for line in filter(None, log_lines(log_path)):
        if _TROUBLE.search(line) and not _PASSING.search(line):
            return line.strip()
        last = last if line.startswith(NOTE) else line
    return last.strip()


def could_not_run(outcome: Outcome) -> str | None:
    """Why a failed run says nothing about the code, or None when it does say something."""
    if outcome.passed or outcome.timed_out:
        return None
    ending = list(deque(filter(None, log_lines(outcome.log_path)), maxlen=40))
    cause = _missing_here(ending, outcome.status) or _missing_interpreters(outcome.log_path)
    # Tests print such words too, so named failures are taken at face value.
    return None if cause is None or read_report(outcome.log_path).failures else cause


def _missing_interpreters(log_path: str) -> str | None:
    """tox and nox go on after one, so it is the cause only if no other environment failed."""
    missing = {}
    for line in log_lines(log_path):
        if _ENVIRONMENT_FAILED.search(line):
            return None
        if found := _NO_INTERPRETER.search(line):
            missing[found[found.lastindex or 0]] = True
    verb = "is" if len(missing) == 1 else "are"
    return f"{_clipped(', '.join(missing))} {verb} not installed" if missing else None


def _missing_here(ending: list[str], status: int) -> str | None:
    causes = (
        (_OLD_BASH, "bash is too old"),
        (_FAILED_INSTALL, "the install failed"),
        (_MACHINE_LACKS, "this machine lacks something"),
    )
    for pattern, cause in causes:
        if line := next(filter(pattern.search, ending), None):
            return f"{cause}: {_clipped(line.strip())}"
    for line in filter(_PYTEST_REFUSED.search, ending):
        for plugin, words in _PYTEST_PLUGINS.items():
            if re.search(rf" (?:{words})", line):
                return f"{plugin} is not installed"
    fatal = status in (126, 127) or any(re.search(r"\b127\b|ENOENT", line) for line in ending[-8:])
    for line in reversed(ending):
        for pattern in (*_TOOL_MISSED, *(_SHELL_MISSED if fatal else ())):
            if (found := pattern.search(line)) and not _is_the_projects_own(found["what"]):
                return f"{_clipped(found['what'])} is not installed"
    return None


def _is_the_projects_own(program: str) -> bool:
    """A script that the commit lacks is the commit's fault."""
    installed = re.search(r"^/|node_modules/|\benv/|venv/|vendor/", program)
    return "/" in program and not installed


def _with_gaps(chosen: dict[int, str]) -> list[str]:
    shown = []
    for number, line in sorted(chosen.items()):
        if number > 1 and number - 1 not in chosen:
            shown.append("…")
        shown.append(_clipped(line))
    return shown


def _clipped(line: str) -> str:
    return line if len(line) <= _WIDEST_LINE else line[: _WIDEST_LINE - 1] + "…"
