"""The installer's runs from start to end."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from seams_install._doctor.report import examine, print_report
from seams_install._plan import Step, disabling_superpowers, installing, uninstalling
from seams_install._programs import CLAUDE, GIT, PYTHON, require
from seams_install._shelf import Shelf
from seams_install._source import named_source, obtain
from seams_install._tour import play_tour
from seams_install._upstream_skills import adding_upstream
from seams_install.claude_setup import ClaudeSetup


def install(dry_run: bool, disable_superpowers: bool) -> int:
    source = named_source()
    click.echo(f"Found {', '.join(require(CLAUDE, GIT, PYTHON))}.")
    setup = ClaudeSetup()
    shelf = Shelf(setup.config)
    with tempfile.TemporaryDirectory(prefix="seams-install-") as workspace:
        bundle = obtain(source, Path(workspace), click.echo)
        steps = [*adding_upstream(setup, click.echo), *installing(bundle, setup, shelf)]
        if disable_superpowers:
            steps += disabling_superpowers(setup, shelf)
        earlier = shelf.current()
        try:
            _take(steps, dry_run, f"Seams {bundle.version} is installed: nothing to change.")
        except BaseException:
            if earlier and earlier != shelf.current():
                shelf.turn_to(earlier)
                click.echo("The earlier install is back in place.", err=True)
            raise
    if dry_run:
        return 0
    shelf.prune()
    click.echo()
    holds = print_report(examine(setup))
    _say_what_next(setup, shelf, holds)
    return 0 if holds else 1


def uninstall(dry_run: bool) -> int:
    require(CLAUDE)
    setup = ClaudeSetup()
    shelf = Shelf(setup.config)
    steps = list(uninstalling(setup, shelf))
    _take(steps, dry_run, "Seams is not installed: nothing to change.")
    if steps and not dry_run:
        yours = f", and your own files in {shelf.folder}" if shelf.folder.exists() else ""
        click.echo(f"Seams is removed. Left alone: your repositories, Matt Pocock's skills{yours}.")
    return 0


def tour() -> int:
    source = named_source()
    require(GIT, PYTHON)
    with tempfile.TemporaryDirectory(prefix="seams-try-") as workspace:
        play_tour(obtain(source, Path(workspace), click.echo), Path(workspace).resolve())
    return 0


def _take(steps: Sequence[Step], dry_run: bool, when_none: str) -> None:
    if not steps:
        click.echo(when_none)
    elif dry_run:
        click.echo("A real run would:")
    for step in steps:
        click.echo(f"- {step.description}")
        if not dry_run:
            step.take()


def _say_what_next(setup: ClaudeSetup, shelf: Shelf, holds: bool) -> None:
    if any(map(setup.is_enabled, setup.installs("superpowers"))):
        click.echo(
            "\nSuperpowers is on too, and was left alone. Its skills do not open the gate; "
            "--disable-superpowers turns it off."
        )
    if holds:
        click.echo(
            '\nStart Claude Code in a repository and say: "Survey this repository with '
            'seams:foundations."\nA session that is running now has Seams from its next start.'
        )
    folder = shlex.quote(str(shelf.installed.plugin / "bin"))
    click.echo(
        "Claude has the `seams` command. For your own terminal, add this to your shell's profile:\n"
        f'  export PATH={folder}:"$PATH"'
    )
