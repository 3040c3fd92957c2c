"""`seams stage`: how far the evidence carries the code."""

from __future__ import annotations

import click

from seams_evidence._findings.inputs import one_line
from seams_evidence._stages.assess import assessment_to_show, observe
from seams_evidence._stages.options import base_option, commit_option, current_candidate
from seams_evidence._stages.page import write_page
from seams_evidence._stages.release import read_rows, store_record
from seams_evidence._stages.release_records import ALWAYS_APPLY, RELEASE_ROWS, ReleaseRecord
from seams_evidence._stages.render import evidence_table, stage_json, stage_text
from seams_evidence._stages.rule import STAGES
from seams_facts.command_line import emit, json_option, say

_ROWS_HELP = "\n\n".join(
    f"\b\nRows of {name} (* may be 'n/a: reason'):\n"
    + "\n".join(
        f"  {row + ('' if row in ALWAYS_APPLY else '*'):<17}{meaning}"
        for row, meaning in rows.items()
    )
    for name, rows in RELEASE_ROWS.items()
)


@click.group(invoke_without_command=True)
@click.option("--markdown", is_flag=True, help="Print the table for a handover or pull request.")
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False),
    help="Also write one page with the verdict, the evidence and the diff.",
)
@click.option("--require", type=click.Choice(STAGES), help="Exit 1 unless this stage is reached.")
@commit_option
@base_option
@json_option
@click.pass_context
def stage(
    context: click.Context,
    markdown: bool,
    html: str | None,
    require: str | None,
    commit: str | None,
    base: str | None,
    as_json: bool,
) -> None:
    """Show how far the work has got, and what it still needs.

    \b
    Examples:
      seams stage --markdown
      seams stage --html /tmp/evidence.html
    """

    if context.invoked_subcommand:
        if markdown or html or require or commit or base or as_json:
            raise click.UsageError(f"Put options after '{context.invoked_subcommand}'.")
        return
    if markdown and as_json:
        raise click.UsageError("Choose --markdown or --json.")
    change = current_candidate(commit, base)
    assessment = assessment_to_show(observe(change))
    if html:
        say(write_page(change, assessment, html))
    text = evidence_table(assessment) if markdown else stage_text(assessment)
    emit(as_json, stage_json(assessment), [text])
    if require and not assessment.reached(require):
        context.exit(1)


@stage.command(epilog=_ROWS_HELP)
@click.argument("name", metavar="STAGE", type=click.Choice(list(RELEASE_ROWS)))
@click.option("--target", help="For release-ready: what it is released to.")
@click.option(
    "--environment",
    "environments",
    multiple=True,
    help="For release-ready, each one that it must reach. For deployed, the one that it reached.",
)
@click.option("--row", "rows", multiple=True, metavar="NAME=PROOF", help="One for each row below.")
@click.option("--withdraw", metavar="REASON", help="Take the record back, as after a rollback.")
@commit_option
@json_option
def record(
    name: str,
    target: str | None,
    environments: tuple[str, ...],
    rows: tuple[str, ...],
    withdraw: str | None,
    commit: str | None,
    as_json: bool,
) -> None:
    """Store the proof of release-ready, deployed or operated for this code.

    \b
    Example:
      seams stage record deployed --environment staging \\
        --row "approval=yes to 3f2a9c1 on staging, shop-web" \\
        --row "running-version=/version answers 3f2a9c1" \\
        --row "smoke=sign-in and checkout passed" --row "logs=no errors in 10 minutes"
    """

    is_plan = name == "release-ready" and withdraw is None
    if is_plan and not (target and environments):
        raise click.UsageError("release-ready needs --target and at least one --environment.")
    if not is_plan and (target or len(environments) != (name == "deployed")):
        takes = "one --environment" if name == "deployed" else "no --environment"
        raise click.UsageError(f"That record takes {takes} and no --target.")
    if withdraw is not None and rows:
        raise click.UsageError("--withdraw takes no --row.")
    proofs = read_rows(name, rows) if withdraw is None else {}
    change = current_candidate(commit, None)
    stored = ReleaseRecord(
        name,
        change.fingerprint,
        change.snapshot.head,
        proofs,
        one_line(target, "--target") if target else "",
        list(dict.fromkeys(one_line(each, "--environment") for each in environments)),
        "" if withdraw is None else one_line(withdraw, "--withdraw"),
    )
    assessment = store_record(change, stored)
    emit(as_json, stage_json(assessment), [stage_text(assessment)])
