"""`seams ticket`."""

from __future__ import annotations

import shlex

import click

from seams_facts.command_line import emit, json_option, run_by_agent, say
from seams_facts.credentials import one_line
from seams_facts.repository import project_root
from seams_gate.text import as_data
from seams_ledger import WrongUseError
from seams_work import _claims as claims
from seams_work._board import Board
from seams_work._closing import close as close_tickets
from seams_work._command_support import root_to_change, titled
from seams_work._features import PLANS, feature_names
from seams_work._parallel import builder_limit
from seams_work._place import next_for_tickets
from seams_work._progress import feature_name
from seams_work.lifecycle import sync_reminder
from seams_work.overview import ticket_data, ticket_line
from seams_work.resume import shown


@click.group()
def ticket() -> None:
    """List, claim and close local tickets.

    They are in .scratch/FEATURE/issues. TICKET is checkout/03, the path of its file, or 03 when
    only one feature has it open.

    \b
    Example:
      seams ticket next
    """


def _board_for(feature: str | None) -> tuple[Board, str | None]:

    board = Board(project_root())
    name = None if feature is None else feature_name(feature)
    if name and name not in feature_names(board.root):
        raise WrongUseError(f"There is no {PLANS}/{name}: `seams status` shows the features.")
    return board, name


def _faults(board: Board, feature: str | None) -> list[str]:

    tickets = [e for e in board.unreadable_in(feature) if not e.path.endswith("/progress.md")]
    return [*board.faults(feature), *(f"{as_data(e.path)} {e.why}" for e in tickets)]


@ticket.command("list")
@click.argument("feature", required=False)
@json_option
def list_tickets(feature: str | None, as_json: bool) -> int:
    """List tickets, and name cycles and unknown blockers.

    Exits 1 when there is one of those, or a ticket that cannot be read.

    \b
    Example:
      seams ticket list checkout
    """

    board, name = _board_for(feature)
    tickets = [ticket_data(board, each) for each in board.tickets_of(name)]
    faults = _faults(board, name)
    lines = [ticket_line(data) for data in tickets] or ["There are no local tickets."]
    emit(as_json, {"tickets": tickets, "faults": faults}, [*lines, *faults])
    return 1 if faults else 0


@ticket.command("next")
@click.argument("feature", required=False)
@json_option
def next_tickets(feature: str | None, as_json: bool) -> None:
    """Show the tickets that can start now.

    \b
    Example:
      seams ticket next checkout
    """

    board, name = _board_for(feature)
    tickets = [ticket_data(board, each) for each in board.tickets_of(name)]
    ready = [data for data in tickets if data["state"] == "ready"]
    claimed = [data for data in tickets if data["state"] == "claimed"]
    faults, limit = _faults(board, name), builder_limit()
    none = "No ticket is ready: `seams ticket list` says why."
    lines = [
        *(
            map(ticket_line, ready)
            if ready
            else [none if tickets else "There are no local tickets."]
        ),
        *([f"Builders at a time: {limit}"] if len(ready) > 1 else []),
        *titled("Already under way", map(ticket_line, claimed)),
        *faults,
    ]
    data = {"tickets": ready, "claimed": claimed, "builder_limit": limit, "faults": faults}
    emit(as_json, data, lines)


@ticket.command()
@click.argument("reference", metavar="TICKET")
@json_option
def show(reference: str, as_json: bool) -> None:
    """Show a ticket's state, criteria and how to verify it.

    \b
    Example:
      seams ticket show checkout/03
    """

    board, _ = _board_for(None)
    found = board.find(reference)
    data = ticket_data(board, found)
    criteria = [f"[{'x' if ticked else ' '}] {as_data(text)}" for ticked, text in found.criteria]
    lines = [
        ticket_line(data),
        f"File: {found.page.name}",
        *titled("Criteria (a tick is the builder's own word)", criteria),
        *titled("How to verify", found.verify.splitlines()),
    ]
    emit(as_json, data, lines)


@ticket.command()
@click.argument("reference", metavar="TICKET")
def claim(reference: str) -> None:
    """Mark a ticket claimed, note the commit that it starts from, and show it.

    \b
    Example:
      seams ticket claim checkout/03
    """

    board = Board(root_to_change())
    found = board.find(reference)
    claims.claim(board, found)
    already = "Already claimed:" if found.status == "claimed" else "Claimed"
    click.echo(f"{already} {found.id} ({found.page.name}).")
    text = (shown(found.page.lines[index], 1000) for index in found.span)
    click.echo("\n".join(f"  {line}" for line in text if line and not line.startswith("Status:")))
    runs = ["--runs", found.command] if run_by_agent() and found.command else []
    click.echo(f"Once it is built: seams ticket close {shlex.join([found.id, '--tick', *runs])}")


@ticket.command()
@click.argument("references", metavar="TICKET...", nargs=-1, required=True)
@click.option("--tick", is_flag=True, help="Tick every criterion, on your word that it is met.")
@click.option("--override", metavar="REASON", help="Close anyway. The reason goes in the ticket.")
@click.option(
    "--runs",
    metavar="COMMAND",
    multiple=True,
    help="A ticket's own command, spelled out. An agent's close runs no other.",
)
@json_option
def close(
    references: tuple[str, ...],
    tick: bool,
    override: str | None,
    runs: tuple[str, ...],
    as_json: bool,
) -> int:
    """Run tickets' own commands, and close those that are built.

    Built is what `seams stage` means by it: committed, with passing checks and the reviews that
    it needs. Each command is also tried on the code before the ticket, where it should fail.
    If one ticket falls short none is closed, and the exit status is 1.

    \b
    Example:
      seams ticket close checkout/03 --tick
    """

    reason = None if override is None else one_line(override, "--override")
    board = Board(root_to_change())
    tickets = list(dict.fromkeys(board.find(reference) for reference in references))
    commands = board.commands_of(tickets)
    if (runs or run_by_agent()) and not set(commands) <= set(runs):
        spelled = " ".join(f"--runs {shlex.quote(command)}" for command in commands)
        raise WrongUseError(f"The user must see what a close will run. Add: {spelled}")
    closing = close_tickets(board, [each for each in tickets if not each.closed], reason, tick, say)
    lacks = closing.lacks
    refused = any(lacks.values()) and reason is None
    lines = []
    for each in tickets:
        if each.closed:
            lines.append(f"{each.id} was already closed.")
        elif refused:
            lines += titled(f"{each.id} stays open", lacks[each.id] or ["it closes with the rest."])
        else:
            overridden = titled(f"Closed {each.id} by override, lacking", lacks[each.id])
            lines += overridden or [
                f"Closed {each.id}.",
                *(f"  {s}" for s in closing.shown[each.id]),
            ]
    if refused:
        lines.append("If the user wants it closed as it is, add --override REASON.")
    elif lacks:
        lines += [f"Next: {next_for_tickets(Board(board.root), tickets[-1].feature)}."]
        lines += [*sync_reminder(board.root), *closing.standing]
    data = {"closed": [] if refused else list(lacks), "lacks": lacks, "shown": closing.shown}
    emit(as_json, data, lines)
    return int(refused)
