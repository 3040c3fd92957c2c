"""`seams explain`, which is also `python -m seams_gate`."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

import click

from seams_gate._asks import asked_about
from seams_gate._context import Context
from seams_gate._risks.discards import discards
from seams_gate._shell.classify import classify
from seams_gate._shell.read_only import check_read_only
from seams_gate.actions import Action, ToolCall
from seams_gate.policy import TeamSettings

__all__ = ["explain"]

_MEANING = {
    "read": "passes",
    "opaque": "passes, and the working tree is watched for changes",
    "write": "needs a declared route",
}
_NEVER = "is refused under any route, because it changes Seams' ledger"


def _nearest_project() -> tuple[Context, TeamSettings | None]:
    here = Path.cwd()
    # A sandbox can leave an empty .git folder behind, which is no repository.
    roots = (
        f for f in (here, *here.parents) if (f / ".git").is_file() or (f / ".git/HEAD").exists()
    )
    project = next(roots, here)
    return Context(here, project=project), None


@click.command()
@click.argument("command")
@click.option("--read-only", is_flag=True, help="Say whether a read-only agent may run it instead.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def explain(command: str, read_only: bool, as_json: bool) -> None:
    """Say what a shell command would do to the project, and why.

    Nothing is run. Quote COMMAND as one argument, or give - to read it from standard input.
    With --read-only, the exit status is 1 if the command is refused.

    \b
    Example:
      seams explain 'cd /tmp && echo hi > notes.txt'
    """
    text = os.fsdecode(sys.stdin.buffer.read()) if command == "-" else command
    # The plugin passes, as click's `obj`, a function that gives what its hooks would go by.
    context, settings = (click.get_current_context().obj or _nearest_project)()
    if read_only:
        refusal = check_read_only(text, context)
        report = {"version": 1, "allowed": refusal is None, "reason": refusal}
        click.echo(json.dumps(report) if as_json else refusal or "A read-only agent may run this.")
        click.get_current_context().exit(int(refusal is not None))

    verdict = classify(text, context)
    action = Action(ToolCall("shell", command=text), context)
    asks = list({f"it {clause}": 0 for _, clause in asked_about(action, settings)})
    if as_json:
        fields = {name: getattr(verdict, name) for name in ("effect", "reason", "part", "paths")}
        click.echo(json.dumps({"version": 1, **fields, "asks": asks}))
        return
    lines = [f"{verdict.effect}: {verdict.reason}"]
    lines += [f"  part:  {verdict.part}"] if verdict.part else []
    lines += [f"  path:  {path}" for path in verdict.paths]
    in_ledger = any(context._zone(path) == "ledger" for path in verdict.paths)
    lines += [f"  gate:  {_NEVER if in_ledger else _MEANING[verdict.effect]}"]
    lines += [f"  asks:  the user is asked first, because {reason}" for reason in asks]
    if not in_ledger and any(discards(action)):
        lines.append("  asks:  if that discards uncommitted work that the session did not make")
    for line in lines:
        click.echo("".join(c if c.isprintable() else "?" for c in line))
