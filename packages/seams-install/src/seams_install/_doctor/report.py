"""Gathers doctor's findings and prints them."""

from __future__ import annotations

from collections.abc import Sequence

import click

from seams_install._doctor import hooks, neighbours, repository, switches
from seams_install._doctor.finding import Finding
from seams_install.claude_setup import ClaudeSetup

_COLOURS = {"ok": "green", "note": None, "warn": "yellow", "fail": "red"}


def examine(setup: ClaudeSetup) -> list[Finding]:
    parts = (hooks, switches, neighbours, repository)
    return [finding for part in parts for finding in part.examine(setup)]


def gate_holds(findings: Sequence[Finding]) -> bool:
    return all(finding.status != "fail" for finding in findings)


def print_report(findings: Sequence[Finding]) -> bool:
    for finding in findings:
        status = click.style(f"{finding.status:<4}", fg=_COLOURS[finding.status])
        click.echo(f"{status}  {finding.name}: {finding.detail}")
        if finding.remedy:
            click.echo(f"      {finding.remedy}")
    holds = gate_holds(findings)
    click.echo("The gate holds." if holds else "The gate would NOT hold: mend each `fail` above.")
    return holds
