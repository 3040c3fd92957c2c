"""The manners that every Seams command shares: `-C DIR`, one-line errors, exit statuses."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

import click

from seams_ledger import SeamsError

__all__ = [
    "emit",
    "json_option",
    "print_json",
    "run_by_agent",
    "run_command_line",
    "say",
    "with_directory_option",
]

_INTERRUPTED = 130

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def run_command_line(
    command: click.Command, name: str, arguments: Sequence[str] | None = None
) -> int:
    """Run a click command under a program name, and return its exit status."""
    try:
        status = with_directory_option(command).main(
            arguments, name, standalone_mode=False, help_option_names=["-h", "--help"]
        )
    except click.UsageError as error:
        if "\n" in error.message and error.message.startswith("Usage:"):
            click.echo(error.message)  # click 8.2 raises a bare group's help
            return 0
        path = error.ctx.command_path if error.ctx else name
        return _fail(name, f"{_with_suggestion(error)} See '{path} --help'.", error.exit_code)
    except click.ClickException as error:
        return _fail(name, error.format_message(), error.exit_code)
    except SeamsError as error:
        return _fail(name, str(error), error.exit_status)
    except click.Abort:
        return _fail(name, "Interrupted.", _INTERRUPTED)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(name, f"{where}{error.strerror or error}. Mend that and run it again.", 1)
    return status if isinstance(status, int) else 0


def _with_suggestion(error: click.UsageError) -> str:
    """click suggests options, but only its newest versions suggest subcommands, and no lazy one."""
    mistyped = re.match(r"No such command '(.*)'", error.message)
    if not (mistyped and error.ctx and isinstance(error.ctx.command, click.Group)):
        return error.format_message()
    close = get_close_matches(mistyped[1].lower(), error.ctx.command.list_commands(error.ctx), 1)
    return f"{error.message} Did you mean {close[0]!r}?" if close else error.message


def _fail(name: str, message: str, status: int) -> int:
    print(f"{name}: {' '.join(message.split())}", file=sys.stderr)
    return status


def with_directory_option(command: click.Command) -> click.Command:
    """Give a command and all under it `-C DIR`, because a subagent's `cd` does not last."""
    if not any("-C" in parameter.opts for parameter in command.params):
        option = click.Option(
            ["-C", "start_directory"],
            metavar="DIR",
            type=click.Path(exists=True, file_okay=False),
            is_eager=True,
            expose_value=False,
            callback=_enter,
            help="Run as if started in DIR.",
        )
        command.params.append(option)
        # click would cut a summary to one line in its group's list. A stated one is wrapped.
        command.short_help = command.get_short_help_str(limit=sys.maxsize)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            with_directory_option(subcommand)
    return command


def _enter(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.chdir(folder)


def print_json(**fields: object) -> None:
    click.echo(json.dumps({"version": 1, **fields}, indent=2))


def emit(as_json: bool, fields: Mapping[str, object], lines: Iterable[str]) -> None:
    """Print a report in the form that was asked for."""
    if as_json:
        print_json(**fields)
    else:
        click.echo("\n".join(lines))


def run_by_agent() -> bool:
    """Whether a coding agent started this command, and not a person. The plugin says so."""
    return bool(os.environ.get("SEAMS_AGENT"))


def say(text: str) -> None:
    """Progress goes to stderr, so that stdout holds the answer alone."""
    click.echo(text, err=True)
