"""Prints doctor's findings."""

from __future__ import annotations

from collections.abc import Sequence

import click

from seams_install._doctor.finding import Finding

_COLOURS = {"ok": "green", "note": None, "warn": "yellow", "fail": "red"}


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
