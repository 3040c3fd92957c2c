"""What the `pr` subcommands share on the command line."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(text: str) -> None:
    """Progress goes to stderr, so that stdout holds the answer alone."""
    click.echo(text, err=True)
