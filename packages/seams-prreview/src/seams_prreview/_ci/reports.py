"""The verdict for a log, for GitHub's summary and annotations, and for other tools."""

from __future__ import annotations

import hashlib
import json
import re

from junitparser import Failure, JUnitXml, Skipped, TestCase, TestSuite

from seams_forge.markdown import code_span, fenced, visible
from seams_gate.text import clipped
from seams_prreview._ci.verdict import LEVELS, Item, Verdict

_TITLES = {
    "failure": "Failures",
    "warning": "Warnings",
    "unchecked": "Not checked",
    "passed": "Passed",
}
# GitHub drops a step's summary that is over 1 MiB.
_MOST_ROWS, _LONGEST_OUTPUT, _MOST_OUTPUTS = 100, 5000, 10
_LONGEST_TEXT = 500


def log_lines(verdict: Verdict) -> list[str]:
    lines = []
    for level in LEVELS:
        lines += [f"{_TITLES[level]}:"] if verdict.at(level) else []
        for item in verdict.at(level):
            lines.append(f"  - {item.kind} {_line(item.name)}: {_line(item.message)}")
            lines += [f"    | {line}" for line in visible(item.output).splitlines()]
    span = f"{verdict.head[:12]} against {_line(verdict.base)} at {verdict.baseline[:12]}"
    return [*lines, f"{verdict.headline} ({span})."]


def for_a_runner(text: str) -> str:
    """A runner obeys `##[command]` anywhere in a line of the log."""
    return text.replace("##[", "## [")


def markdown(verdict: Verdict) -> str:
    span = f"`{verdict.head[:12]}` against {code_span(verdict.base)} at `{verdict.baseline[:12]}`"
    lines = [f"## Seams: {verdict.headline}", "", f"{span}, judged by the base's settings."]
    for level in LEVELS:
        if items := verdict.at(level):
            lines += ["", f"### {_TITLES[level]}", ""]
            lines += [
                f"- {item.kind} {code_span(_line(item.name))}: {_sentence(_line(item.message))}"
                for item in items[:_MOST_ROWS]
            ]
            lines += [f"- and {len(items) - _MOST_ROWS} more"] if items[_MOST_ROWS:] else []
    for item in [item for item in verdict.items if item.output][:_MOST_OUTPUTS]:
        output = fenced(visible(item.output)[-_LONGEST_OUTPUT:])
        lines += ["", f"### What {code_span(_line(item.name))} printed", "", output]
    return "\n".join(lines) + "\n"


def line_annotations(verdict: Verdict) -> list[str]:
    """GitHub's workflow commands."""
    lines = []
    for level, command in (("failure", "error"), ("warning", "warning")):
        for item in verdict.at(level):
            title = f"Seams: {item.kind} {_line(item.name)}"
            given = {"file": item.path, "line": item.line, "title": title}
            properties = ",".join(
                f"{key}={_as_command_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
                for key, value in given.items()
                if value
            )
            lines.append(f"::{command} {properties}::{_as_command_data(_line(item.message))}")
    return lines


def code_quality(verdict: Verdict) -> bytes:
    """The report from which GitLab marks a merge request's lines."""
    entries = [
        {
            "description": f"{_line(item.name)}: {_line(item.message)}",
            "check_name": f"seams-{item.kind}",
            "fingerprint": hashlib.sha256(ascii(item).encode()).hexdigest(),
            "severity": "major" if item.level == "failure" else "minor",
            "location": {"path": item.path, "lines": {"begin": item.line or 1}},
        }
        for item in (*verdict.at("failure"), *verdict.at("warning"))
        if item.path
    ]
    return json.dumps(entries, indent=2).encode()


def junit(verdict: Verdict) -> bytes:
    """A case fails only for what makes the command exit 1."""
    suite, report = TestSuite("seams ci"), JUnitXml()
    suite.add_testcases(list(map(_case, verdict.items)))
    report.add_testsuite(suite)
    report.update_statistics()
    return bytes(report.tostring())


def _case(item: Item) -> TestCase:
    case = TestCase(_as_xml(_line(item.name)), f"seams.{item.kind}")
    message = _as_xml(_line(item.message))
    if item.level in ("failure", "unchecked"):
        result = Failure(message) if item.level == "failure" else Skipped(message)
        result.text = _as_xml(visible(item.output)) or message
        case.result = [result]
    else:
        case.system_out = message
    return case


def _line(text: str) -> str:
    return clipped(visible(text), _LONGEST_TEXT)


def _as_xml(text: str) -> str:
    return text.replace("\ufffe", "").replace("\uffff", "")


def _as_command_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _sentence(text: str) -> str:
    """Backticks mark code in a message."""
    parts = re.split(r"(?<![^ (])`([^`]+)`(?!`)", text)
    return "".join(code_span(part) if n % 2 else _escaped(part) for n, part in enumerate(parts))


def _escaped(text: str) -> str:
    return "".join(f"\\{c}" if c in "\\`*_[]<>&~|$" else c for c in text).replace("@", "@&#8203;")
