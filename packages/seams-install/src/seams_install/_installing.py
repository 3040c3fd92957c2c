"""The installer's runs from start to end."""

from __future__ import annotations

import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from seams_install._bundle import Bundle
from seams_install._doctor.finding import TRUST
from seams_install._doctor.neighbours import SKILLS
from seams_install._doctor.report import print_report
from seams_install._hosts import HOSTS, claude, examine, shelf_of
from seams_install._plan import Step, shelving
from seams_install._programs import GIT, PYTHON, require
from seams_install._source import named_source, obtain
from seams_install._tour import play_tour
from seams_install._upstream_skills import adding_upstream
from seams_install.places import PLACES


def install(hosts: list[str], dry_run: bool, skip_skills: bool, disable_superpowers: bool) -> int:
    source = named_source()
    programs = [HOSTS[host].PROGRAM for host in hosts]
    click.echo(f"Found {', '.join(require(*programs, GIT, PYTHON))}.")
    are_sound = []
    with tempfile.TemporaryDirectory(prefix="seams-install-") as workspace:
        bundle = obtain(source, Path(workspace), click.echo)
        forms = {host: bundle.for_host(host, Path(workspace)) for host in hosts}
        for host, form in forms.items():
            _announce(host, hosts)
            first = [] if skip_skills else list(adding_upstream(host, click.echo))
            turns_off = disable_superpowers and host == "claude"
            last = list(claude.disabling_superpowers(shelf_of(host))) if turns_off else []
            _put_in_place(host, form, first, last, dry_run)
            are_sound += [] if dry_run else [_report(host, skip_skills)]
    for other in (host for host in HOSTS if host not in hosts):
        if not shelf_of(other).is_empty():
            click.echo(
                f"{PLACES[other].title} has its own copy of Seams: --host {other} updates it."
            )
        elif shutil.which(HOSTS[other].PROGRAM.program):
            click.echo(f"Found {PLACES[other].title} too: --host {other} installs Seams there.")
    return 0 if all(are_sound) else 1


def uninstall(hosts: list[str], dry_run: bool) -> int:
    for host in hosts:
        _announce(host, hosts)
        shelf = shelf_of(host)
        steps = list(HOSTS[host].uninstalling(shelf))
        if any(step.description.startswith("Run:") for step in steps):
            require(HOSTS[host].PROGRAM)
        if not shelf.is_empty():
            steps.append(Step(f"Remove the bundles in {shelf.folder}", shelf.clear))
        _take(steps, dry_run, "Seams is not installed: nothing to change.")
        if steps and not dry_run:
            yours = f", and your own files in {shelf.folder}" if shelf.folder.exists() else ""
            click.echo(
                f"Seams is removed. Left alone: your repositories, Matt Pocock's skills{yours}."
            )
    for other in (host for host in HOSTS if host not in hosts and not shelf_of(host).is_empty()):
        click.echo(f"Seams stays in {PLACES[other].title}: --uninstall --host {other} removes it.")
    return 0


def tour() -> int:
    source = named_source()
    require(GIT, PYTHON)
    with tempfile.TemporaryDirectory(prefix="seams-try-") as workspace:
        play_tour(obtain(source, Path(workspace), click.echo), Path(workspace).resolve())
    return 0


def _announce(host: str, hosts: list[str]) -> None:
    if len(hosts) > 1:
        click.secho(f"\n{PLACES[host].title}", bold=True)


def _put_in_place(
    host: str, bundle: Bundle, first: list[Step], last: list[Step], dry_run: bool
) -> None:
    shelf = shelf_of(host)
    arrival = [] if shelf.holds(bundle) else [shelving(bundle, shelf)]
    steps = [*first, *arrival, *HOSTS[host].installing(bundle, shelf), *last]
    earlier = shelf.current()
    try:
        _take(steps, dry_run, f"Seams {bundle.version} is installed: nothing to change.")
    except BaseException:
        if earlier and earlier != shelf.current():
            shelf.turn_to(earlier)
            click.echo("The earlier install is back in place.", err=True)
        raise
    if not dry_run:
        shelf.prune()


def _take(steps: Sequence[Step], dry_run: bool, when_none: str) -> None:
    if not steps:
        click.echo(when_none)
    elif dry_run:
        click.echo("A real run would:")
    for step in steps:
        click.echo(f"- {step.description}")
        if not dry_run:
            step.take()


def _report(host: str, skip_skills: bool) -> bool:
    """Print doctor's report and the next move. Returns whether the installer's part is done."""
    click.echo()
    findings, title = examine(host, None), PLACES[host].title
    unsaid = {"other hosts", SKILLS} if skip_skills else {"other hosts"}
    holds = print_report([f for f in findings if f.name not in unsaid or f.status == "fail"])
    faults = [finding for finding in findings if finding.status == "fail"]
    awaits_trust = [fault.name for fault in faults] == [TRUST]
    if host == "claude" and claude.enabled_superpowers():
        click.echo(
            "\nSuperpowers is on too, and was left alone. Its skills do not open the gate; "
            "--disable-superpowers turns it off."
        )
    if awaits_trust:
        click.secho(f"\nOne step is left, and only you can take it. {faults[0].remedy}", bold=True)
    if holds or awaits_trust:
        click.echo(
            f'\nStart {title} in a repository and say: "Survey this repository with '
            'seams:foundations."\nA session that is running now has Seams from its next start.'
        )
    folder = shlex.quote(str(shelf_of(host).installed.plugin / "bin"))
    click.echo(
        f"{title} has the `seams` command. For your own terminal, add this to your shell's "
        f'profile:\n  export PATH={folder}:"$PATH"'
    )
    return holds or awaits_trust
