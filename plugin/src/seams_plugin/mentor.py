"""`seams mentor`: the learner's profile."""

from __future__ import annotations

import click

from seams_facts.command_line import emit, json_option
from seams_ledger.learner import Learner
from seams_plugin.hosts import adapter


def _learner() -> Learner:
    return Learner(adapter().HOME.profile_folder())


@click.group()
def mentor() -> None:
    """Show or change the levels that /seams:mentor teaches at.

    \b
    Example:
      seams mentor show
    """


@mentor.command()
@json_option
def show(as_json: bool) -> None:
    """List each subject with its level.

    \b
    Example:
      seams mentor show --json
    """
    levels = _learner().levels()
    lines = [f"{subject}: {level}" for subject, level in levels.items()]
    emit(as_json, {"levels": levels}, lines or ["No subject has a level yet."])


@mentor.command("set")
@click.argument("subject")
@click.argument("level", type=click.Choice(Learner.LEVELS, case_sensitive=False))
def set_level(subject: str, level: str) -> None:
    """Set a subject's level. When the agent runs this, the learner is asked first.

    \b
    Example:
      seams mentor set "sql joins" guided
    """
    click.echo(f"{_learner().set_level(subject, level)}: {level}")
