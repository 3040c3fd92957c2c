"""`seams pr summary`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from seams_ledger._internal import WrongUseError
from seams_prreview._console import json_option

if TYPE_CHECKING:
    from seams_prreview._evidence.review import Review


@click.command()
@click.argument("pulls", metavar="[PULL]...", nargs=-1)
@click.option(
    "--abandon", is_flag=True, help="Clean up unfinished reviews too, and stop reminding of them."
)
@json_option
def summary(pulls: tuple[str, ...], abandon: bool, as_json: bool) -> None:
    """Sum up reviews, and remove the checkouts of the finished ones.

    Without a PULL, those that were last prepared from here. Logs and drafts stay.

    \b
    Example:
      seams pr summary
    """
    from seams_ledger._internal import latest_batch
    from seams_prreview._evidence.review import current_clone, find_review
    from seams_prreview._summary.render import author_notes, standing_json, table
    from seams_prreview._summary.standing import standing_of

    reviews = {r.url: r for r in map(find_review, pulls or latest_batch(current_clone()))}
    if not reviews:
        raise WrongUseError("No review was begun from here: run 'seams pr prepare' first.")
    standings = sorted(map(standing_of, reviews.values()), key=lambda standing: standing.urgency)
    notes = author_notes(standings)
    if as_json:
        click.echo(json.dumps({"pulls": [*map(standing_json, standings)], "notes": notes}))
    else:
        click.echo(table(standings))
        for author, note in notes.items():
            click.echo(f"\nFor {author}:\n\n{note}")
    _close([standing.review for standing in standings if standing.finished or abandon])


def _close(reviews: list[Review]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from seams_ledger._internal import finish_reviews
    from seams_prreview._checks.side import clear_side
    from seams_prreview._checks.workspace import remove_checkouts, shared_baselines
    from seams_prreview._evidence.review import prepared_reviews

    with ThreadPoolExecutor() as pool:
        list(pool.map(remove_checkouts, [review.folder for review in reviews]))
    finish_reviews([review.url for review in reviews])
    in_use = {other.baseline for other in prepared_reviews() if (other.folder / "head").exists()}
    for side in {s for r in reviews if r.baseline not in in_use for s in shared_baselines(r)}:
        clear_side(side)
