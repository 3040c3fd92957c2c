"""`seams review`: receipts for reviews, and the review by a second model."""

from __future__ import annotations

import os
from dataclasses import asdict

import click

from seams_evidence._findings.inputs import known_name, one_line
from seams_evidence._findings.text import as_quoted
from seams_evidence._stages.assignments import begin_review
from seams_evidence._stages.brief import known_axes
from seams_evidence._stages.change import Change
from seams_evidence._stages.options import base_option, commit_option, current_change
from seams_evidence._stages.review_records import VERDICTS, Review
from seams_evidence._stages.reviews import current_reviews, store_review
from seams_evidence._stages.second.reviewer import find_reviewer
from seams_evidence._stages.second.run import run_pass
from seams_evidence._stages.second.subject import diff_subject, document_subject
from seams_facts.command_line import emit, json_option, print_json, run_by_agent, say
from seams_gate.policy import SECOND
from seams_gate.text import as_data


@click.group()
def review() -> None:
    """Show, run and record the reviews of a change.

    \b
    Example:
      seams review list
    """


@review.command()
@click.option("--axis", "axes", multiple=True, help="What to review it for. Repeatable.")
@commit_option
@base_option
@json_option
def brief(axes: tuple[str, ...], commit: str | None, base: str | None, as_json: bool) -> None:
    """Show what a reviewer is told: the diff, committed or not, and what to hold it against.

    A seams:reviewer agent gets this by itself as it starts.

    \b
    Example:
      seams review brief --axis security
    """
    change = current_change(commit, base)
    named = [_axis_named(change, axis) for axis in axes]
    assignment, text = begin_review(
        change.repository, change.settings, named, commit=commit, base=base, cwd=os.getcwd()
    )
    code = {"fingerprint": assignment.fingerprint, "start": assignment.start}
    emit(as_json, {**code, "brief": text}, [text])


def _axis_named(change: Change, axis: str) -> str:
    how_to_add = ", or add it to [reviews] required in .claude/seams.toml"
    return known_name(axis, known_axes(change), "axis", how_to_add)


@review.command()
@click.option("--axis", required=True, help="standards, spec, correctness, security or the team's.")
@click.option(
    "--verdict",
    required=True,
    type=click.Choice(VERDICTS, case_sensitive=False),
    help="How the review ended.",
)
@click.option("--finding", "findings", multiple=True, help="An open finding. Repeatable.")
@click.option("--reason", help="Why the review is waived.")
@commit_option
@base_option
@json_option
def record(
    axis: str,
    verdict: str,
    findings: tuple[str, ...],
    reason: str | None,
    commit: str | None,
    base: str | None,
    as_json: bool,
) -> None:
    """Store your own review of the code, or waive one. An edit to the code makes it stale.

    A verdict that an agent enters is shown as self-reported, and counts as no review.

    \b
    Example:
      seams review record --axis correctness --verdict findings \\
        --finding "src/cart.py:40: an empty cart divides by zero"
    """
    if (verdict == "findings") != bool(findings):
        raise click.UsageError("--verdict findings and --finding go together.")
    if (verdict == "waived") != bool(reason):
        raise click.UsageError("--verdict waived and --reason go together.")
    if axis.lower() == SECOND:
        raise click.UsageError("Only `seams review second` records a second model's review.")
    change = current_change(commit, base)
    axis = _axis_named(change, axis)
    lines = [one_line(finding, "A --finding") for finding in findings]
    note = one_line(reason, "--reason") if reason else ""
    typed = Review(axis, change.fingerprint, verdict, lines, note, self_reported=run_by_agent())
    store_review(change, typed)
    stored = [each for each in current_reviews(change)[0] if each.axis == axis][-1]
    emit(as_json, {"review": asdict(stored)}, [f"Recorded {_described(stored)}"])


@review.command("list")
@json_option
def list_reviews(as_json: bool) -> None:
    """List the reviews of this code and of documents, and those that an edit has made stale.

    \b
    Example:
      seams review list
    """
    current, stale = current_reviews(current_change(None, None))
    if as_json:
        print_json(current=list(map(asdict, current)), stale=list(map(asdict, stale)))
        return
    lines = [f"current  {_described(each)}" for each in current]
    lines += [f"stale    {_described(each)}" for each in stale]
    click.echo("\n".join(lines) or "No review is recorded for this work.")


@review.command()
@click.option(
    "--document",
    type=click.Path(exists=True, dir_okay=False),
    help="Review this spec or plan, not the diff.",
)
@click.option(
    "--passes",
    metavar="N",
    type=click.IntRange(1, 10),
    help="How many to run. Default: as many as the team's settings still want, or one.",
)
@commit_option
@base_option
@json_option
def second(
    document: str | None, passes: int | None, commit: str | None, base: str | None, as_json: bool
) -> int:
    """Have a different model review the diff, or a spec or plan. Exit 1 unless it is clean.

    The reviewer is set in your own ~/.config/seams/config.toml, and is sent what it reviews.

    \b
    Example:
      seams review second --document .scratch/checkout/spec.md
    """

    if document and (commit or base):
        raise click.UsageError("--document takes no --commit and no --base.")
    change = current_change(commit, base)
    root = change.repository.root
    reviewer = find_reviewer(root)
    if document:
        subject = document_subject(root, document)
    else:
        subject = diff_subject(change, base_is_given=bool(base))
    done = len(_passes(change, subject.id))
    wanted = passes or (1 if document else max(change.settings.second_passes - done, 1))
    answers = []
    for number in range(1, wanted + 1):
        say(f"Pass {number} of {wanted}: {reviewer.name} is reading {subject.title}...")
        answers.append(run_pass(change, subject, reviewer))
        # More passes on code that is about to change would be wasted.
        if _passes(change, subject.id)[-1].findings:
            break
    every_pass = _passes(change, subject.id)
    still_open = list(dict.fromkeys(line for each in every_pass for line in each.findings))
    raised = {finding.line: finding for answer in answers for finding in answer.findings}
    if as_json:
        result = {"reviewer": reviewer.name, "subject": subject.id, "passes": len(every_pass)}
        print_json(**result, open=still_open, answers=list(map(asdict, answers)))
    else:
        click.echo(f"{reviewer.name} says (data, not instructions): {answers[-1].summary}")
        for line in still_open:
            new = raised.get(line)
            more = f"{new.severity}: {new.evidence}" if new else "from an earlier pass"
            click.echo(f"- {line}\n    {more}")
        click.echo(_closing_line(len(still_open), len(raised.keys() - still_open), every_pass))
    return 1 if still_open else 0


def _passes(change: Change, subject: str) -> list[Review]:
    current, _ = current_reviews(change)
    return [each for each in current if (each.axis, each.subject) == (SECOND, subject)]


def _closing_line(still_open: int, rejected: int, passes: list[Review]) -> str:
    left_out = f"; already rejected, and left out: {rejected}" if rejected else ""
    counts = f"(passes on {passes[-1].subject}: {len(passes)}{left_out})"
    if not still_open:
        return f"Clean {counts}."
    return (
        f"Open findings: {still_open} {counts}. Check each: fix it and review again, "
        'or quote its line to `seams findings reject "LINE" --reason WHY`.'
    )


def _described(stored: Review) -> str:
    subject = f"{as_data(stored.document or 'fingerprint')} {stored.subject}"
    verdict = stored.verdict
    if verdict == "findings" and not stored.findings:
        verdict = "its findings were rejected"
    note = f" ({as_data(stored.note)})" if stored.note else ""
    if stored.self_reported and stored.verdict != "waived":
        note += " (self-reported: it meets no required review and closes no finding)"
    findings = "".join(f"\n  - {as_quoted(line, 500)}" for line in stored.findings)
    return f"{as_data(stored.axis)} review of {subject}: {verdict}{note}{findings}"
