"""`seams events` and `seams sync`."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path

import click

from seams_facts.command_line import emit, json_option, say
from seams_facts.repository import current_repository
from seams_facts.settings import SETTINGS_FILE, load_settings
from seams_forge.markdown import visible
from seams_forge.sync import ForgeDestination
from seams_gate.text import as_data
from seams_ledger import Document, SeamsError, WrongUseError
from seams_ledger.events import Event, EventLog
from seams_work._events.recording import assess, reconcile
from seams_work._events.sending import Outcome, Sending
from seams_work._progress import feature_name

__all__ = ["events", "sync"]

_DONE = {"create": "Created", "update": "Updated", "none": "Up to date:"}
_PLANNED = {"create": "Would create", "update": "Would update", "none": "Up to date:"}


@click.group()
def events() -> None:
    """Show the log of what happened to specs, tickets and releases.

    \b
    Example:
      seams events list
    """


@events.command("list")
@click.option("--pending", is_flag=True, help="Only those that wait to be delivered.")
@json_option
def list_events(pending: bool, as_json: bool) -> None:
    """List the events, oldest first, each with its delivery state.

    \b
    Example:
      seams events list --pending
    """

    repository = current_repository()
    log = EventLog(repository.common_dir)
    try:
        reconcile(repository, assess(repository))
    except OSError as error:
        say(f"The newest events may be missing: {log.folder} is not writable ({error.strerror}).")
    states = log.deliveries()
    found = [{**event, "delivery": states.get(event["id"], "pending")} for event in log.read()]
    found = [event for event in found if not pending or event["delivery"] == "pending"]
    lines = [f"{e['order']:>4}  {e['id']}  {e['delivery']:<9}  {_told(e)}" for e in found]
    emit(as_json, {"events": found}, lines or [f"No event{' is pending' if pending else ' yet'}."])


@events.command()
@click.argument("features", metavar="FEATURE...", nargs=-1, required=True)
def skip(features: tuple[str, ...]) -> None:
    """Never deliver the pending events of some features, such as old or abandoned ones.

    \b
    Example:
      seams events skip old-checkout
    """

    repository = current_repository()
    reconcile(repository, None)
    log = EventLog(repository.common_dir)
    names = _known(log, features)
    skipped = [event for event in log.pending() if event["feature"] in names]
    log.settle(skipped, "skipped")
    click.echo(f"Events skipped: {len(skipped)}.")


@click.command()
@click.argument("features", metavar="[FEATURE]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show what would be written, and write nothing.")
@click.option(
    "--yes", is_flag=True, help="Agree to send events to this destination. It is remembered."
)
@json_option
def sync(features: tuple[str, ...], dry_run: bool, yes: bool, as_json: bool) -> int:
    """Bring GitHub, GitLab or your team's own tracker up to date with the work.

    Each feature gets one issue, and the branch's pull request one evidence comment. It is safe to
    run again after any failure. It needs [sync] enabled = true in .claude/seams.toml.

    \b
    Example:
      seams sync --dry-run
    """

    repository = current_repository()
    settings = load_settings(repository.root).require_valid()
    log, assessment = EventLog(repository.common_dir), assess(repository)
    board = reconcile(repository, assessment)
    if not settings.sync_enabled:
        raise SeamsError(
            f"Sync is off, so nothing was sent (events pending: {len(log.pending())}). A team "
            f"turns it on with enabled = true under [sync] in {SETTINGS_FILE}."
        )
    sending = Sending(log, board, assessment, _known(log, features), dry_run)
    command = settings.sync_command
    forge = None if command else ForgeDestination(Path(repository.root), log.folder)
    destination = forge.name if forge else f"the command {json.dumps(command)}"

    def run(how: Sending) -> Outcome:
        if forge is None:
            return how.to_command(command)
        with nullcontext() if how.is_dry else forge.writing():
            return how.to_forge(forge)

    def preview() -> list[str]:
        return _lines(run(replace(sending, is_dry=True)), destination, is_dry=True, in_full=False)

    if not dry_run:
        _require_agreement(log, destination, yes, preview)
    outcome = run(sending)
    data = {
        "destination": destination,
        "dry_run": dry_run,
        "events": outcome.events,
        "writes": list(map(asdict, outcome.changes)),
        "held": outcome.held,
        "pending": len(log.pending()),
    }
    emit(as_json, data, _lines(outcome, destination, is_dry=dry_run, in_full=dry_run))
    return int(outcome.was_refused)


def _known(log: EventLog, features: tuple[str, ...]) -> list[str]:
    names = list(map(feature_name, features))
    if unknown := set(names) - {event["feature"] for event in log.read()}:
        raise WrongUseError(f"{min(unknown)!r} has no events: `seams events list` shows them all.")
    return names


def _require_agreement(
    log: EventLog, destination: str, yes: bool, preview: Callable[[], list[str]]
) -> None:
    """It is kept in the git directory, where no commit can give it for the user."""
    agreement = Document(os.path.join(log.folder, "agreement.json"))
    if agreement.read().get("destination") == destination:
        return
    if not yes and not sys.stdin.isatty():
        raise SeamsError(
            f"Nothing was sent: the user has not agreed to send to {destination}. "
            "`seams sync --dry-run` shows what would go. If they agree, add --yes."
        )
    question = f"Send to {destination} in your name, now and whenever you run `seams sync`?"
    if not yes and not click.confirm("\n".join([*preview(), question]), err=True):
        raise SeamsError("Nothing was sent.")
    with agreement as record:
        record["destination"] = destination


def _lines(outcome: Outcome, destination: str, *, is_dry: bool, in_full: bool) -> list[str]:
    lines = []
    for change in outcome.changes:
        verb = (_PLANNED if is_dry else _DONE)[change.action]
        lines.append(f"{verb} {as_data(change.what)}" + f": {change.url}" * bool(change.url))
        if in_full and change.action != "none":
            lines += [f"  | {line}" for line in visible(change.body).split("\n")]
    if in_full and not outcome.changes:
        lines += [f"  | {json.dumps({'version': 1, **event})}" for event in outcome.events]
    lines += [f"{as_data(name)} still waits: {why}." for name, why in outcome.held.items()]
    verb = "that would go" if is_dry else "delivered"
    return [*lines, f"Events {verb} to {destination}: {len(outcome.events)}."]


def _told(event: Event) -> str:
    about = "/".join(filter(None, (event["feature"], event.get("ticket"))))
    return " ".join(filter(None, (event["type"], as_data(about), event.get("stage"))))
