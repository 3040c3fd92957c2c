"""The `pr` group."""

import click

from seams_prreview._checks.commands import checks, compare, prove, try_command
from seams_prreview._draft.commands import draft
from seams_prreview._posting.commands import post
from seams_prreview._prepare.commands import prepare
from seams_prreview._summary.commands import summary
from seams_prreview._threads.commands import open_pull, reply, threads


@click.group(
    commands=[
        prepare,
        checks,
        try_command,
        prove,
        draft,
        post,
        summary,
        compare,
        threads,
        reply,
        open_pull,
    ]
)
def pr() -> None:
    """Review pull requests by running the checks on both sides, and answer reviews.

    A review goes prepare, checks, draft, post, summary.

    \b
    Example:
      seams pr compare main my-branch
    """
