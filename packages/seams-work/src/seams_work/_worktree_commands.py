"""`seams worktree`."""

from __future__ import annotations

from typing import TextIO

import click

from seams_facts.command_line import emit, json_option, say
from seams_facts.repository import current_repository
from seams_gate.text import listed
from seams_ledger import WrongUseError
from seams_work import _integration as integration
from seams_work import _parallel as parallel
from seams_work._board import Board
from seams_work._command_support import root_to_change
from seams_work._parallel import builder_limit, start_tickets
from seams_work._rows import Row
from seams_work._worktrees import add_named_worktree, uncommitted, worktree_path
from seams_work.overview import worktree_data, worktree_lines


@click.group()
def worktree() -> None:
    """Build tickets side by side, each in its own worktree.

    \b
    Example:
      seams worktree add checkout/02 checkout/03
    """


def _checkout() -> str:
    current_repository()
    return root_to_change()


@worktree.command()
@click.argument("references", metavar="[TICKET]...", nargs=-1)
@click.option("--name", metavar="BRANCH", help="Make one for no ticket, on this new branch.")
@json_option
def add(references: tuple[str, ...], name: str | None, as_json: bool) -> int:
    """Give each ticket a worktree, branched from HEAD.

    The repository's setup runs in it, and it borrows your packages and small ignored files.
    Builders take half the cores, and four at most. The other tickets wait, and this command with
    no TICKET starts them as room is freed. A building or failed ticket gets its worktree back.

    \b
    Examples:
      seams worktree add checkout/02 checkout/03
      seams worktree add --name fix-login
    """

    root = _checkout()
    if left_behind := [file for file in uncommitted(root) if not file.startswith(".scratch/")]:
        say(f"Uncommitted here, and so in no new worktree: {listed(left_behind)}")
    if name is not None:
        if references:
            raise WrongUseError("--name makes a worktree for no ticket: give one or the other.")
        path = add_named_worktree(root, name, say)
        emit(as_json, {"worktree": path, "branch": name}, [f"Worktree: {path}", f"Branch: {name}"])
        return 0
    board = Board(root)
    rows, limit = start_tickets(board, references, say), builder_limit()
    briefs = [_brief(board, row) for row in rows if row.state == "building"]
    others = [row for row in rows if row.state != "building"]
    blocks = ["\n".join(f"{k.capitalize()}: {v}" for k, v in b.items() if v) for b in briefs]
    room = f"for room (builders at a time: {limit}). Run `seams worktree add` when one reports."
    blocks += [
        f"{row.id} is {row.state}" + (f" {room}" if row.state == "waiting" else f": {row.note}")
        for row in others
    ]
    data = {"started": briefs, "others": {r.id: r.state for r in others}, "builder_limit": limit}
    emit(as_json, data, ["\n\n".join(blocks) or "No ticket is waiting."])
    return int(any(row.state == "failed" for row in rows))


def _brief(board: Board, row: Row) -> dict[str, str | None]:
    """The exact parts of a builder's brief."""

    path = worktree_path(board.root, row.name)
    local = (t for t in board.tickets_of(row.feature) if t.number == row.ticket)
    found = next(local, None)
    return {
        "id": row.id,
        "ticket": f"{path}/{found.page.name}" if found else row.id,
        "worktree": path,
        "branch": row.branch,
        "verify": found.verify.replace("\n", "\n  ") if found and found.verify else None,
    }


@worktree.command()
@click.argument("outcome", type=click.Choice(["built", "failed"]))
@click.option("--summary", metavar="TEXT", required=True, help="How it ended, in one line.")
@click.option(
    "--handover",
    metavar="FILE",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="The whole handover; - reads standard input.",
)
def report(outcome: str, summary: str, handover: TextIO | None) -> None:
    """Store a builder's outcome, so that it outlives /clear.

    \b
    Example:
      seams -C .claude/worktrees/checkout-02 worktree report built \\
        --summary "Coupons apply at checkout" --handover /tmp/handover.md
    """

    text = handover.read(parallel.MAX_HANDOVER + 1) if handover else ""
    row = parallel.report(current_repository().root, outcome, summary, text)
    click.echo(f"{row.id} is recorded as {outcome}, with its handover in {row.handover}.")


@worktree.command("list")
@json_option
def list_worktrees(as_json: bool) -> None:
    """List worktrees, with each ticket's next move.

    \b
    Example:
      seams worktree list
    """

    trees = worktree_data(Board(current_repository().root))
    lines = [line for tree in trees for line in worktree_lines(tree)]
    emit(as_json, {"worktrees": trees}, lines or ["There is no other worktree."])


@worktree.command()
@click.argument("reference", metavar="TICKET|NAME")
@json_option
def integrate(reference: str, as_json: bool) -> None:
    """Bring a worktree's commits into this branch, if the checks pass on the merge.

    This branch is merged into the worktree, and every check runs there. On a conflict or a failing
    check, this checkout stays as it was, the ticket is marked failed, and its branch, worktree and
    handover are kept.

    \b
    Example:
      seams worktree integrate checkout/02
    """

    commit = integration.integrate(_checkout(), reference, say if as_json else click.echo)
    emit(as_json, {"commit": commit}, [f"{reference} is integrated: HEAD is {commit[:12]}."])


@worktree.command()
@click.argument("references", metavar="[TICKET|NAME]...", nargs=-1)
@click.option(
    "--discard-ignored", is_flag=True, help="Also delete ignored files that exist only there."
)
@json_option
def clean(references: tuple[str, ...], discard_ignored: bool, as_json: bool) -> int:
    """Remove worktrees and their branches, never unmerged work.

    The repository's teardown runs first. Without names it takes the integrated tickets'. A worktree
    is kept when it has ignored files that exist only there, such as its own .env. It exits 1 if
    one that was named is kept.

    \b
    Example:
      seams worktree clean
    """

    outcomes = integration.clean(_checkout(), references, say, discard_ignored=discard_ignored)
    kept = {name: why for name, why in outcomes.items() if why}
    removed = [name for name in outcomes if name not in kept]
    lines = [f"Removed {name}." for name in removed]
    lines += [f"Kept {name}: {why}" for name, why in kept.items()]
    emit(as_json, {"removed": removed, "kept": kept}, lines or ["There is nothing to clean."])
    return int(bool(references and kept))
