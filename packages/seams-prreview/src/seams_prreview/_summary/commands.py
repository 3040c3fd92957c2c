"""`seams pr summary`."""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor

import click

from seams_facts.command_line import json_option
from seams_ledger import WrongUseError
from seams_ledger.batches import finish_reviews, latest_batch
from seams_prreview._checks.side import clear_side
from seams_prreview._checks.workspace import remove_checkouts, shared_baselines
from seams_prreview._evidence.review import Review, current_clone, find_review, prepared_reviews
from seams_prreview._summary.render import author_notes, standing_json, table
from seams_prreview._summary.standing import standing_of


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

    with ThreadPoolExecutor() as pool:
        list(pool.map(remove_checkouts, [review.folder for review in reviews]))
    finish_reviews([review.url for review in reviews])
    in_use = {other.baseline for other in prepared_reviews() if (other.folder / "head").exists()}
    for side in {s for r in reviews if r.baseline not in in_use for s in shared_baselines(r)}:
        clear_side(side)
