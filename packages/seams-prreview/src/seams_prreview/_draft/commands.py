"""`seams pr draft`."""

from __future__ import annotations

import io
import json
from typing import IO

import click

from seams_facts.command_line import json_option
from seams_ledger import WrongUseError
from seams_ledger.files import write_atomic
from seams_prreview._draft.build import build_draft
from seams_prreview._draft.findings import parse_findings
from seams_prreview._draft.stored import save_draft
from seams_prreview._evidence.review import find_review
from seams_prreview._model_files import read_limited


@click.command()
@click.argument("pull")
@click.option(
    "--findings",
    "source",
    type=click.File("rb"),
    help="The findings as JSON, or - for stdin. Default: findings.json in the evidence folder.",
)
@json_option
def draft(pull: str, source: IO[bytes] | None, as_json: bool) -> None:
    """Check the findings against the evidence, and build one review. Posts nothing.

    \b
    The findings file:
      {"version": 1, "summary": "...", "findings": [
        {"severity": "blocking|should-fix|question|nit",
         "kind": "bug|spec|standards|tests|risk", "title": "...", "body": "...",
         "path": "src/a.py", "start_line": 10, "line": 12, "side": "new|old",
         "suggestion": "...", "proof": {"trial": 1}}]}

    A proof is {"check": NAME}, {"trial": NUMBER} or, for anything but a bug, {"quote": TEXT}.
    A finding without one is posted as a question.

    \b
    Example:
      seams pr draft 12 --findings findings.json
    """

    review = find_review(pull)
    kept = review.folder / "findings.json"
    if source is None and not kept.exists():
        raise WrongUseError(f"{review.label} has no findings: write {kept}, or pass --findings.")
    # Were the new findings refused, an earlier draft could be posted in their place.
    review.discard_draft()
    content = read_limited(source or io.BytesIO(kept.read_bytes()), kept.name)
    built, notices = build_draft(review, *parse_findings(content, kept.name))
    write_atomic(kept, content)
    preview = save_draft(review.folder, built)
    pick = f"{review.label}@{review.head[:12]}:{built.event}"
    counts = {
        "blocking": len(built.blocking),
        "to_fix": len(built.to_fix),
        "questions": len(built.questions),
        "inline": len(built.comments),
    }
    if as_json:
        names = {"pull": review.label, "head": review.head, "event": built.event, "pick": pick}
        click.echo(json.dumps({**names, **counts, "notices": notices, "preview": str(preview)}))
        return
    tally = ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items())
    lines = [*notices, f"preview: {preview}", f"suggested pick: {pick}"]
    click.echo("\n  ".join([f"{review.label} is drafted ({tally}).", *lines]))
