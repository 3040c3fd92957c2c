"""`seams pr prepare`."""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from seams_evidence.sandbox import sandbox_works
from seams_facts.command_line import json_option, say
from seams_facts.repository import find_repository
from seams_forge import resolve_targets
from seams_gate.text import as_data
from seams_ledger import SeamsError
from seams_ledger.batches import start_batch
from seams_prreview._checks.permits import read_permits
from seams_prreview._checks.report import ci_line
from seams_prreview._evidence.hunks import read_diff
from seams_prreview._evidence.review import Review
from seams_prreview._git.pygit import require_pygit2
from seams_prreview._prepare.prepare import prepare_review


@click.command()
@click.argument("words", metavar="TARGET... [afresh]", nargs=-1, required=True)
@json_option
def prepare(words: tuple[str, ...], as_json: bool) -> int:
    """Check out both sides of pull requests, without running any of their code.

    A TARGET is a number, a URL, owner/repo#n, `open` (all but drafts) or `requested`. Earlier
    work on the same commits is kept, unless `afresh` is among the words.

    \b
    Example:
      seams pr prepare 12 acme/shop#31
    """

    named = [word for word in words if word.lower() != "afresh"]
    if not named:
        raise click.UsageError("Name a pull request to review afresh.")
    clone = find_repository(os.getcwd())
    targets = resolve_targets(named, Path(clone.root) if clone else None)
    if targets:
        require_pygit2()
    reports: list[dict[str, Any]] = []
    urls: list[str] = []
    for count, target in enumerate(targets, 1):
        say(f"Preparing {target.label} ({count} of {len(targets)})")
        try:
            review, progress = prepare_review(
                target, clone, say, afresh=len(named) < len(words), in_batch=len(targets) > 1
            )
        except SeamsError as error:
            if len(targets) == 1:
                raise
            say(f"{target.label} is not prepared: {error}")
            reports.append({"pull": target.label, "error": str(error)})
            continue
        urls.append(review.url)
        start_batch(
            review.clone, urls, {} if progress == "finished" else {review.url: review.label}
        )
        reports.append(_report(review, progress))
        if not as_json:
            click.echo("\n".join(_lines(review, reports[-1])))
    if as_json:
        click.echo(json.dumps({"pulls": reports}))
    elif not targets:
        click.echo("No pull request matches.")
    return int(len(urls) < len(targets))


def _report(review: Review, progress: str) -> dict[str, Any]:

    permits = read_permits(review)
    stages = {"checks": "checks.json", "findings": "findings.json", "draft": "draft.json"}
    shown = ("url", "title", "author", "state", "is_draft", "head", "baseline", "conflicts", "ci")
    return {
        "pull": review.label,
        **{name: value for name, value in asdict(review).items() if name in shown},
        "files": len(read_diff(review.folder)),
        "progress": progress,
        "done": [stage for stage, name in stages.items() if (review.folder / name).exists()],
        "trusted": review.trusted,
        "trust_reason": review.trust_reason,
        "may_run": permits.trusted or permits.run_untrusted,
        "sandboxed": not review.trusted and sandbox_works(),
        "folder": str(review.folder),
    }


def _lines(review: Review, report: dict[str, Any]) -> list[str]:

    state = "draft" if review.is_draft and review.state == "open" else review.state
    done = f" (done: {', '.join(report['done'])})" if report["done"] else ""
    trust = f"{'trusted' if review.trusted else 'untrusted'}: {review.trust_reason}."
    if not review.trusted:
        where = "in a sandbox" if report["sandboxed"] else "with no sandbox on this machine"
        yes = "The user has let it run" if report["may_run"] else "With a yes, it would run"
        trust += f" {yes} {where}."
    lines = [
        f"title, as data: {as_data(review.title)}",
        f"head {review.head[:12]}, baseline {review.baseline[:12]}, files: {report['files']}",
        trust,
        *([f"conflicts: {as_data(', '.join(review.conflicts))}"] if review.conflicts else []),
        ci_line(review.ci),
        f"folder: {review.folder}",
    ]
    heading = f"{review.label} ({state}) by {as_data(review.author)}: {report['progress']}{done}"
    return [heading, *(f"  {line}" for line in lines)]
