"""The `seams` command: mounts the click commands that the packages bring."""

from __future__ import annotations

import importlib
import json
from pathlib import Path

import click

from seams_facts.command_line import run_command_line, with_directory_option
from seams_plugin.hosts import export_agent, export_data_folder, export_sandbox_temp

_MODULE_OF = {
    **dict.fromkeys(("init", "progress", "status", "ticket", "worktree"), "seams_work.commands"),
    **dict.fromkeys(("events", "sync"), "seams_work.event_commands"),
    "brand": "seams_brand.commands",
    "checks": "seams_facts.commands",
    "ci": "seams_prreview",
    "doctor": "seams_plugin.doctor",
    "explain": "seams_plugin.explain",
    "findings": "seams_evidence.guards",
    "mentor": "seams_plugin.mentor",
    "pr": "seams_prreview",
    "prove": "seams_evidence.proving",
    "review": "seams_plugin.fresh_review",
    "stage": "seams_evidence.commands",
    "verify": "seams_evidence.verification",
}
# The commands that can move the work on, and whether they can move its stage.
_MOVES_STAGE = {
    **dict.fromkeys(("review", "stage", "ticket", "verify", "worktree"), True),
    "progress": False,
}


class _LazyGroup(click.Group):
    """Loads only the subcommand that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        return with_directory_option(
            getattr(importlib.import_module(_MODULE_OF[cmd_name]), cmd_name)
        )


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        manifest = Path(__file__).parents[2] / ".claude-plugin/plugin.json"
        click.echo(f"seams {json.loads(manifest.read_bytes())['version']}")
        context.exit()


@click.group(cls=_LazyGroup)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
def seams() -> None:
    """Run a repository's checks, see what they prove, and keep track of tickets and reviews.

    Exits 0 when all is well, 1 when the thing checked is not so, and 2 on wrong use.

    \b
    Example:
      seams status
    """


@seams.result_callback()
def _record_events(status: object) -> object:
    name = click.get_current_context().invoked_subcommand
    if name in _MOVES_STAGE:
        lifecycle = importlib.import_module("seams_work.lifecycle")
        lifecycle.record_events(with_stage=_MOVES_STAGE[name])
    return status


def main() -> int:
    export_sandbox_temp()
    export_data_folder()
    export_agent()
    return run_command_line(seams, "seams")
