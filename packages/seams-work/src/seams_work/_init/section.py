"""The section of CLAUDE.md or AGENTS.md that says how the project is run and checked."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from seams_facts.checks import Check
from seams_facts.settings import SETTINGS_FILE

FILES = ("CLAUDE.md", "AGENTS.md")
START = "<!-- seams:start"
_SECTION = re.compile(START + r" (\w+)[^\n]*\n(.*?)<!-- seams:end -->", re.DOTALL)
_STEPS_SHOWN = 8
_LONGEST_COMMAND = 120
# A file, what it must hold, and the command that then starts the project.
_WAYS_TO_RUN = (
    ("Makefile", r"^(run|dev|serve|start) *:(?!=)", "make {}"),
    ("package.json", r'(?s)"scripts"\s*:.*?"(dev|start)"\s*:\s*"', "npm run {}"),
    ("manage.py", "django", "python manage.py runserver"),
    ("bin/rails", "rails", "bin/rails server"),
    ("src/main.rs", "fn main", "cargo run"),
    ("main.go", "^package main", "go run ."),
)


def instructions_file(root: Path) -> str:
    """The one that has the section, else the one that holds the project's instructions."""
    texts = {name: _text(root / name) for name in FILES if (root / name).is_file()}
    if marked := [name for name, text in texts.items() if START in text]:
        return marked[0]
    if len(texts) == len(FILES) and "@AGENTS.md" in texts["CLAUDE.md"]:
        return "AGENTS.md"
    return next(iter(texts), FILES[0])


def section_body(root: Path, checks: Sequence[Check]) -> str:
    lines = ["## Running and checking", ""]
    if steps := [check for check in checks if check.kind == "setup"]:
        lines.append(f"- Set up: `seams verify --setup` runs {_commands(steps)}.")
    if start := _way_to_run(root):
        lines.append(f"- Run: `{start}`.")
    if steps := [check for check in checks if check.kind == "check"]:
        lines.append(f"- Check: `seams verify` runs {_commands(steps)}.")
    lines.append("- Run one test, and keep the result as evidence: `seams verify -- COMMAND`.")
    lines.append(f"- The checks are set in `{SETTINGS_FILE}`.")
    return "\n".join(lines) + "\n"


def with_section(present: str, body: str) -> str | None:
    """The file's text with the section up to date, or None when a person has edited it."""
    newline = "\r\n" if "\r\n" in present else "\n"
    heading = f"{START} {_digest(body)} `seams init` updates this until you edit it. -->"
    section = f"{heading}\n{body}<!-- seams:end -->".replace("\n", newline)
    if START not in present:
        gap = "" if not present else newline if present.endswith("\n") else newline * 2
        return present + gap + section + newline
    found = _SECTION.search(present)
    if found is None or found[1] != _digest(found[2].replace("\r\n", "\n")):
        return None
    return present[: found.start()] + section + present[found.end() :]


def _commands(steps: Sequence[Check]) -> str:
    more = f" and {len(steps) - _STEPS_SHOWN} more" if steps[_STEPS_SHOWN:] else ""
    return ", ".join(map(_command, steps[:_STEPS_SHOWN])) + more


def _command(step: Check) -> str:
    """A command that would not stay one code span is given by its name."""
    line = step.command.strip()
    line = line if step.directory == "." else f"cd {step.directory} && {line}"
    if line.isprintable() and len(line) <= _LONGEST_COMMAND and not re.search("`|<!--", line):
        return f"`{line}`"
    return "the step `" + re.sub(r"[^\w:. -]", "", step.name) + "`"


def _way_to_run(root: Path) -> str | None:
    for name, pattern, command in _WAYS_TO_RUN:
        if (root / name).is_file() and (found := re.search(pattern, _text(root / name), re.M)):
            return command.format(*found.groups())
    return None


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _digest(body: str) -> str:
    return hashlib.sha256(body.encode(errors="surrogateescape")).hexdigest()[:8]
