"""`seams doctor`."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Callable, Iterable

import click

from seams_facts.command_line import json_option
from seams_install._doctor.finding import Finding
from seams_install._doctor.report import gate_holds, print_report
from seams_install._hosts import HOSTS, examine

__all__ = ["Finding", "doctor_with"]


def doctor_with(
    more: Callable[[], Iterable[Finding]] = tuple, own_host: str = "claude"
) -> click.Command:
    """The command, which also reports what its caller finds."""

    @click.command()
    @click.option(
        "--host",
        type=click.Choice(list(HOSTS)),
        default=own_host,
        show_default=True,
        help="The coding agent to examine.",
    )
    @json_option
    def doctor(host: str, as_json: bool) -> int:
        """Check that Seams is installed and working here. Exits 1 when it is not.

        \b
        Example:
          seams doctor
        """

        findings = examine(host, os.getcwd()) + list(more())
        if as_json:
            rows = [dataclasses.asdict(finding) for finding in findings]
            click.echo(json.dumps({"gate_holds": gate_holds(findings), "findings": rows}, indent=2))
        else:
            print_report(findings)
        return 0 if gate_holds(findings) else 1

    return doctor
