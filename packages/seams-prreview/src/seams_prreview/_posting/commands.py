"""`seams pr post`."""

from __future__ import annotations

import json

import click

from seams_facts.command_line import json_option, say
from seams_forge import GaveUpError
from seams_ledger import SeamsError
from seams_prreview._posting.picks import read_picks
from seams_prreview._posting.post import post_review

_EARLIER_DRAFT = "That was an earlier draft: add --again to post this one as a further review."


@click.command()
@click.argument("words", metavar="PICK...", nargs=-1, required=True)
@click.option("--again", is_flag=True, help="Post a changed draft beside an earlier review.")
@json_option
def post(words: tuple[str, ...], again: bool, as_json: bool) -> int:
    """Post drafted reviews, each exactly once. It is always safe to run again.

    A PICK is PULL@COMMIT:EVENT, where EVENT is comment, approve or request-changes. Nothing is
    posted on a pull request whose head has moved. A large batch paces itself for minutes.

    \b
    Example:
      seams pr post acme/shop#12@1a2b3c4:approve acme/shop#15@9f8e7d6:comment
    """

    picks = read_picks(words)
    reports = []
    given_up: dict[str, GaveUpError] = {}
    for count, pick in enumerate(picks, 1):
        review = pick.review
        report = {"pull": review.label, "commit": review.head, "event": pick.event}
        try:
            if review.host in given_up:
                raise given_up[review.host]
            say(f"Posting {review.label} ({count} of {len(picks)})")
            sent, is_this_draft = post_review(pick, again=again)
            status = "posted" if sent.is_new else "already-posted"
            report |= {"status": status, "url": sent.url}
            report["note"] = "" if is_this_draft else _EARLIER_DRAFT
        except SeamsError as error:
            if isinstance(error, GaveUpError):
                given_up[review.host] = error
            report |= {"status": "failed", "url": "", "note": str(error)}
        reports.append(report)
        if not as_json:
            details = " ".join(filter(None, (report["url"], report["note"])))
            click.echo(f"{review.label} {pick.event}: {report['status']}. {details}")
    if as_json:
        click.echo(json.dumps({"posts": reports}))
    return int(any(report["note"] for report in reports))
