"""What the reporting commands say: plain data for `--json`, and a line of text for each item."""

from __future__ import annotations

import os
import shlex
from typing import Any, NamedTuple

from seams_facts.credentials import secret_in
from seams_facts.git import GitError
from seams_gate.text import as_data, counted
from seams_work._board import Board
from seams_work._features import STAGES, Feature
from seams_work._page import UnreadableError
from seams_work._parallel import reported_built
from seams_work._place import place_of
from seams_work._rows import Row, garbled_rows
from seams_work._tickets import Ticket
from seams_work._worktrees import (
    Worktree,
    commits_ahead,
    other_worktrees,
    uncommitted,
    worktree_path,
)
from seams_work.resume import shown

__all__ = ["unreadable_work"]

Json = dict[str, Any]


class Problem(NamedTuple):
    """A file, from the root, and what is wrong with it. `why` ends with the remedy."""

    path: str
    why: str


def unreadable_work(root: str) -> list[Problem]:
    """The progress files and tickets that could not be read, in whole or in part."""
    return problems(Board(root))


def problems(board: Board, feature: str | None = None) -> list[Problem]:
    found = [Problem(error.path, error.why) for error in board.unreadable_in(feature)]
    for each in board.features:
        if feature in (None, each.name):
            found += [Problem(each.page.name, why) for why in _doubts(each)]
    return found


def problem_lines(found: list[Problem]) -> list[str]:
    return [f"{as_data(problem.path)} {problem.why}" for problem in found]


def _doubts(feature: Feature) -> list[str]:
    try:
        feature.page.require_merged()
    except UnreadableError as error:
        return [error.why]
    doubts = [
        f"seems to hold {kind} on line {number}: remove it, and replace it if it was committed."
        for number, line in enumerate(feature.page.lines, 1)
        if line and (kind := secret_in(line))
    ]
    if feature.done:
        return doubts
    doubts += [
        f"has a Parallel row on line {number} that is passed over: write it like `- 02: built`."
        for number in garbled_rows(feature.page)
    ]
    if feature.stage not in STAGES:
        doubts.append(f"has no Stage that Seams knows: write one of {', '.join(STAGES)}.")
    if len(feature.days) != 1:
        meaning = f"could be {' or '.join(feature.days)}" if feature.days else "is not a date"
        doubts.append(
            f'has an Updated ("{shown(feature.updated, 40)}") that {meaning}: write YYYY-MM-DD.'
        )
    return doubts


def feature_data(board: Board, feature: Feature) -> Json:
    place = place_of(board, feature)
    return {
        "name": feature.name,
        "file": feature.page.name,
        "status": "done" if feature.done else "active",
        "stage": place.stage or None,
        "ticket": place.ticket or None,
        "updated": feature.updated or None,
        "next": place.next or None,
    }


def feature_line(data: Json) -> str:
    ticket = data["ticket"] and f"ticket {data['ticket']}"
    parts = [shown(part, 40) for part in (data["stage"], ticket, data["updated"]) if part]
    step = f". Next: {shown(data['next'])}" if data["next"] else ""
    return f"{as_data(data['name'])}: {', '.join(parts)}{step}"


def ticket_data(board: Board, ticket: Ticket) -> Json:
    return {
        "id": ticket.id,
        "title": ticket.title,
        "file": ticket.page.name,
        "state": board.state(ticket),
        "status": ticket.status or None,
        "decision": ticket.is_decision,
        "blocked_by": board.blocked_by(ticket),
        "criteria": [{"text": text, "ticked": ticked} for ticked, text in ticket.criteria],
        "verify": ticket.verify or None,
    }


def ticket_line(data: Json) -> str:
    detail = {
        "blocked": f"by {', '.join(data['blocked_by'])}",
        "held": "a decision" if data["decision"] else data["status"],
        "closed": data["status"],
    }.get(data["state"])
    line = f"{as_data(data['id'])}  {data['state']:<7}  {as_data(data['title'])}"
    return f"{line} ({detail})" if detail else line


def worktree_data(board: Board) -> list[Json]:
    """The tickets of parallel runs, with a worktree or not, then the other worktrees."""
    trees = {tree.path: tree for tree in other_worktrees(board.root)}
    paired = [(row, trees.pop(worktree_path(board.root, row.name), None)) for row in board.rows]
    return [
        *(
            {**_tree_data(board.root, tree), **_row_data(board.root, row, tree)}
            for row, tree in paired
        ),
        *({**_tree_data(board.root, tree), "name": tree.name} for tree in trees.values()),
    ]


def _tree_data(root: str, tree: Worktree | None) -> Json:
    data: Json = dict.fromkeys(("name", "ticket", "state", "note", "handover", "next"))
    data.update(dict.fromkeys(("path", "branch", "ahead", "uncommitted", "trouble")))
    if tree:
        data.update(path=tree.path, branch=tree.branch or None)
        try:
            data["ahead"] = commits_ahead(root, tree.head)
            if tree.missing:
                data["trouble"] = "its folder is gone"
            else:
                data["uncommitted"] = len(uncommitted(tree.path))
        except GitError as error:
            data["trouble"] = str(error)
    return data


def _row_data(root: str, row: Row, tree: Worktree | None) -> Json:
    return {
        "name": row.name,
        "ticket": row.id,
        "state": row.state,
        "note": row.note or None,
        "handover": row.handover if os.path.isfile(os.path.join(root, row.handover)) else None,
        "next": _next_move(root, row, tree),
    }


def _next_move(root: str, row: Row, tree: Worktree | None) -> str:
    ticket = shlex.quote(row.id)
    if row.state == "integrated":
        return f"after the run's definition of done, seams ticket close {ticket}"
    if row.state == "waiting":
        return "seams worktree add, once a builder has reported"
    if tree is None or tree.missing:
        return f"seams worktree add {ticket}, which makes its worktree again"
    if row.state == "building":
        return (
            f"wait for its builder; if none is running, seams worktree add {ticket} and start one"
        )
    if reported_built(root, row):
        first = "mend it in its worktree, commit, then " if row.state == "failed" else ""
        return f"{first}seams worktree integrate {ticket}"
    return f"ask the user; to try again, seams worktree add {ticket} and start a builder"


def worktree_lines(data: Json) -> list[str]:
    facts = [
        data["state"],
        data["branch"] and f"on {data['branch']}",
        None if data["ahead"] is None else f"{counted(data['ahead'], 'commit')} ahead",
        data["uncommitted"] and counted(data["uncommitted"], "uncommitted change"),
        data["trouble"],
    ]
    title = f"{as_data(data['ticket'] or data['name'])}: {as_data(', '.join(filter(None, facts)))}"
    details = (key for key in ("path", "note", "handover", "next") if data[key])
    return [title, *(f"  {key}: {shown(data[key], 500)}" for key in details)]
