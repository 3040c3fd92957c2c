"""`seams checks`."""

from __future__ import annotations

import os
from collections.abc import Sequence

import click

from seams_facts._checks.check import STANDS_IN, Check
from seams_facts._checks.discover import discover_checks
from seams_facts._settings.load import load_settings
from seams_facts._settings.model import SETTINGS_FILE
from seams_facts.command_line import json_option, print_json
from seams_facts.repository import project_root

__all__ = ["checks"]

_HEADINGS = {
    "check": "Checks",
    "setup": "Setup, for a fresh checkout",
    "unsupported": "Left to CI",
    "never": "Never run",
}
_SHOWN_OF_THE_REST = 8


@click.command()
@click.option("--all", "show_all", is_flag=True, help="List every step that is not run.")
@json_option
def checks(show_all: bool, as_json: bool) -> None:
    """List the repository's checks, and where each is declared. Runs nothing.

    \b
    Example:
      seams checks --json
    """

    root = project_root()
    settings = load_settings(root).require_valid()
    found = discover_checks(root, settings)
    if as_json:
        print_json(checks=[check.to_json() for check in found])
        return
    sections = [
        _section(heading, steps, show_all or kind in ("check", "setup"))
        for kind, heading in _HEADINGS.items()
        if (steps := [check for check in found if check.kind == kind])
    ]
    if "VIRTUAL_ENV" not in os.environ and os.path.exists(f"{root}/.venv/bin/python"):
        sections.append("Checks run with .venv/bin first on PATH, so python3 is .venv/bin/python.")
    if not any(check.kind == "check" for check in found):
        sections.insert(0, f"No checks found. Name them under [[checks]] in {SETTINGS_FILE}.")
    for name in sorted(set(settings.skip_checks) - {check.name for check in found}):
        sections.append(f"skip_checks in {SETTINGS_FILE} names {name!r}, which is no check here.")
    click.echo("\n\n".join(sections))


def _section(heading: str, steps: Sequence[Check], in_full: bool) -> str:
    shown = steps if in_full else steps[:_SHOWN_OF_THE_REST]
    width = min(max(len(check.name) for check in shown), 28)
    lines = [heading]
    for check in shown:
        first, *rest = _details(check)
        lines.append(f"  {_printable(check.name):{width}}  {_printable(first)}")
        lines += [f"  {'':{width}}  {_printable(line)}" for line in rest]
    if len(shown) < len(steps):
        lines.append(f"  and {len(steps) - len(shown)} more: add --all")
    return "\n".join(lines)


def _details(check: Check) -> list[str]:
    is_left = check.kind in ("never", "unsupported")
    environment = " ".join(f"{name}={value}" for name, value in check.env.items())
    notes = [
        f"from {check.source}",
        f"in {check.directory}" if check.directory != "." else "",
        "when it or what it depends on changes" if check.inputs else "",
        f"when {', '.join(check.paths)} changes" if check.paths and not check.inputs else "",
        "end-to-end" if check.end_to_end else "",
        "needs services" if check.needs_services else "",
    ]
    lines = [
        check.headline(),
        check.reason if is_left or check.reason.startswith(STANDS_IN) else "",
        f"with {environment}" if environment and not is_left else "",
        "; ".join(filter(None, notes)),
    ]
    return list(filter(None, lines))


def _printable(text: str) -> str:
    """A repository's text cannot drive the terminal, or flood it."""
    line = "".join(c if c.isprintable() else " " for c in text[:200])
    return line + "…" * (len(text) > 200)
