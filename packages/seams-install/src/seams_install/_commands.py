"""`seams-install`."""

from __future__ import annotations

import click

from seams_facts.command_line import run_command_line
from seams_install import _installing
from seams_install._hosts import HOSTS
from seams_install._programs import StepError


@click.command()
@click.option(
    "--host",
    "hosts",
    type=click.Choice(list(HOSTS)),
    multiple=True,
    default=["claude"],
    help="The coding agent to install for. Repeat it for several. The default is claude.",
)
@click.option("--try", "try_it", is_flag=True, help="Play a short session; install nothing.")
@click.option("--dry-run", is_flag=True, help="Print the plan, and change nothing.")
@click.option("--uninstall", is_flag=True, help="Remove all that the installer added.")
@click.option("--skip-skills", is_flag=True, help="Do not add Matt Pocock's optional skills.")
@click.option(
    "--disable-superpowers",
    is_flag=True,
    envvar="MPW_DISABLE_SUPERPOWERS",
    help="Turn the Superpowers plugin off. MPW_DISABLE_SUPERPOWERS=1 does the same.",
)
def install(
    hosts: tuple[str, ...],
    try_it: bool,
    dry_run: bool,
    uninstall: bool,
    skip_skills: bool,
    disable_superpowers: bool,
) -> int:
    """Install or update Seams for Claude Code, Pi, Codex or OpenCode. It is safe to repeat.

    The source is SEAMS_SOURCE (a folder, a git URL, or a release zip by path or URL), or else the
    clone that the installer sits in. CLAUDE_CONFIG_DIR is honoured.

    \b
    Example:
      SEAMS_SOURCE=seams-0.2.0.zip seams-install --dry-run
    """

    if try_it and (dry_run or uninstall):
        raise click.UsageError("--try goes with neither --dry-run nor --uninstall.")
    try:
        if try_it:
            return _installing.tour()
        if uninstall:
            return _installing.uninstall(list(dict.fromkeys(hosts)), dry_run)
        return _installing.install(
            list(dict.fromkeys(hosts)), dry_run, skip_skills, disable_superpowers
        )
    except StepError as error:
        click.echo(error.output.rstrip(), err=True)
        raise


def main() -> int:
    return run_command_line(install, "seams-install")
